"""What happens at the gateway without us: dashboard refunds, disputes, partial captures."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.read_order import begin_read
from policies.facts import AskedLine
from refunds.models import GatewayRefund
from tests.factories import LineFactory
from tests.shop import body, charge_of, check
from workflows.confirm import mirror
from workflows.connections import gateway_of
from workflows.review.outside_refunds import explain_refund


def learn(shop, how="webhook"):
    if how == "webhook":
        shop.deliver()
    shop.work(sync=how == "sync")


def explain(shop, **meaning):
    explain_refund(GatewayRefund.of(shop.merchant).get(), by=shop.finance.actor, **meaning)


@pytest.mark.parametrize("how", ["webhook", "sync"])
def test_a_dashboard_refund_is_flagged_booked_and_makes_a_proposal_stale(shop, how):
    order = shop.sell()
    case = shop.hold(order)
    shop.sandbox.dashboard_refund(charge_of(order), 3000)

    learn(shop, how)

    payment, revised = shop.payment(order), shop.case(case)["proposal"]
    assert (payment["refundable"], payment["refunds"][0]["bypassed_approval"]) == ("70.00", True)
    assert shop.kinds() == ["outside_refund"]
    assert shop.journal() == [("outside_refunds", 3000), ("gateway_unsettled", -3000)]
    assert (revised["version"], revised["amount"]) == (2, "70.00")
    assert "30.00 USD was refunded outside" in revised["changes"][0]
    assert body(shop.reviewer.decide(case), 409)["code"] == "stale_digest"


def test_an_outside_refund_found_just_before_sending_stops_it(shop):
    order = shop.sell()
    case = shop.request(order, amount="20.00")
    shop.sandbox.dashboard_refund(charge_of(order), 2000)

    shop.work()

    held = shop.case(case)
    assert (held["verdict"], held["state"], held["proposal"]["version"]) == (
        "issued",
        "proposed",
        2,
    )
    assert (shop.paid(order), shop.payment(order)["reserved"]) == ([2000], "0.00")


def test_an_issued_refund_that_no_longer_fits_is_refused_and_owned(shop):
    order = shop.sell()
    case = shop.request(order, amount="60.00")
    shop.sandbox.dashboard_refund(charge_of(order), 5000)
    shop.work()
    assert (shop.state(case), shop.paid(order)) == ("refused", [5000])
    assert shop.kinds() == ["no_longer_payable", "outside_refund"]


def test_our_own_other_refunds_do_not_make_a_proposal_stale(shop):
    order = shop.sell()
    first, second = shop.hold(order, amount="30.00"), shop.hold(order, amount="30.01")
    shop.approve(first)
    shop.work()
    shop.approve(second)
    shop.work()
    assert shop.paid(order) == [3000, 3001]


def test_a_failed_outside_refund_is_reversed_and_its_follow_up_closes(shop):
    order = shop.sell()
    shop.sandbox.dashboard_refund(charge_of(order), 3000)
    learn(shop)
    shop.sandbox.set_refund_status(shop.sandbox.refunds()[0].id, "failed")
    learn(shop)
    assert (shop.payment(order)["refundable"], shop.follow_ups()) == ("100.00", [])
    assert shop.journal()[2:] == [("outside_refunds", -3000), ("gateway_unsettled", 3000)]


def test_lines_are_held_until_a_person_says_what_an_outside_refund_was_for(shop):
    order = shop.sell()
    shop.sandbox.dashboard_refund(charge_of(order), 5000)
    quote = body(shop.agent.post("quotes/", shop.request_body(order, units=1)), 200)
    assert (quote["verdict"], quote["code"]) == ("held", "outside_refund")

    explain(shop, lines=[AskedLine(line="1", quantity=1)])

    assert shop.follow_ups() == []
    assert shop.request(order, units=2)["code"] == "units_available"
    assert shop.request(order, units=1)["verdict"] == "issued"


def test_a_double_charge_refunded_in_the_dashboard_leaves_the_order_returnable(shop):
    kept, twin = shop.charge("45.00"), shop.charge("45.00")
    stated = [{"reference": charge, "amount": "45.00"} for charge in (kept, twin)]
    order = shop.sell(payments=stated, lines=[LineFactory(quantity=1, unit_price="45.00")])
    shop.sandbox.dashboard_refund(twin)
    learn(shop)
    assert shop.payment(twin)["refunds"][0]["bypassed_approval"]
    assert shop.payment(kept)["refundable"] == "45.00"

    explain(shop, duplicate=True)
    case = shop.request(order, units=1)
    shop.work()

    assert (case["verdict"], shop.paid(kept), shop.paid(twin)) == ("issued", [4500], [4500])


def test_a_refund_of_money_already_given_as_store_credit_gets_an_owner(shop):
    order = shop.sell()
    case = shop.approve(shop.request(order, destination="store_credit"))
    shop.work()
    shop.grant(case)
    shop.sandbox.dashboard_refund(charge_of(order))
    learn(shop)
    assert shop.kinds() == ["outside_refund", "overdrawn"]


def test_a_chargeback_between_approval_and_sending_blocks_it(shop):
    order = shop.sell()
    case = shop.request(order, amount="75.00")
    dispute = shop.sandbox.open_dispute(charge_of(order))

    shop.work()

    blocked = shop.case(case)
    assert (blocked["state"], shop.sandbox.writes()) == ("refused", [])
    assert not check(blocked, "no_open_dispute")["passed"]
    assert (shop.payment(order)["disputed"], shop.payment(order)["reserved"]) == ("100.00", "0.00")
    (listed,) = body(shop.agent.get("disputes/"), 200)["results"]
    assert (listed["reference"], listed["amount"]) == (dispute, "100.00")
    assert (listed["status"], listed["stage"]) == ("needs_response", "open")
    assert shop.follow_ups(kind="dispute")[0]["due_at"] == listed["due_at"]


def test_a_chargeback_after_a_refund_is_flagged_as_a_double_loss_with_the_evidence(shop):
    order = shop.sell()
    shop.request(order, amount="75.00")
    shop.work()
    shop.sandbox.open_dispute(charge_of(order), 7500)
    learn(shop, "sync")
    (follow_up,) = shop.follow_ups()
    assert "double loss: we already refunded 75.00 USD" in follow_up["detail"]


def test_a_chargeback_refuses_until_it_is_won_even_with_no_webhook(shop):
    order = shop.sell()
    dispute = shop.sandbox.open_dispute(charge_of(order))
    refused = shop.request(order)
    assert (refused["verdict"], refused["code"]) == ("refused", "no_open_dispute")
    shop.sandbox.set_dispute_status(dispute, "won")
    assert (shop.request(order)["verdict"], shop.follow_ups()) == ("issued", [])


def test_an_inquiry_holds_it_for_a_person(shop):
    order = shop.sell()
    shop.sandbox.open_dispute(charge_of(order), inquiry=True)
    case = shop.request(order)
    assert (case["verdict"], case["code"]) == ("held", "no_open_dispute")
    shop.approve(case)
    shop.work()
    assert shop.paid(order) == [10000]


def test_part_of_an_authorisation_is_refused_with_advice(shop):
    charge = shop.charge("90.00", captured=0)
    case = shop.request(payment=charge, amount="20.00")
    shop.work()
    assert (case["verdict"], case["code"]) == ("refused", "whole_authorisation")
    assert "70.00 USD" in check(case, "whole_authorisation")["detail"]
    assert shop.sandbox.writes() == []


@pytest.mark.parametrize("fault", [None, "lost_reply", "dropped"])
def test_a_whole_authorisation_is_cancelled_not_refunded(shop, fault):
    order = shop.sell(charge=shop.charge(captured=0))
    if fault:
        shop.sandbox.add_fault(fault, charge_of(order))
    case = shop.request(order)
    assert case["proposal"]["legs"][0]["kind"] == "cancellation"
    shop.wait(minutes=1, rounds=2)

    done = shop.case(case)
    assert (done["state"], shop.paid(order), shop.journal()) == ("verified", [], [])
    assert shop.sandbox.payment(charge_of(order)).cancelled
    assert "You were not charged" in done["customer_message"]
    assert shop.request(order)["verdict"] == "refused"


def test_an_authorisation_captured_before_it_is_cancelled_needs_a_new_decision(shop):
    order = shop.sell(charge=shop.charge(captured=0))
    case = shop.request(order)
    shop.sandbox.capture_payment(charge_of(order))
    shop.work()
    held = shop.case(case)
    assert (held["state"], held["proposal"]["legs"][0]["kind"]) == ("proposed", "refund")
    assert shop.sandbox.writes() == []


@pytest.mark.parametrize("listed_as_refund", [False, True])
def test_the_released_part_of_a_partial_capture_is_no_refund(shop, listed_as_refund):
    charge = shop.charge(captured=6000, release_as_refund=listed_as_refund)
    learn(shop, "sync")
    payment = shop.payment(charge)
    assert (payment["captured"], payment["refundable"], payment["refunds"]) == (
        "60.00",
        "60.00",
        [],
    )
    assert (shop.journal(), shop.follow_ups()) == ([], [])
    shop.request(payment=charge)
    shop.work()
    assert shop.paid(charge) == [6000]


def test_a_slow_read_never_undoes_a_later_one(shop):
    charge = shop.charge()
    shop.sandbox.dashboard_refund(charge, 3000)
    began, old = begin_read(), gateway_of(shop.connection).read_payment(charge)
    shop.sandbox.set_refund_status(shop.sandbox.refunds()[0].id, "failed")
    shop.sandbox.dashboard_refund(charge, 1000)
    shop.wait(seconds=1)
    before = shop.payment(charge)

    mirror.store(mirror.Reading(shop.connection, old, began))

    assert shop.payment(charge) == before
    assert before["refundable"] == "90.00"


def test_a_key_alone_pulls_in_ninety_days_of_payments_with_their_refunds(shop):
    def days_ago(days):
        return timezone.now() - timedelta(days=days)

    shop.charge(email="old@example.com", created=days_ago(91))
    refunded = shop.charge(email="Mixed.Case@Example.com", created=days_ago(89))
    shop.sandbox.dashboard_refund(refunded, 2500)
    for day in range(230):
        shop.charge("1.00", created=days_ago(day % 80))

    learn(shop, "sync")

    def found(email):
        return body(shop.agent.get("orders/", email=email, limit=200), 200)

    (purchase,) = found("mixed.case@example.com")["results"]
    assert (purchase["kind"], purchase["reference"]) == ("payment", refunded)
    assert purchase["refundable"] == "75.00"
    assert found("old@example.com")["results"] == []
    page = found("c17@example.com")
    assert len(page["results"]) + len(shop.agent.http.get(page["next"]).json()["results"]) == 230


def test_the_sync_works_back_through_old_refunds_a_page_at_a_time(shop):
    shop.sandbox.add_api_key(shop.sandbox.api_key, hidden=["events"])
    charge = shop.charge("1000.00")
    for _ in range(205):
        shop.sandbox.dashboard_refund(charge, 100)
    shop.wait(hours=1)
    learn(shop, "sync")
    oldest = shop.sandbox.refunds()[0]
    shop.sandbox.set_refund_status(oldest.id, "failed")

    learn(shop, "sync")
    assert shop.payment(charge)["refunded"] == "205.00"
    learn(shop, "sync")
    assert shop.payment(charge)["refunded"] == "204.00"
