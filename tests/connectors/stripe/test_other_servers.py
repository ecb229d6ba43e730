"""Servers that imitate Stripe less well than the sandbox, or answer with nonsense."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from connectors.connector import Unreachable
from connectors.gateway import Declined, DisputeStatus, RefundStatus, Unknown
from connectors.stripe.failures import NotServed
from tests.connectors.stripe.builders import connect, first_page

MONEY = {"amount": 500, "currency": "usd", "created": 1700000000}
CHARGE = {"id": "ch_1", **MONEY}
REFUND = {"id": "re_1", "charge": "ch_1", **MONEY}
NONSENSE = [
    (200, "<p>Welcome</p>"),
    (200, []),
    (200, {}),
    (200, REFUND | {"amount": "500"}),
    (200, REFUND | {"charge": "ch_other", "id": "ch_other"}),
    (307, ""),
    (400, {"error": "no"}),
    (400, {"error": None}),
    (404, "<p>No route</p>"),
    (424, {"error": {"type": "api_error"}}),
]


def test_bare_objects_ignored_filters_and_a_missing_disputes_route_are_enough(mock):
    mock.answers = {
        "/v1/charges/ch_1": CHARGE,
        "/v1/refunds": {"data": [REFUND | {"status": "new"}, REFUND | {"charge": "ch_2"}]},
    }
    facts = connect(mock).read_payment("ch_1")
    assert (facts.captured_minor, facts.email, facts.disputes) == (500, "", ())
    assert [refund.status for refund in facts.refunds] == [RefundStatus.PENDING]


def test_an_old_style_intent_and_dispute_are_found(mock):
    charge = CHARGE | {"payment_intent": "pi_1", "dispute": "dp_1"}
    mock.answers = {
        "/v1/payment_intents/pi_1": {"id": "pi_1"},
        "/v1/charges": {"data": [CHARGE | {"id": "ch_2"}, charge]},
        "/v1/refunds": {"data": []},
        "/v1/disputes/dp_1": {"id": "dp_1", "evidence_details": {"due_by": 0}, **MONEY},
    }
    [dispute] = connect(mock).read_payment("pi_1").disputes
    assert (dispute.payment, dispute.status, dispute.due_at) == ("ch_1", DisputeStatus.OPEN, None)


def test_listings_work_when_expand_is_ignored(mock):
    mock.answers = {
        "/v1/charges": {"data": [CHARGE | {"customer": "cus_1"}]},
        "/v1/charges/ch_1": CHARGE,
        "/v1/customers/cus_1": {"id": "cus_1", "email": "c1@example.com"},
        "/v1/refunds": {"data": [REFUND, REFUND | {"charge": None}]},
    }
    gateway = connect(mock)
    [payment] = first_page(gateway.list_payments)
    assert (payment.email, payment.complete) == ("c1@example.com", False)
    assert [refund.payment for refund in first_page(gateway.list_refunds)] == ["ch_1"]


@pytest.mark.parametrize("refunds", [{"data": [REFUND], "has_more": True}, (404, {"error": {}})])
def test_a_payment_is_not_returned_without_all_its_refunds(mock, refunds):
    mock.answers = {"/v1/charges/ch_1": CHARGE, "/v1/refunds": refunds}
    with pytest.raises(Unreachable):
        connect(mock).read_payment("ch_1")


@pytest.mark.parametrize("answer", NONSENSE)
def test_nonsense_is_unknown_on_a_write_and_unreachable_on_a_read(mock, answer):
    mock.answers = {"/v1/refunds": answer, "/v1/charges/ch_1": answer}
    gateway = connect(mock)
    assert type(gateway.send({"charge": "ch_1", "amount": 500}, key="k")) is Unknown
    with pytest.raises(Unreachable) as failure:
        gateway.read_payment("ch_1")
    again_without_expand = isinstance(failure.value, NotServed)
    assert len(mock.seen) == 2 + again_without_expand


def test_a_decline_that_quotes_the_key_is_scrubbed(mock):
    message = f"No charge for {mock.api_key}, 'sk_test_****mock' or ****mock."
    mock.answers = {"/v1/refunds": (402, {"error": {"code": "card_declined", "message": message}})}
    outcome = connect(mock).send({"charge": "ch_1", "amount": 500}, key="k")
    assert outcome == Declined("card_declined", "No charge for [key], [key] or [key]")


def test_threads_reuse_a_connection_and_send_no_telemetry(mock):
    mock.answers = {"/v1/charges": {"data": []}}
    gateway = connect(mock)
    for _ in range(3):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(gateway.check).result()
    assert len({address for address, _ in mock.seen}) == 1
    assert not any("telemetry" in str(headers).lower() for _, headers in mock.seen)
