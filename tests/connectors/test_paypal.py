"""What is particular to PayPal. The rest is in the contract."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from connectors.connector import BadWebhook, NotFound, NotPermitted, Unreachable, Unsupported
from connectors.gateway import Accepted, Rebuttal, Unknown
from connectors.paypal.objects import Order
from connectors.paypal.settings import Settings
from core.errors import Unavailable
from tests.connectors.gateways import connect, declined, everything, instruct, send

SIGN_IN = "POST /v1/oauth2/token"


@pytest.fixture
def kind():
    return "paypal"


def disputes_of(gateway, reference):
    return [(d.status, d.amount_minor) for d in gateway.read_payment(reference).disputes]


def test_it_is_the_sandbox_unless_live_is_asked_for():
    keys = {"client_id": "a", "client_secret": "b"}
    assert Settings(keys).api_url == "https://api-m.sandbox.paypal.com"
    assert Settings(keys | {"environment": "Live"}).api_url == "https://api-m.paypal.com"


@pytest.mark.parametrize("feature", ["disputes", "search"])
def test_the_check_names_a_missing_feature(sandbox, gateway, feature):
    sandbox.switch_off([feature])
    with pytest.raises(NotPermitted, match=feature):
        gateway.check()


def test_one_token_serves_all_threads_until_it_nearly_expires(sandbox, gateway, payment, clock):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(gateway.read_payment, [payment.id] * 6))
    assert sandbox.request_counts()[SIGN_IN] == 1
    parameters = gateway.prepare(instruct(gateway, payment, 100))
    clock.shift(timedelta(hours=8, minutes=56))
    assert type(gateway.send(parameters, key="key-1")) is Accepted
    assert sandbox.request_counts()[SIGN_IN] == 2
    sandbox.expire_tokens()
    assert gateway.read_payment(payment.id).refunds
    assert sandbox.request_counts()[SIGN_IN] == 3


def test_forints_go_whole_and_are_never_rounded(sandbox, gateway):
    payment = sandbox.create_payment(500000, "huf")
    assert send(gateway, payment, 123400).refund.amount_minor == 123400
    assert sandbox.writes()[0].parameters["amount"] == {"currency_code": "HUF", "value": "1234"}
    with pytest.raises(Unsupported, match="finer"):
        send(gateway, payment, 123450)


def test_the_invoice_id_still_guards_when_the_key_is_forgotten(sandbox, gateway, payment):
    send(gateway, payment, 100)
    sandbox.expire_keys()
    assert type(send(gateway, payment, 100)) is Unknown
    assert sandbox.payment(payment.id).refunded == 100


def test_a_refusal_carries_paypals_code(sandbox, gateway, payment):
    assert declined(send(gateway, payment, 10001)) == "refund_amount_exceeded"
    pending = sandbox.create_payment(500, status="pending")
    assert declined(send(gateway, pending, 100)) == "pending_capture"


def test_a_sales_own_invoice_id_is_no_marker(sandbox, gateway, payment):
    sandbox.dashboard_refund(
        payment.id, 100, metadata={"invoice_id": "INV-1", "custom_id": "leg_1"}
    )
    assert gateway.read_payment(payment.id).refunds[0].marker == ""


def test_the_buyer_is_found_in_the_old_place_too():
    payer = {"payer_id": "B1", "email_address": "c17@example.com"}
    order = Order.model_validate({"id": "O", "purchase_units": [], "payer": payer})
    assert order.buyer.model_dump() == payer


def test_an_order_and_its_authorisation_lead_to_the_capture(sandbox, gateway):
    held = sandbox.create_payment(9000, captured=0)
    sandbox.capture_payment(held.id, 6000)
    facts = gateway.read_payment(held.intent)
    assert (facts.parent, facts.aliases, facts.captured_minor) == (held.id, (held.intent,), 6000)
    assert gateway.read_payment(held.id) == gateway.read_payment(facts.reference) == facts


def test_each_capture_of_an_order_is_a_payment_with_its_own_refunds(sandbox, gateway, payment):
    second = sandbox.add_capture(payment.id, 3000)
    sandbox.dashboard_refund(second.id, 500)
    first, other = gateway.read_payment(payment.id), gateway.read_payment(second.id)
    assert (first.parent, first.refunds, other.refunds[0].amount_minor) == ("", (), 500)
    with pytest.raises(Unsupported, match="Name one capture"):
        gateway.read_payment(payment.intent)


def test_a_payment_without_an_order_is_refused(sandbox, gateway, payment):
    sandbox.drop_order(payment.id)
    with pytest.raises(Unsupported, match="Refund it at PayPal"):
        gateway.read_payment(payment.id)


def test_a_search_that_is_too_large_is_split_and_a_late_one_is_no_error(sandbox, gateway):
    now = datetime.now(UTC)
    made = {sandbox.create_payment(1, created=now - timedelta(hours=4 + n)).id for n in range(30)}
    sandbox.create_payment(1)
    sandbox.set_search(lag_seconds=3 * 3600, most_results=5)
    assert {facts.reference for facts in everything(gateway.list_payments)} == made


def test_disputes_are_read_past_the_first_page_and_once_while_unchanged(sandbox, gateway):
    made = {sandbox.open_dispute(sandbox.create_payment(100).id) for _ in range(51)}
    for _ in range(2):
        assert {facts.reference for facts in everything(gateway.list_disputes)} == made
    assert sandbox.request_counts()["GET /v1/customer/disputes/{id}"] == 51


def test_an_inquiry_that_a_refund_settled_takes_no_more_money(sandbox, gateway, payment):
    inquiry = sandbox.open_dispute(payment.id, 4000, inquiry=True)
    send(gateway, payment, 4000)
    sandbox.award_to_buyer(inquiry, 4000)
    assert disputes_of(gateway, payment.id) == [("closed", 4000)]


def test_a_reversal_is_not_counted_again_once_its_dispute_leaves_the_list(
    sandbox, gateway, payment, clock
):
    sandbox.set_dispute_status(sandbox.open_dispute(payment.id), "lost")
    sandbox.reverse_payment(payment.id, 10000)
    assert disputes_of(gateway, payment.id) == [("lost", 10000), ("closed", 10000)]
    clock.shift(timedelta(days=181))
    assert disputes_of(gateway, payment.id) == []


def test_evidence_names_the_refund_and_survives_a_lost_reply(sandbox, gateway, payment):
    refund, dispute = sandbox.dashboard_refund(payment.id, 100).id, sandbox.open_dispute(payment.id)
    rebuttal = Rebuttal(dispute=dispute, summary="Repaid.", pdf=b"%PDF-1.4", refunds=(refund,))
    sandbox.add_fault("lost_reply")
    with pytest.raises(Unreachable):
        gateway.answer_dispute(rebuttal, submit=True, key="key-1")
    gateway.answer_dispute(rebuttal, submit=True, key="key-1")
    (given,) = sandbox.evidence(dispute)
    assert given["evidence"]["evidence_info"] == {"refund_ids": [refund]}
    with pytest.raises(Unsupported, match="not asking"):
        gateway.answer_dispute(rebuttal, submit=True, key="key-2")
    with pytest.raises(NotFound):
        gateway.answer_dispute(replace(rebuttal, dispute="PP-D-1"), submit=True, key="key-2")


def test_a_webhook_that_cannot_be_checked_is_asked_for_again(sandbox, gateway, payment):
    (event,) = sandbox.events()
    for settings in ({"webhook_id": None}, {"webhook_id": "ANOTHER"}):
        with pytest.raises(BadWebhook):
            connect(sandbox, **settings).read_webhook(event.body, event.headers)
    with pytest.raises(BadWebhook):  # it would add a field to our request
        gateway.read_webhook(event.body + b', "webhook_id": "X"', event.headers)
    sandbox.set_outage(True)
    with pytest.raises(Unavailable):
        gateway.read_webhook(event.body, event.headers)
