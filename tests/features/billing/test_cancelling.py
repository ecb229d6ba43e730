"""Cancel and refund the unused time: one refund, one credit note, and nothing credited twice."""

from datetime import timedelta

import pytest
import requests

from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunds.models import LegKind, Order
from sandbox.stripe import NewLine
from tests.shop import check
from tests.web.desk.visitor import Visitor
from workflows.review import failed_refunds
from workflows.review.reopen import reopen
from workflows.review.revise import revise
from workflows.review.withdraw import withdraw


def cancel(shop, invoice, reason="cancellation", **fields):
    return shop.request(payment=invoice.payment, reason=reason, **fields)


def after(shop, invoice):
    """The credit notes' amounts, whether the subscription ended, and whether that credited."""
    now = shop.sandbox.invoice(invoice.id)
    plan = now.subscription
    return [note.amount for note in now.credit_notes], bool(plan.ended_at), plan.prorated


def test_the_unused_time_is_refunded_linked_and_the_subscription_ends(shop, subscribe):
    invoice = subscribe()
    case = cancel(shop, invoice, by=shop.helper)
    plan = invoice.subscription.id
    assert case["proposal"]["cancellation"] == {"subscription": plan, "ends_at": None}
    page = Visitor(shop.reviewer).open(f"/refunds/{case['id']}/")
    assert f"This refund cancels it, to end at once {plan}" in page.text
    shop.work()
    assert shop.sandbox.writes() == []

    shop.approve(case)
    shop.work()

    assert (shop.paid(invoice.payment), after(shop, invoice)) == ([9000], ([9000], True, False))
    (note,) = shop.sandbox.invoice(invoice.id).credit_notes
    assert note.refunds == {shop.sandbox.refunds()[0].id: 9000}
    assert shop.journal() == [("returns", 7500), ("tax", 1500), ("gateway_unsettled", -9000)]
    assert (shop.sandbox.credits(invoice.payment), shop.follow_ups()) == ([], [])
    shop.verify()


def test_with_notice_it_runs_for_as_long_as_it_stays_paid(shop, subscribe):
    invoice = subscribe()
    cancel(shop, invoice, "with_notice")
    shop.work()
    assert after(shop, invoice) == ([5400], False, False)
    ends = shop.morning() + timedelta(days=30)
    assert shop.sandbox.invoice(invoice.id).subscription.cancel_at == ends.timestamp()


@pytest.mark.parametrize("fault", ["lost_reply", "error_after", "dropped"])
def test_neither_step_is_repeated_whatever_becomes_of_its_call(shop, subscribe, fault):
    invoice = subscribe()
    cancel(shop, invoice)
    shop.work(queues=["sending", "following"])
    shop.sandbox.add_fault(fault, times=2)
    shop.wait(minutes=2, rounds=3)
    assert (shop.paid(invoice.payment), after(shop, invoice)) == ([9000], ([9000], True, False))
    assert set(IntegrationTask.of(shop.merchant).values_list("status", flat=True)) == {"done"}


def test_a_slow_refund_ends_it_at_once_and_gets_its_note_when_paid(shop, subscribe):
    invoice = subscribe()
    shop.sandbox.add_fault("pending_then_succeeds")
    cancel(shop, invoice)
    shop.work()
    assert after(shop, invoice) == ([], True, False)
    shop.sandbox.settle()
    shop.wait(minutes=2)
    assert after(shop, invoice) == ([9000], True, False)


def test_a_refund_that_was_put_off_and_then_withdrawn_ends_nothing(shop, subscribe):
    invoice = subscribe()
    shop.sandbox.add_fault("rate_limit")
    case = cancel(shop, invoice)
    shop.work()
    withdraw(shop.row(case), by=shop.agent.actor)
    shop.wait(minutes=2)
    assert (shop.state(case), after(shop, invoice)) == ("withdrawn", ([], False, False))


def test_a_bounced_refund_paid_again_as_credit_is_neither_noted_nor_credited_twice(shop, subscribe):
    invoice = subscribe()
    case = cancel(shop, invoice)
    shop.work()
    shop.sandbox.set_refund_status(shop.sandbox.refunds()[0].id, "failed")
    shop.deliver()
    shop.work()
    failed_refunds.propose_again(
        shop.row(case), paid_as=LegKind.STORE_CREDIT, by=shop.finance.actor
    )
    shop.approve(shop.case(case))
    shop.work()
    assert (shop.state(case), shop.sandbox.credits(invoice.payment)) == ("verified", [9000])
    assert after(shop, invoice) == ([9000], True, False)


def test_store_credit_is_noted_without_being_given_again(shop, subscribe):
    invoice = subscribe()
    shop.approve(cancel(shop, invoice, destination="store_credit"))
    shop.work()
    (note,) = shop.sandbox.invoice(invoice.id).credit_notes
    assert (note.out_of_band, shop.sandbox.credits(invoice.payment)) == (9000, [9000])


def test_giving_up_one_seat_leaves_the_subscription_to_a_person(shop, subscribe):
    invoice = subscribe(quantity=4)
    shop.work(sync=True)
    (line,) = Order.of(shop.merchant).get().sale.lines
    case = cancel(shop, invoice, lines=[{"line": line.id, "quantity": 1}])
    shop.work()
    assert case["proposal"]["cancellation"]["subscription"] is None
    assert (after(shop, invoice), shop.kinds()) == (([2250], False, False), ["cancel_subscription"])


def test_one_that_has_renewed_since_keeps_its_paid_period_and_gets_an_owner(shop, subscribe):
    invoice = subscribe()
    cancel(shop, invoice)
    subscribe(renews=invoice.subscription.id, created=None)
    shop.work()
    assert shop.sandbox.invoice(invoice.id).subscription.at_period_end
    assert (after(shop, invoice), shop.kinds()) == (([9000], False, False), ["cancel_subscription"])


def test_a_second_invoice_refunded_as_a_duplicate_gets_its_note(shop, subscribe):
    first = subscribe()
    second = subscribe(renews=first.subscription.id)
    shop.work(sync=True)
    case = cancel(shop, second, "duplicate_charge", duplicate_of=first.payment)
    shop.approve(case)
    shop.work()
    assert (after(shop, first)[0], after(shop, second)[0]) == ([], [12000])


def test_steps_that_the_key_may_not_take_get_an_owner_and_pause_nothing(shop, subscribe):
    invoice, key = subscribe(), shop.sandbox.api_key
    shop.sandbox.add_api_key(key, hidden=["credit_notes", "subscriptions"])
    case = cancel(shop, invoice)
    shop.work()
    assert (shop.state(case), shop.kinds()) == ("verified", ["errand_failed"] * 2)

    shop.sandbox.add_api_key(key)
    for task in IntegrationTask.of(shop.merchant):
        tasks.retry(task.pk, by=shop.finance.actor)
    shop.work()
    assert (after(shop, invoice), shop.kinds()) == (([9000], True, False), [])


def by_hand(shop, method, path, **given):
    url, auth = f"{shop.sandbox.url}/v1/{path}", (shop.sandbox.api_key, "")
    requests.request(method, url, params=given, auth=auth, timeout=5).raise_for_status()


@pytest.mark.parametrize("how", ["credit_amount", "out_of_band_amount", "prorate", "downgrade"])
def test_credit_given_at_stripe_stops_the_refund_until_a_person_has_seen_it(shop, subscribe, how):
    invoice = subscribe()
    plan, case = invoice.subscription.id, cancel(shop, invoice)
    if how == "prorate":
        by_hand(shop, "DELETE", f"subscriptions/{plan}", prorate="true")
    elif how == "downgrade":
        rest = {"start": shop.morning(), "end": shop.morning() + timedelta(days=75)}
        lines = [NewLine(amount=-7500, **rest), NewLine(amount=8000, **rest)]
        shop.sandbox.create_invoice(lines, renews=plan)
    else:
        by_hand(shop, "POST", "credit_notes", invoice=invoice.id, amount=2500, **{how: 2500})
    shop.work()

    held = shop.case(case)
    assert (held["state"], shop.paid(invoice.payment)) == ("proposed", [])
    said = "25.00 USD back" if "amount" in how else "for time that this invoice paid for"
    assert said in check(held, "credited_elsewhere")["detail"]
    if how == "credit_amount":
        digest = held["proposal"]["digest"]
        revise(shop.row(case), digest=digest, amount_minor=6500, by=shop.reviewer.actor)
        shop.approve(shop.case(case))
        shop.work()
        assert shop.paid(invoice.payment) == [6500]
        assert after(shop, invoice) == ([2500, 6500], True, False)


def test_our_own_note_and_credit_for_another_period_hold_nothing(shop, subscribe):
    invoice, start = subscribe(), shop.morning() + timedelta(days=75)
    later = {"start": start, "end": start + timedelta(days=100)}
    lines = [NewLine(amount=-500, **later), NewLine(amount=8000, **later)]
    shop.sandbox.create_invoice(lines, renews=invoice.subscription.id)
    goodwill = {"amount": "5.00", "currency": "USD"}
    shop.approve(cancel(shop, invoice, "goodwill", destination="store_credit", **goodwill))
    shop.work()
    assert after(shop, invoice)[0] == [500]
    case = cancel(shop, invoice)
    shop.work()
    assert shop.state(case) == "verified"


def test_a_key_that_cannot_see_credit_holds_the_refund(shop, subscribe):
    invoice = subscribe()
    case = cancel(shop, invoice)
    shop.sandbox.add_api_key(shop.sandbox.api_key, hidden=["invoices"])
    shop.work()
    assert "did not show" in check(shop.case(case), "credited_elsewhere")["detail"]
    assert shop.paid(invoice.payment) == []


def test_a_refund_that_expired_and_was_reopened_still_ends_it(shop, subscribe):
    invoice = subscribe()
    shop.sandbox.add_fault("rate_limit")
    case = cancel(shop, invoice)
    shop.work()
    shop.wait(hours=49)
    shop.wait(minutes=5)
    assert (shop.state(case), after(shop, invoice)) == ("expired", ([], False, False))

    reopen(shop.row(case), note="It is still due.", by=shop.reviewer.actor)
    shop.approve(shop.case(case))
    shop.work()

    assert (shop.state(case), after(shop, invoice)[1:]) == ("verified", (True, False))
