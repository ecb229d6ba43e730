"""Decisions race with each other, and with withdrawals, expiry, order updates and webhooks."""

from datetime import timedelta

import pytest

from tests.factories import LineFactory
from tests.races import moves
from tests.races.lockstep import together
from tests.shop import POLICY, charge_of
from workflows.review.reopen import undo_approval
from workflows.review.revise import revise

pytestmark = pytest.mark.postgres


def test_of_two_approvals_of_70_on_100_one_is_told_that_30_is_left(shop):
    order = shop.sell()
    cases = [shop.hold(order, amount="70.00") for _ in range(2)]
    people = [shop.reviewer, shop.add_person("reviewer", name="second")]

    answers = together(*map(moves.decide, people, cases))
    shop.work()

    assert moves.statuses(answers) == [201, 409]
    refusal = next(answer.json() for answer in answers if answer.status_code == 409)
    assert refusal["code"] == "within_capture"
    assert "30.00 USD is left" in refusal["message"]
    assert shop.paid(order) == [7000]


def test_one_case_takes_one_of_several_decisions(shop):
    order = shop.sell()
    case, second = shop.hold(order, units=1), shop.add_person("reviewer", name="second")

    *approvals, rejection = answers = together(
        moves.decide(shop.reviewer, case),
        moves.decide(shop.reviewer, case),
        moves.decide(second, case, "reject"),
    )
    shop.work()

    assert moves.statuses(answers) == [201, 409, 409]
    assert shop.paid(order) == ([] if rejection.status_code == 201 else [5000]), approvals


def test_a_quorum_that_votes_at_once_is_met(shop):
    shop.publish(
        f"""{POLICY}  rules:
    - name: large
      when: {{amount_over: ["60.00 USD"]}}
      require: [{{role: reviewer, count: 1}}, {{role: finance, count: 1}}]
"""
    )
    order = shop.sell()
    case = shop.hold(order)

    answers = together(moves.decide(shop.reviewer, case), moves.decide(shop.finance, case))
    shop.work()

    assert (moves.statuses(answers), shop.paid(order)) == ([201, 201], [10000])


def test_a_withdrawal_beside_an_approval_leaves_nothing_reserved(shop):
    for approval_leads in (True, False):
        order = shop.sell()
        case = shop.hold(order)
        both = [moves.decide(shop.reviewer, case), moves.withdraw(shop, case)]

        together(*(both if approval_leads else both[::-1]), head_start=1)
        shop.work()

        assert (shop.state(case), shop.paid(order)) == ("withdrawn", [])
        assert shop.payment(order)["reserved"] == "0.00"


def test_sweeps_and_a_late_approval_expire_a_case_once(shop):
    order = shop.sell()
    case = shop.hold(order)
    shop.clock.shift(timedelta(hours=49))
    shop.reviewer.http.force_login(shop.reviewer.actor.user)

    answer, *_ = together(moves.decide(shop.reviewer, case), shop.work, shop.work)

    assert (answer.status_code, answer.json()["code"]) == (409, "expired")
    assert (shop.kinds(), shop.paid(order)) == (["expired"], [])


def test_an_approval_beside_an_order_update_pays_nothing_at_the_old_price(shop):
    for approval_leads in (True, False):
        order = shop.sell()
        case = shop.hold(order, units=1)
        cheaper = order | {"lines": [LineFactory(unit_price="40.00")]}
        both = [moves.decide(shop.reviewer, case), moves.post_order(shop, cheaper)]

        together(*(both if approval_leads else both[::-1]), head_start=1)
        shop.work()

        now = shop.case(case)
        assert (now["state"], now["proposal"]["amount"]) == ("proposed", "40.00")
        assert shop.paid(order) == []


def test_a_revision_beside_an_approval_pays_only_what_was_approved(shop):
    other = shop.add_person("reviewer", name="second").actor
    for approval_leads in (True, False):
        order = shop.sell()
        case = shop.hold(order, amount="10.00")
        both = [
            moves.decide(shop.reviewer, case),
            moves.attempt(revise, shop, case, amount_minor=9000, by=other),
        ]
        results = together(*(both if approval_leads else both[::-1]), head_start=1)
        approval, revised = results if approval_leads else results[::-1]
        shop.work()
        assert (approval.status_code, shop.paid(order)) == ((409, []) if revised else (201, [1000]))


def test_an_undo_beside_the_sender_either_stops_the_refund_or_is_refused(shop):
    outcomes = set()
    for undo_leads, head_start in ((True, 1), (False, 1), (False, 500)):
        order = shop.sell()
        case = shop.hold(order)
        shop.approve(case)
        undo = moves.attempt(undo_approval, shop, case, by=shop.reviewer.actor)
        both = [undo, moves.send(shop, case)]
        undone = True in together(*(both if undo_leads else both[::-1]), head_start=head_start)
        shop.work()
        assert shop.paid(order) == ([] if undone else [10000])
        outcomes.add(undone)
    assert outcomes == {True, False}


def test_everything_at_once_on_one_payment(shop):
    for head_start in (0, 8):
        order = shop.sell()
        charge = charge_of(order)
        shop.request(order, amount="10.00")
        shop.sandbox.dashboard_refund(charge, 2000)
        issued = shop.request(order, amount="30.00")
        held = shop.hold(order, amount="40.00")
        events = shop.sandbox.take_events()

        together(
            shop.work,
            shop.work,
            lambda events=events: shop.deliver(events),
            lambda events=events: shop.deliver(events[::-1]),
            moves.decide(shop.reviewer, held),
            moves.withdraw(shop, issued),
            moves.request(shop, order, amount="50.00"),
            moves.post_order(shop, order | {"flags": ["gift"]}),
            head_start=head_start,
        )
        shop.wait(minutes=1)

        shown = shop.payment(order)
        assert {write.status for write in shop.sandbox.writes()} <= {200}  # none asked for too much
        assert (shown["refunded"], shown["reserved"]) == (
            f"{sum(shop.paid(order)) // 100}.00",
            "0.00",
        )
        assert shop.state(issued) in ("withdrawn", "refused")
        assert 3000 not in shop.paid(order)
