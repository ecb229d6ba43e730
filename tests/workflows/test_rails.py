"""Money that a person sends: on a rail of its own, or after a closed card."""

from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from refunddesk.presentation.case_wording import TEST, is_the_customer
from refunds.models import LegKind
from tests.shop import body, charge_of, check
from tests.web.desk import troubles
from tests.web.desk.visitor import Visitor
from workflows.review.failed_refunds import propose_again
from workflows.submit.without_gateway import confirm_payout, fail_payout, record_payout


def test_a_rail_gives_its_task_instructions_and_a_deadline(shop):
    admin, finance = Visitor(shop.add_person("admin")), Visitor(shop.finance)
    form = admin.open("/settings/rails/")
    assert "already a stripe connection" in form.press("Save", name="stripe", days=1).text
    form.press("Save", name="escrow", days=10, instructions="Ask the agent to release it.")
    paid = [{"connection": "escrow", "reference": "E-1", "amount": "100.00"}]
    case = shop.hold(shop.sell(payments=paid))
    shop.approve(case)
    shop.work()

    (task,) = shop.follow_ups()
    left = datetime.fromisoformat(task["due_at"]) - timezone.now()
    assert timedelta(days=9) < left <= timedelta(days=10)
    page = finance.follow_up("Manual payout")
    assert "How to pay by escrow Ask the agent to release it." in page.text
    page.press("Record the payout", reference="REL-9")
    admin.follow_up("Manual payout").press("Confirm the payout")
    assert (shop.state(case), shop.sandbox.writes()) == ("verified", [])
    shop.verify()


def test_after_a_closed_card_two_people_approve_a_payout_and_the_card_gets_nothing(shop):
    order, case = troubles.declined(shop)
    finance = Visitor(shop.finance)

    page = finance.follow_up("Refund failed").press("Propose a manual payout")
    assert "Still needs One reviewer and one person from finance" in page.text
    page.press("Approve partial manual payout of 50.00 USD")
    shop.work()
    assert (shop.state(case), shop.kinds()) == ("proposed", ["refund_failed"])
    shop.approve(shop.case(case))
    shop.work()
    finance.follow_up("Manual payout").press("Record the payout", reference="SEPA-1")
    Visitor(shop.add_person("admin")).follow_up("Manual payout").press("Confirm the payout")

    assert (shop.state(case), shop.paid(order), shop.kinds()) == ("verified", [], [])
    assert shop.payment(order)["refundable"] == "50.00"
    assert body(shop.agent.get(f"refunds/{case['id']}/"), 200)["customer_message"].startswith(
        f"{TEST} We have paid 50.00 USD back"
    )
    shop.verify()


def test_a_slip_in_the_reference_is_corrected_and_only_what_was_checked_is_confirmed(
    shop, mailoutbox
):
    case = troubles.manual_payout(shop)
    finance, colleague = Visitor(shop.finance), Visitor(shop.add_person("finance", name="other"))
    mine = finance.follow_up("Manual payout").press("Take it myself")
    recorded = mine.press("Record the payout", reference="SEPA-11")
    assert "already recorded, as SEPA-11" in mine.press("Record the payout", reference="2").text
    shop.work()
    assert "other@default.example.com" in mailoutbox[-1].to
    assert mailoutbox[-1].body.startswith("Confirm that we paid 100.00 USD")

    stale = colleague.follow_up("Manual payout")
    recorded.press("Correct the reference", reference="SEPA-1")
    fresh = stale.press("Confirm the payout")
    assert ("Its reference is now SEPA-1." in fresh.text, shop.state(case)) == (True, "submitted")
    corrected = fresh.press("Correct the reference", reference="SEPA-01")
    assert not corrected.offers("Confirm")
    finance.follow_up("Manual payout").press("Confirm the payout")

    (leg,) = shop.case(case)["proposal"]["legs"]
    assert (leg["state"], leg["gateway_reference"], shop.kinds()) == ("verified", "SEPA-01", [])
    shop.verify()


def test_a_task_for_two_payments_names_only_what_is_still_to_do(shop):
    paid = [{"connection": "manual", "reference": name, "amount": "50.00"} for name in "AB"]
    case = shop.hold(shop.sell(payments=paid))
    shop.approve(case)
    shop.work()
    row, admin = shop.row(case), shop.add_person("admin").actor
    for leg in row.legs.order_by("payment__reference"):
        assert shop.follow_ups()[0]["detail"].startswith(
            f"Pay 50.00 USD back for {leg.payment.reference}"
        )
        record_payout(row, leg.pk, reference="one transfer", by=shop.finance.actor)
        confirm_payout(row, leg.pk, reference="one transfer", by=admin)
    assert (shop.state(case), shop.kinds()) == ("verified", [])
    shop.verify()


def test_a_chargeback_warns_whoever_is_about_to_pay_by_hand(shop):
    order, case = troubles.declined(shop)
    finance = Visitor(shop.finance)
    finance.follow_up("Refund failed").press("Propose a manual payout").press("Approve")
    shop.approve(shop.case(case))
    shop.work()
    assert "Do not send the payout" not in finance.follow_up("Manual payout").text

    shop.sandbox.open_dispute(charge_of(order))
    shop.deliver()
    shop.work()

    assert "Stop the manual payout of 50.00 USD" in shop.follow_ups(kind="dispute")[0]["detail"]
    page = finance.follow_up("Manual payout")
    assert "Do not send the payout" in page.text
    page.press("Record the payout", reference="sent before the news")
    Visitor(shop.add_person("admin")).follow_up("Manual payout").press("Confirm the payout")
    shop.work()
    assert "We repaid 50.00 USD outside" in finance.follow_up("Dispute").follow("Read the").text


def to_be_paid_by_hand(shop):
    order, case = troubles.declined(shop)
    propose_again(shop.row(case), paid_as=LegKind.MANUAL, by=shop.finance.actor)
    shop.approve(shop.case(case))
    shop.approve(shop.case(case), shop.finance)
    shop.work()
    return order, case, shop.row(case).proposal.legs.get()


def task(shop):
    return shop.follow_ups(kind="manual_payout")[0]["detail"]


def test_a_payout_that_could_not_be_made_needs_two_people_again(shop):
    _, case, leg = to_be_paid_by_hand(shop)
    fail_payout(shop.row(case), leg.pk, note="The account is closed.", by=shop.finance.actor)

    propose_again(shop.row(case), by=shop.finance.actor)
    shop.approve(shop.case(case))
    shop.work()

    assert check(shop.case(case), "original_instrument")["detail"].startswith("A person pays it")
    assert (shop.state(case), shop.kinds()) == ("proposed", ["refund_failed"])
    shop.approve(shop.case(case), shop.finance)
    shop.work()
    assert task(shop).startswith("Pay 50.00 USD")


def test_a_verified_customer_stays_one_when_it_is_proposed_again(shop):
    _, case, _ = to_be_paid_by_hand(shop)
    assert is_the_customer(shop.row(case))


@pytest.mark.parametrize(("cents", "overdrawn"), [(5000, 0), (10000, 1)])
def test_a_dashboard_refund_stops_whoever_is_about_to_pay_by_hand(
    shop, mailoutbox, cents, overdrawn
):
    order, case, leg = to_be_paid_by_hand(shop)
    mailoutbox.clear()

    shop.sandbox.dashboard_refund(charge_of(order), cents)
    shop.deliver()
    shop.work()
    shop.work(sync=True)

    assert task(shop).startswith(f"Stop. {cents // 100}.00 USD has since been refunded")
    assert [mail.body[:5] for mail in mailoutbox] == ["Stop."]
    record_payout(shop.row(case), leg.pk, reference="too late", by=shop.finance.actor)
    confirm_payout(shop.row(case), leg.pk, reference="too late", by=shop.add_person("admin").actor)
    flagged = [each["detail"][:28] for each in shop.follow_ups(kind="overdrawn")]
    assert flagged == ["50.00 USD more has gone back"] * overdrawn


def test_after_a_restore_nobody_is_simply_told_to_pay(shop):
    to_be_paid_by_hand(shop)

    shop.declare_restore()
    shop.work()

    assert task(shop).startswith("Stop. The database was restored from a backup")
