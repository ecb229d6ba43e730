"""Each kind of follow-up, from its page to its end."""

from datetime import timedelta

import pytest

from tests.shop import POLICY, charge_of
from tests.web.desk import troubles
from tests.web.desk.visitor import Visitor


def test_an_unknown_outcome_shows_every_attempt_and_allows_a_new_one_after_a_wait(
    shop, finance, reviewer
):
    order, case = troubles.in_doubt(shop)
    page = finance.follow_up("Unknown outcome")
    writes = shop.sandbox.writes(charge_of(order))
    assert page.text.count("UTC Unknown") == len(writes) == 5
    assert f"Key {writes[0].idempotency_key}" in page.text
    assert "amount 5000" in page.text
    assert not page.offers("Confirm not sent")
    assert "Wait until" in finance.forge(f"{page.path}not-sent/").text
    assert "The gateway was read again" in page.press("Check again").text

    shop.wait(hours=2)
    proposed = finance.open(page.path).press("Confirm not sent", note="Not on the dashboard")
    assert "What changed in version 2" in proposed.text
    assert shop.paid(order) == []
    reviewer.review(case).press("Approve")
    shop.work()

    assert (shop.state(case), shop.paid(order)) == ("verified", [5000])
    assert "already closed" in page.press("Check again").text


def test_an_unknown_outcome_is_linked_to_a_refund_at_the_gateway(shop, finance):
    order, case = troubles.in_doubt(shop)
    shop.sandbox.dashboard_refund(charge_of(order), 5000)

    linked = finance.follow_up("Unknown outcome").press("Check again").press("Link this refund")
    shop.work()

    assert "Linked the gateway's refund" in linked.text
    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", [5000], [])


def test_checking_again_during_an_outage_says_that_nothing_was_done(shop, finance):
    troubles.in_doubt(shop)
    shop.sandbox.set_outage(True)
    assert "nothing was done" in finance.follow_up("Unknown outcome").press("Check again").text


@pytest.mark.parametrize(("button", "paid"), [("Propose again", [5000]), ("Propose as store", [])])
def test_a_failed_refund_is_proposed_anew(shop, finance, reviewer, button, paid):
    order, case = troubles.declined(shop)
    assert "needs the role finance or admin" in reviewer.follow_up("Refund failed").text

    finance.follow_up("Refund failed").press(button)
    assert not finance.follow_up("Refund failed").offers("Propose")
    reviewer.review(case).press("Approve")
    shop.work()
    if button == "Propose as store":  # no connected system can hold the credit
        assert (shop.state(case), shop.kinds()) == ("submitted", ["store_credit"])
        shop.grant(case)
        shop.work()

    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", paid, [])


def test_a_failed_refund_is_closed_only_with_a_reason(shop, finance):
    order, _ = troubles.declined(shop)
    page = finance.follow_up("Refund failed")
    assert "This field is required" in page.press("Close without paying", note=" ").text

    closed = page.press("Close without paying", note="<b>Replaced</b> instead")

    assert "<b>Replaced</b> instead" in closed.text
    assert (shop.payment(order)["reserved"], shop.follow_ups()) == ("0.00", [])


def test_an_outside_refund_is_explained_by_its_items(shop, reviewer):
    order = troubles.refunded_outside(shop)
    form = reviewer.follow_up("Refund that bypassed approval").follow("Say what it was for")
    assert form.press("Record", what="items").status == 400

    done = form.press("Record", what="items", **{"units:1": "1"})

    assert ("Mug 1 of 2 left" in done.text, shop.follow_ups()) == (True, [])
    assert shop.request(order, units=2)["code"] == "units_available"
    assert "has already said what" in form.press("Record", what="concession").text


def test_a_refund_from_before_the_connection_is_explained_from_its_payment(shop, reviewer):
    charge = shop.charge()
    shop.sandbox.dashboard_refund(charge, 1000)
    shop.connection.created_at += timedelta(hours=1)
    shop.connection.save()
    payment = reviewer.open("/search/", q=charge).follow("100.00 USD")
    assert shop.follow_ups() == []

    done = payment.follow("Say what it was for").press("Record", what="concession")

    assert f"Explained by {shop.reviewer.actor.name}" in done.text


def test_a_stray_refund_blocks_approval_until_it_is_linked(shop):
    order = shop.sell()
    case = shop.hold(order, units=1)
    reference = {"refunddesk_leg": shop.row(case).legs.get().pk}
    shop.sandbox.dashboard_refund(charge_of(order), 5000, metadata=reference)
    shop.deliver()
    shop.work()
    # It bears the id of a leg that we never sent, so the database must have gone back.
    assert shop.agent.get(f"refunds/{case['id']}/").json()["code"] == "suspended"
    shop.confirm_everyone()
    both = Visitor(shop.add_person("finance", "reviewer", name="both"))
    assert not both.review(case).offers("Approve")

    both.follow_up("Refund missing from our records").press("Link this refund")
    shop.work()

    assert (shop.state(case), shop.paid(order)) == ("verified", [5000])


def test_a_manual_payout_is_recorded_by_one_person_and_confirmed_by_another(shop, finance):
    case = troubles.manual_payout(shop)
    page = finance.follow_up("Manual payout")
    assert not page.offers("Confirm")

    recorded = page.press("Record the payout", reference="SEPA <i>9</i>")

    assert "recorded as SEPA <i>9</i>" in recorded.text
    assert "Someone else must confirm" in recorded.text
    leg = shop.row(case).legs.get().pk
    assert finance.forge(f"{page.path}confirm-payout/", leg=leg).status == 403
    Visitor(shop.add_person("admin")).open(page.path).press("Confirm the payout")
    assert shop.state(case) == "verified"


def test_a_manual_payout_that_cannot_be_made_stays_owed(shop, finance):
    case = troubles.manual_payout(shop)
    page = finance.follow_up("Manual payout").press("Could not pay", note="Account closed")
    assert (shop.state(case), "100.00 USD is still owed" in page.text) == ("failed", True)


def test_only_an_admin_tests_a_paused_connection(shop, finance):
    key = shop.sandbox.api_key
    order, _ = troubles.paused(shop)
    page = Visitor(shop.add_person("admin")).follow_up("Connection paused")
    assert "The connection stripe is paused" in page.text
    assert "stays paused" in page.press("Test again").text
    shop.sandbox.replace_api_key(key)
    assert finance.forge(f"{page.path}test/").status == 403

    assert "stripe is paused" not in page.press("Test again").text
    shop.work()
    assert shop.paid(order) == [10000]


def test_a_pending_refund_is_checked_again(shop):
    order = shop.sell()
    shop.sandbox.add_fault("pending_then_succeeds", charge_of(order))
    case = shop.request(order)
    shop.work()
    shop.wait(days=4)
    page = Visitor(shop.finance).follow_up("Pending too long")
    shop.sandbox.settle()

    page.press("Check again")

    assert (shop.state(case), shop.follow_ups()) == ("verified", [])


def test_an_expiry_is_closed_with_a_note_and_a_dispute_is_not(shop, reviewer, finance):
    shop.publish(POLICY.replace("48h", "1h"))
    shop.hold(shop.sell())
    shop.sandbox.open_dispute(shop.charge())
    shop.deliver()
    shop.wait(hours=2)

    reviewer.follow_up("Proposal expired").press("Close the follow-up", note="Wrote to them")
    dispute = finance.follow_up("Dispute")

    assert "Open chargeback" in dispute.text
    assert finance.forge(f"{dispute.path}close/", note="Go away").status == 404
    assert [follow_up["kind"] for follow_up in shop.follow_ups()] == ["dispute"]


def test_stalled_work_lists_its_jobs(shop, finance):
    case = shop.request(shop.sell())
    shop.sandbox.set_outage(True)
    shop.wait(minutes=10, rounds=6)
    page = finance.follow_up("Background work stalled")
    assert f"Jobs that are failing {shop.row(case).legs.get().pk}" in page.text
