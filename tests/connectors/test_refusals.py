"""A plain refusal is final, an answer that may have paid is not, and either keeps its code."""

import pytest

from connectors.connector import NotPermitted, Unsupported
from connectors.gateway import Declined, Deferred, Unknown
from connectors.stripe.settings import Settings
from sandbox.common import Reply
from tests.connectors.gateways import instruct


def paypal(*issues):
    return {"name": "UNPROCESSABLE_ENTITY", "details": [{"issue": issue} for issue in issues]}


def square(code, category="INVALID_REQUEST_ERROR", **more):
    return {"errors": [{"category": category, "code": code}], **more}


def shopify(message):
    errors = [{"field": None, "message": message}]
    return {"data": {"refundCreate": {"refund": None, "userErrors": errors}}}


def graphql(code):
    return {"errors": [{"message": "No.", "extensions": {"code": code}}]}


def stripe(code, **more):
    return {"error": {"type": "invalid_request_error", "code": code, "message": "No.", **more}}


PAYPAL_CODES = (
    *("REFUND_NOT_SUPPORTED_FOR_PAYMENT_SOURCE", "REFUND_FAILED_BY_PAYMENT_SOURCE"),
    *("REFUND_TIME_EXCEEDED_FOR_PAYMENT_SOURCE", "REFUND_REFUSED_BY_PROCESSOR"),
    *("REFUND_FUNDS_NOT_AVAILABLE", "MAX_REFUND_LIMIT_EXCEEDED", "A_RULE_OF_NEXT_YEAR"),
)
SQUARE_CODES = (
    *("CARD_MISMATCH", "CARD_PRESENCE_REQUIRED", "CARD_TOKEN_USED", "GENERIC_DECLINE"),
    *("INVALID_CARD", "INVALID_CARD_DATA", "INVALID_FEES", "UNSUPPORTED_CARD_BRAND"),
    *("UNSUPPORTED_COUNTRY", "UNSUPPORTED_INSTRUMENT_TYPE", "UNSUPPORTED_SOURCE_TYPE"),
    *("VERSION_MISMATCH", "A_RULE_OF_NEXT_YEAR"),
)
TOO_MUCH = "Refund amount $40.00 is greater than net payment received $9.00"
ANSWERS = {
    "paypal": [
        *((422, paypal(code), Declined, code) for code in PAYPAL_CODES),
        (403, paypal("PERMISSION_DENIED"), Declined, "permission_denied"),
        (422, paypal("DUPLICATE_REFUND"), Unknown, "DUPLICATE_REFUND"),
        (422, paypal("REFUND_NOT_ALLOWED", "PROCESSOR_TIMEOUT"), Unknown, "PROCESSOR_TIMEOUT"),
        (409, paypal("A_RULE_OF_NEXT_YEAR"), Unknown, "A_RULE_OF_NEXT_YEAR"),
        (503, {"name": "SERVICE_UNAVAILABLE"}, Unknown, "SERVICE_UNAVAILABLE"),
    ],
    "square": [
        *((400, square(code), Declined, code) for code in SQUARE_CODES),
        (402, square("REFUND_DECLINED", refund={"status": "FAILED"}), Declined, "REFUND_DECLINED"),
        (402, square("REFUND_DECLINED", refund={"status": "PENDING"}), Unknown, "REFUND_DECLINED"),
        (400, square("A_FAULT", "EXTERNAL_VENDOR_ERROR"), Unknown, "A_FAULT"),
        (400, square("REFUND_STILL_PROCESSING"), Unknown, "REFUND_STILL_PROCESSING"),
        (409, square("CONFLICT"), Unknown, "CONFLICT"),
        (504, square("GATEWAY_TIMEOUT", "API_ERROR"), Unknown, "GATEWAY_TIMEOUT"),
        (403, square("FORBIDDEN", "AUTHENTICATION_ERROR"), Declined, "FORBIDDEN"),
        (403, square("INSUFFICIENT_SCOPES", "AUTHENTICATION_ERROR"), Deferred, "permission"),
    ],
    "shopify": [
        (200, shopify(TOO_MUCH), Declined, TOO_MUCH),
        (200, shopify("Kind capture is not a valid transaction"), Declined, "not a valid"),
        (200, shopify("The wait exceeded its limit. Try again."), Unknown, "exceeded"),
        (200, shopify("Deadline exceeded"), Unknown, "Deadline exceeded"),
        (200, shopify("The refund exceeded its time limit"), Unknown, "time limit"),
        (200, shopify("The refund took more than 30 seconds"), Unknown, "30 seconds"),
        (200, shopify("Amount exceeds the refundable balance"), Declined, "refundable balance"),
        (200, shopify("Quantity cannot be more than was purchased"), Declined, "purchased"),
        (200, shopify("Ask c17@example.com about it"), Unknown, '"Ask … about it"'),
        (200, graphql("INVALID_VARIABLE"), Declined, "INVALID_VARIABLE"),
        (200, graphql("A_FAULT"), Unknown, "A_FAULT"),
    ],
    "stripe": [
        (400, stripe("a_rule_of_next_year"), Declined, "a_rule_of_next_year"),
        (424, stripe("a_fault"), Unknown, "a_fault"),
        (403, stripe("action_blocked"), Declined, "action_blocked"),
        *((s, stripe("approval_required"), Unknown, "approval_required") for s in (400, 402, 403)),
        (400, stripe(None, approval_request={"id": "apreq_1"}), Unknown, "approval rule"),
    ],
}


@pytest.mark.parametrize("kind", ANSWERS)
def test_each_answer_has_its_outcome_and_keeps_its_code(
    kind, sandbox, gateway, payment, monkeypatch
):
    parameters = gateway.prepare(instruct(gateway, payment, 100))
    for status, body, expected, shown in ANSWERS[kind]:
        reply = Reply.of(body, status)
        monkeypatch.setattr(sandbox, "_handle", lambda request, reply=reply: reply)
        outcome = gateway.send(parameters, key="key-1")
        assert type(outcome) is expected, body
        assert shown.lower() in repr(outcome).lower(), outcome


def test_a_step_that_stripe_holds_for_approval_is_not_tried_again(sandbox, gateway, monkeypatch):
    held, usual = Reply.of(stripe("approval_required"), 403), sandbox._handle
    monkeypatch.setattr(sandbox, "_handle", lambda r: held if r.method == "POST" else usual(r))
    with pytest.raises(Unsupported, match="approval rule"):
        gateway.register_webhook("https://refunds.example.com/hooks/default/stripe/")


def test_a_key_of_the_stripe_clis_sandboxes_is_a_restricted_test_key(sandbox, gateway):
    assert Settings({"api_key": "rkcs_test_Zq81"}).live is False
    sandbox.replace_api_key("rkcs_test_Zq81")
    cli = type(gateway)(sandbox.settings, timeout_seconds=10, pace=lambda rate: None)
    assert (cli.check().live, cli.concerns()) == (False, [])


@pytest.mark.parametrize("kind", ["paypal"])
def test_paypals_test_says_that_search_can_take_hours_to_start(sandbox, gateway):
    sandbox.switch_off(["search"])
    with pytest.raises(NotPermitted, match="9 hours"):
        gateway.check()


@pytest.mark.parametrize("kind", ["shopify"])
def test_shopifys_test_fails_when_orders_are_denied_whole(sandbox, gateway, monkeypatch):
    denied, usual = Reply.of(graphql("ACCESS_DENIED")), sandbox._handle
    monkeypatch.setattr(sandbox, "_handle", lambda r: denied if b"orders(" in r.body else usual(r))
    with pytest.raises(NotPermitted, match="customer data"):
        gateway.check()
