"""Whole refunds at PayPal and Square, from the request to the books."""

from datetime import timedelta

import pytest
from django.utils import timezone

from policies.facts import AskedLine
from refunddesk.disputes.models import DisputeResponse
from refunds.models import GatewayRefund
from tests.factories import LineFactory
from tests.shop import body, charge_of, check
from workflows.review.outside_refunds import explain_refund

both = pytest.mark.parametrize("kind", ["paypal", "square"])
paypal = pytest.mark.parametrize("kind", ["paypal"])
by_webhook_or_polling = pytest.mark.parametrize("webhooks", [True, False], ids=["hook", "poll"])


def hear(shop, webhooks):
    if webhooks:
        shop.deliver()
    shop.work(sync=not webhooks)


def balance(shop, order, *names):
    shown = shop.payment(order)
    return [shown[name] for name in names]


def booked(shop, account):
    return sum(minor for name, minor in shop.journal() if name == account)


@pytest.mark.parametrize(("kind", "days"), [("paypal", "1 to 22"), ("square", "4 to 14")])
@by_webhook_or_polling
def test_a_refund_goes_from_request_to_verified(shop, days, webhooks):
    order = shop.sell()
    case = shop.hold(order, units=1)
    shop.approve(case)
    shop.sandbox.add_fault("pending_then_succeeds")
    shop.work()
    assert shop.state(case) == "submitted"
    assert "We have refunded" not in shop.case(case)["customer_message"]

    shop.sandbox.settle()
    if webhooks:
        hear(shop, webhooks)
    else:
        shop.wait(minutes=5)

    assert (shop.state(case), shop.paid(order), shop.kinds()) == ("verified", [5000], [])
    assert f"within {days} working days" in shop.case(case)["customer_message"]
    assert booked(shop, "returns") == 5000

    shop.sandbox.set_refund_status(shop.sandbox.refunds()[0].id, "failed")
    hear(shop, webhooks)
    assert (shop.state(case), shop.kinds(), booked(shop, "returns")) == (
        "failed",
        ["refund_failed"],
        0,
    )
    shop.verify()


@both
def test_an_authorisation_is_released_though_the_reply_is_lost(shop):
    charge = shop.charge(captured=0)
    shop.sandbox.add_fault("lost_reply")
    case = shop.request(shop.sell(charge=charge))
    shop.work()
    assert (shop.state(case), shop.sandbox.payment(charge).cancelled) == ("verified", True)
    assert (len(shop.sandbox.writes()), shop.journal()) == (1, [])
    shop.verify()


@pytest.mark.parametrize(("kind", "days"), [("paypal", 180), ("square", 365)])
def test_a_payment_past_the_gateways_window_is_held_and_then_has_an_owner(shop, days):
    charge = shop.charge(created=timezone.now() - timedelta(days=days + 1))
    case = shop.request(payment=charge, amount="10.00")
    assert (case["verdict"], case["code"]) == ("held", "gateway_window")
    assert f"after {days} days" in check(case, "gateway_window")["detail"]
    shop.approve(case)
    shop.work()
    assert (shop.state(case), shop.kinds()) == ("failed", ["refund_failed"])


@both
def test_a_chargeback_after_our_refund_is_answered_with_it(shop):
    shop.merchant.submits_rebuttals = True
    shop.merchant.save()
    order = shop.sell()
    shop.request(order)
    shop.work()
    dispute = shop.sandbox.open_dispute(charge_of(order), reason="credit_not_processed")
    hear(shop, webhooks=True)
    (given,) = shop.sandbox.evidence(dispute)
    response = DisputeResponse.of(shop.merchant).get()
    assert (response.stage, given["bytes"]) == ("submitted", len(response.pdf))


@paypal
@by_webhook_or_polling
def test_paypals_running_total_is_not_read_as_the_amount(shop, webhooks):
    order = shop.sell()
    for minor in (400, 900):
        shop.sandbox.dashboard_refund(charge_of(order), minor)
        hear(shop, webhooks)
    assert (
        b'"total_refunded_amount":{"currency_code":"USD","value":"13.00"}'
        in shop.sandbox.events()[-1].body
    )
    assert balance(shop, order, "refunded", "refundable") == ["13.00", "87.00"]
    assert booked(shop, "outside_refunds") == 1300
    shop.verify()


@paypal
def test_an_outside_refund_is_pinned_on_no_item_until_a_person_says_which(shop):
    lines = [LineFactory(id=n, sku=n, quantity=1, unit_price="12.00") for n in "123"]
    order = shop.sell("36.00", lines=lines)
    shop.sandbox.dashboard_refund(charge_of(order), 1200)
    hear(shop, webhooks=True)
    assert (balance(shop, order, "refundable"), shop.kinds()) == (["24.00"], ["outside_refund"])

    def quote(line):
        asked = shop.request_body(order, lines=[{"line": line, "quantity": 1}])
        return body(shop.agent.post("quotes/", asked), 200)["verdict"]

    assert [quote(line) for line in "123"] == ["held"] * 3
    refund = GatewayRefund.of(shop.merchant).get()
    explain_refund(refund, lines=[AskedLine(line="2", quantity=1)], by=shop.finance.actor)
    assert [quote(line) for line in "123"] == ["issued", "refused", "issued"]


@paypal
@by_webhook_or_polling
@pytest.mark.parametrize("in_order", [True, False], ids=["in the order", "only by its id"])
def test_a_partial_reversal_leaves_the_rest(shop, webhooks, in_order):
    charge = shop.charge("60.00")
    shop.sandbox.reverse_payment(charge, 1500, in_order=in_order)
    hear(shop, webhooks)
    assert balance(shop, charge, "disputed", "refunded", "refundable") == ["15.00", "0.00", "45.00"]
    assert (booked(shop, "disputes"), shop.kinds()) == (1500, ["dispute_lost"])
    case = shop.request(payment=charge, amount="45.00")
    shop.work()
    assert shop.state(case) == "verified"
    shop.verify()


@paypal
def test_a_reversal_that_comes_before_its_disputes_end_counts_once(shop):
    charge = shop.charge("60.00")
    dispute = shop.sandbox.open_dispute(charge)
    shop.sandbox.reverse_payment(charge, 1500)
    hear(shop, webhooks=True)
    shop.sandbox.award_to_buyer(dispute, 1500)
    hear(shop, webhooks=True)
    assert balance(shop, charge, "disputed", "refundable") == ["15.00", "45.00"]
    assert (booked(shop, "disputes"), shop.kinds()) == (1500, ["dispute_lost"])
    shop.verify()


@paypal
@pytest.mark.parametrize("read_while_held", [True, False])
def test_a_paypal_order_id_names_its_capture_for_good(shop, read_while_held):
    held = shop.sandbox.payment(shop.charge(captured=0))
    order = shop.sell(charge=held.intent)
    if read_while_held:
        assert balance(shop, order, "captured") == ["0.00"]
    shop.sandbox.capture_payment(held.id)
    hear(shop, webhooks=False)
    for _ in range(2):
        case = shop.request(order, units=1)
        assert case["verdict"] == "issued"
        shop.work()
        body(shop.agent.post("orders/", order), 200)
    assert (balance(shop, order, "refunded"), shop.paid(held.id)) == (["100.00"], [5000, 5000])
    assert len(body(shop.agent.get("payments/"), 200)["results"]) == 1
    shop.verify()


@both
def test_a_smaller_capture_after_an_unanswered_cancellation_is_no_violation(shop):
    held = shop.charge(captured=0)
    case = shop.request(payment=held)
    if case["state"] == "proposed":
        shop.approve(case)
    shop.sandbox.add_fault("dropped", held)
    shop.work()
    shop.sandbox.capture_payment(held, 6000)
    shop.wait(minutes=10, rounds=6)
    (leg,) = shop.case(case)["proposal"]["legs"]
    assert (leg["kind"], leg["amount"], leg["state"]) == ("cancellation", "100.00", "unknown")
    assert (balance(shop, held, "captured"), shop.kinds()) == (["60.00"], ["unknown_outcome"])
    shop.verify()


@both
def test_a_sync_that_finds_nothing_new_reads_no_payment(shop):
    charge = shop.charge()
    refund = shop.sandbox.dashboard_refund(charge, 100).id
    shop.sandbox.set_refund_status(refund, "succeeded", trace_number="7400001")
    shop.sandbox.open_dispute(charge, 500)
    shop.work(sync=True)
    read_at = balance(shop, charge, "read_at")
    shop.clock.shift(timedelta(minutes=5))
    shop.work(sync=True)
    assert balance(shop, charge, "read_at") == read_at
