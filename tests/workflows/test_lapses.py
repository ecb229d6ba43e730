"""A decision rests on a fresh read, and an approver hears when their approval lapses, and why."""

import pytest
from django.core import mail

from approvals.people import add_person
from core.money import Money
from tests.shop import PASSWORD, POLICY, body, charge_of
from tests.web.desk.visitor import Visitor
from workflows.review.reopen import undo_approval
from workflows.review.revise import revise

TWO = "  rules: [{name: two, require: [{role: reviewer}, {role: finance}]}]\n"


def told(shop):
    shop.work()
    theirs = [each for each in mail.outbox if each.to == [shop.reviewer.actor.name]]
    return [each.body for each in theirs if "lapsed" in each.subject]


@pytest.mark.parametrize("decision", ["approve", "reject"])
def test_a_stale_page_decides_nothing_though_no_webhook_came(shop, decision):
    case = shop.hold(order := shop.sell(), units=1)
    shop.sandbox.dashboard_refund(charge_of(order), 3000)

    refusal = body(shop.reviewer.decide(case, decision), 409)

    assert "30.00 USD was refunded outside Refunddesk" in refusal["message"]
    assert shop.case(case)["decisions"] == []


def test_an_approval_during_an_outage_stands_and_says_that_it_is_unchecked(shop):
    page = Visitor(shop.reviewer).review(case := shop.hold(shop.sell()))
    shop.sandbox.add_fault("dropped", on="read", times=None)

    after = page.press("Approve")

    assert "is approved, but the gateway did not answer" in after.text
    assert shop.state(case) == "approved"


def lower_limit(shop, case, order):
    name, limits = shop.reviewer.actor.name, [Money.parse("1.00 USD")]
    add_person(name, password=PASSWORD, roles=["reviewer"], limits=limits, by=shop.operator)
    shop.wait(hours=0)
    shop.finance.decide(case | {"proposal": {"digest": "old"}})


def refund_outside(minor):
    return lambda shop, case, order: shop.sandbox.dashboard_refund(charge_of(order), minor)


def withdraw(shop, case, order):
    body(shop.helper.post(f"refunds/{case['id']}/withdraw/"), 200)


def expire(shop, case, order):
    shop.wait(hours=49)


def second_approves_and_undoes(shop, case, order):
    shop.approve(case, by=shop.finance)
    undo_approval(shop.row(case), digest=case["proposal"]["digest"], by=shop.finance.actor)


def second_revises(shop, case, order):
    digest = case["proposal"]["digest"]
    revise(shop.row(case), digest=digest, amount_minor=500, by=shop.finance.actor)


LAPSES = [
    ("", refund_outside(3000), "30.00 USD was refunded outside"),
    ("", refund_outside(10000), "0.00 USD is left"),
    ("", expire, "expired"),
    ("", withdraw, "withdrawn"),
    ("", lower_limit, "no longer has the authority"),
    ("", lambda shop, *_: shop.sandbox.add_fault("decline"), "It could not be paid"),
    (TWO, expire, "expired"),
    (TWO, lower_limit, "Your role or your limit"),
    (TWO, second_approves_and_undoes, "was undone"),
    (TWO, second_revises, "revised"),
    (TWO, lambda shop, case, _: shop.finance.decide(case, "reject"), "example.com rejected it"),
]


@pytest.mark.parametrize(("rules", "event", "why"), LAPSES, ids=[why for *_, why in LAPSES])
def test_an_approver_is_told_once_by_email_and_at_the_desk(shop, rules, event, why):
    shop.publish(POLICY + rules)
    case = shop.hold(order := shop.sell(), units=1)
    shop.approve(case)

    event(shop, case, order)

    (letter,) = told(shop)
    assert (why in letter, "50.00 USD" in letter, case["id"] in letter) == (True, True, True)
    queue = Visitor(shop.reviewer).open("/")
    assert "Your approval of 50.00 USD" in queue.text
    assert "Your approval" not in Visitor(shop.finance).open("/").text
    for _ in range(2):
        assert "Your approval" not in queue.press("Dismiss").text
    assert len(told(shop)) == 1


def test_nobody_is_told_of_their_own_act_or_of_an_approval_that_paid(shop):
    case = shop.hold(shop.sell())
    shop.approve(case)
    undo_approval(shop.row(case), digest=case["proposal"]["digest"], by=shop.reviewer.actor)
    shop.approve(shop.case(case))

    assert (told(shop), shop.state(case)) == ([], "verified")
