"""A recorded payout is never forgotten, and its reference stands for no other."""

import pytest
from django.db import IntegrityError, transaction

from core.errors import Conflict, Invalid
from refunddesk.verification import verify
from refunds.models import Leg, PayoutReference
from tests.shop import check
from tests.web.desk.visitor import Visitor
from workflows.review.failed_refunds import close_unpaid
from workflows.submit.without_gateway import confirm_payout, fail_payout, record_payout


def payout(shop, payment="bank-1", order=None):
    paid = [{"connection": "manual", "reference": payment, "amount": "100.00"}]
    case = shop.hold(order or shop.sell(payments=paid))
    shop.approve(case)
    shop.work()
    return case


def record(shop, case, reference, was=""):
    row = shop.row(case)
    leg = row.proposal.legs.get()
    record_payout(row, leg.pk, reference=reference, was=was, by=shop.finance.actor)
    return row, leg.pk


def recorded_then_failed(shop):
    case = payout(shop)
    page = Visitor(shop.finance).follow_up("Manual payout")
    page.press("Record the payout", reference="SEPA-77").press("Could not pay", note="Bounced?")
    return case


def test_paying_again_names_the_earlier_reference_at_every_step_and_needs_two_people(shop):
    case, finance = recorded_then_failed(shop), Visitor(shop.finance)
    assert "recorded as paid, as SEPA-77" in shop.follow_ups(kind="refund_failed")[0]["detail"]

    assert "SEPA-77" in finance.follow_up("Refund failed").press("Propose again").text
    assert "SEPA-77" in check(shop.case(case), "earlier_payout")["detail"]
    shop.approve(shop.case(case))
    assert shop.state(case) == "proposed"
    shop.approve(shop.case(case), shop.finance)
    shop.work()

    (task,) = shop.follow_ups()
    assert task["detail"].startswith("Stop. A payout of 100.00 USD was recorded as SEPA-77")
    record(shop, case, "SEPA-77")  # it had gone through after all
    shop.verify()


def test_a_new_request_after_it_was_closed_names_it_too(shop):
    row = shop.row(recorded_then_failed(shop))
    close_unpaid(row, note="Given up.", by=shop.finance.actor)

    again = shop.request({"reference": row.order.reference})

    assert "SEPA-77" in check(again, "earlier_payout")["detail"]


def test_a_payout_that_went_through_after_all_is_confirmed_and_not_paid_again(shop):
    case, finance = recorded_then_failed(shop), Visitor(shop.finance)
    stale = finance.follow_up("Refund failed")

    stale.press("It was paid after all")

    assert "already closed" in stale.press("Propose again").text
    assert not finance.follow_up("Manual payout").offers("Confirm")
    Visitor(shop.add_person("admin")).follow_up("Manual payout").press("Confirm the payout")
    assert (shop.state(case), shop.kinds()) == ("verified", [])
    assert shop.journal() == [("returns", 10000), ("manual_payouts", -10000)]
    shop.verify()


def test_a_page_from_before_it_was_recorded_cannot_say_that_it_was_not_paid(shop):
    case = payout(shop)
    stale = Visitor(shop.add_person("admin")).follow_up("Manual payout")
    record(shop, case, "SEPA-77")

    page = stale.press("Could not pay", note="No account number.")

    assert "has since been recorded as SEPA-77" in page.text
    assert shop.state(case) == "submitted"


@pytest.mark.parametrize("typed", ["SEPA-77", " sepa 77", "#Sepa/0077.", "ＳＥＰＡ－７７"])  # noqa: RUF001
def test_a_reference_stands_for_one_payout_however_it_is_typed(shop, typed):
    first, second = payout(shop), payout(shop, "bank-2")
    record(shop, first, "SEPA-77")

    with pytest.raises(Conflict, match=f"already recorded for {first['id']}"):
        record(shop, second, typed)

    record(shop, second, "SEPA-78")
    with pytest.raises(Conflict, match="already recorded for"):
        record(shop, second, typed, was="SEPA-78")
    assert shop.row(second).legs.get().gateway_reference == "SEPA-78"


def test_a_reference_is_free_again_once_it_is_corrected_or_taken_back(shop):
    first, second, third = (payout(shop, f"bank-{n}") for n in range(3))
    record(shop, first, "A-1")
    row, leg = record(shop, first, "B-1", was="A-1")
    record(shop, second, "A-1")
    fail_payout(row, leg, note="That was another customer's.", by=shop.finance.actor)
    record(shop, third, "B-1")

    page = Visitor(shop.finance).follow_up("Refund failed").press("It was paid after all")

    assert f"already recorded for {third['id']}" in page.text
    assert shop.state(first) == "failed"
    shop.verify()


def test_a_reference_needs_a_letter_or_a_digit(shop):
    with pytest.raises(Invalid, match="reference"):
        record(shop, payout(shop), "--")


def test_the_database_refuses_a_repeat_and_verify_finds_one_that_went_round_it(shop):
    first, second = payout(shop), payout(shop, "bank-2")
    record(shop, first, "SEPA-77")
    row = shop.row(second)
    with pytest.raises(IntegrityError), transaction.atomic():
        PayoutReference.all_merchants.create(
            merchant=shop.merchant, proposal=row.proposal, key="sepa77"
        )

    Leg.all_merchants.filter(case=row).update(gateway_reference="sepa 77")

    assert [(v.check, v.subject) for v in verify(shop.merchant)] == [("paid_once", row.pk)]
    with pytest.raises(Conflict, match="already recorded for"):
        confirm_payout(row, row.legs.get().pk, reference="sepa 77", by=shop.finance.actor)
