"""Every request, reply and webhook against the SDK's type annotations."""

import pytest
import stripe

from tests.sandbox.stripe_sdk import SDK_PARAMETERS, reply_mismatches, request_mismatches
from tests.sandbox.stripe_tour import routes_missed, take_samples


@pytest.fixture(scope="module")
def samples():
    return take_samples()


def test_the_tour_drives_every_route(samples):
    assert routes_missed(samples) == set()


def test_replies_and_webhooks_fit_the_sdk_types(samples):
    assert {
        found for s in samples if s.status == 200 for found in reply_mismatches(s.body)
    } == set()


def test_errors_have_only_fields_that_the_sdk_knows(samples):
    errors = [sample for sample in samples if sample.status != 200]
    assert {sample.status for sample in errors} == {400, 401, 402, 404, 409, 429, 500}
    for sample in errors:
        fields = sample.body["error"].keys()
        assert {"type", "message"} <= fields <= stripe.ErrorObject.__annotations__.keys()


@pytest.mark.parametrize(
    "damage", [{"amount": "5"}, {"currency": None}, {"reason": "whim"}, {"colour": "red"}]
)
def test_the_check_notices_a_wrong_shape(samples, damage):
    refund = next(sample.body for sample in samples if sample.body.get("object") == "refund")
    assert len(reply_mismatches(refund | damage)) == 1


def test_the_connectors_requests_fit_the_sdk_types(samples):
    sent = [sample for sample in samples if sample.sent is not None]
    assert {(s.route, s.status) for s in sent} == {(route, 200) for route in SDK_PARAMETERS}
    assert [found for s in sent for found in request_mismatches(s.route, s.sent)] == []


@pytest.mark.parametrize(
    "wrong",
    [{}, {"invoice": "in_1", "refund": "re_1"}, {"invoice": "in_1", "refunds": [{"refund": 1}]}],
)
def test_the_check_notices_a_wrong_request(wrong):
    assert len(request_mismatches("POST /v1/credit_notes", wrong)) == 1
