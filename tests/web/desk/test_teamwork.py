"""Rotation, claims, cover, reminders and bulk approval."""

import re
from datetime import timedelta

from django.core import mail
from django.utils import timezone

from approvals.people import add_person
from core.unit_of_work import begin
from tests.shop import PASSWORD, POLICY, body, charge_of
from tests.web.desk.test_review import TWO_PEOPLE
from tests.web.desk.visitor import Visitor
from workflows.propose.assignment import authority_changed


def owner(shop, case):
    return shop.case(case)["owner"].partition("@")[0]


def mailed():
    sent, mail.outbox[:] = mail.outbox[:], []
    return sorted((m.to[0].partition("@")[0], m.subject.partition(": ")[2]) for m in sent)


def cover(visitor, away, delegate, *, starts_in=0):
    first = timezone.now().date() + timedelta(days=starts_in)
    days = {"first_day": first, "last_day": first + timedelta(days=1)}
    page = visitor.open("/cover/")
    return page.press("Arrange", away=away.actor.pk, delegate=delegate.actor.pk, **days)


def test_cases_rotate_among_those_who_can_approve_them(shop):
    junior = shop.add_person("reviewer", name="junior", limits=["20.00 USD"])
    small = [shop.hold(shop.sell(), amount="5.00") for _ in range(4)]
    assert [owner(shop, case) for case in small] == ["reviewer", "junior"] * 2
    assert [owner(shop, shop.hold(shop.sell())) for _ in range(2)] == ["reviewer"] * 2
    assert owner(shop, shop.request(shop.sell(), by=shop.reviewer)) == "admin"

    add_person(junior.actor.name, password=PASSWORD, roles=["support"], by=shop.operator)
    with begin(shop.merchant) as uow:
        authority_changed(uow, junior.actor)
    shop.work()
    assert {owner(shop, case) for case in small} == {"reviewer"}
    shop.verify()


def test_a_claim_keeps_a_colleague_off_until_they_know_of_it(shop, reviewer):
    other = Visitor(shop.add_person("reviewer", name="other"))
    first, second = shop.hold(shop.sell()), shop.hold(shop.sell(), units=1)
    unaware = reviewer.review(first)
    assert other.forge(f"/refunds/{first['id']}/claim/").status == 204
    reviewer.forge(f"/refunds/{first['id']}/claim/")

    aware = unaware.press("Approve")
    assert "other@default.example.com is working on this case" in aware.text
    assert (shop.state(first), "Has it open" in reviewer.open("/").text) == ("proposed", True)
    assert reviewer.open("/next/").path == f"/refunds/{second['id']}/"

    aware.press("Take it over")
    assert "reviewer@default.example.com is working" in other.review(first).text
    shop.clock.shift(timedelta(minutes=2))
    assert "is working" not in other.review(first).text


def test_a_stand_in_has_the_absent_persons_authority_and_the_two_count_as_one(shop, finance):
    shop.publish(POLICY.replace("48h", "9d") + TWO_PEOPLE)
    other = shop.add_person("reviewer", name="other")
    case = shop.hold(shop.sell())
    shop.approve(case, by=other)
    assert cover(Visitor(other), shop.finance, other).status == 400  # not theirs to lend
    cover(finance, shop.finance, shop.reviewer, starts_in=1)
    assert (body(shop.reviewer.decide(case), 403)["code"], owner(shop, case)) == (
        "role_required",
        "finance",
    )

    shop.wait(days=1)
    assert owner(shop, case) == "reviewer"
    page = Visitor(shop.reviewer).review(case).press("Approve")
    assert "Approved it, standing in for finance@default.example.com." in page.text
    assert shop.state(case) == "approved"

    twice = shop.hold(shop.sell())
    shop.approve(twice)
    for person in (shop.reviewer, shop.finance):
        assert body(person.decide(twice), 409)["code"] == "already_decided"
    theirs = shop.request(shop.sell(), units=1, by=shop.finance)
    assert body(shop.reviewer.decide(theirs), 403)["code"] == "self_approval"

    finance.open("/cover/").press("End it now")
    shop.work()
    assert (shop.state(case), shop.approve(theirs)["state"]) == ("verified", "approved")
    assert body(shop.finance.decide(twice), 409)["code"] == "already_decided"
    shop.verify()


def test_the_owner_is_told_then_reminded_then_the_case_is_escalated(shop):
    shop.add_person("reviewer", name="other")
    shop.add_person("admin")
    case = shop.hold(shop.sell(), customer_statement="Visit evil.example")
    shop.work()
    assert "evil" not in mail.outbox[0].body
    assert mailed() == [("reviewer", "100.00 USD needs your decision")]

    shop.wait(hours=23)
    assert mailed() == []
    shop.wait(hours=2, rounds=2)
    assert mailed() == [("reviewer", "100.00 USD will expire unless you decide")]
    shop.wait(hours=10)
    shop.wait(hours=1)
    assert mailed() == [
        ("admin", "About to expire undecided"),
        ("other", "100.00 USD will expire unless you decide"),
    ]
    assert (owner(shop, case), shop.kinds()) == ("other", ["undecided"])
    shop.wait(hours=11)
    assert (shop.state(case), shop.kinds()) == ("expired", ["expired"])


def test_a_scanner_that_opens_every_link_decides_nothing(shop, reviewer):
    case = shop.hold(
        shop.sell(
            "400.00", lines=[{"id": "1", "title": "Desk", "quantity": 1, "unit_price": "400"}]
        )
    )
    shop.work()
    (link,) = re.findall(r"http://[^/]+(/\S*)", mail.outbox[0].body)
    before = shop.case(case)

    assert Visitor().open(link).path == "/accounts/login/"
    for _, href in reviewer.open(link).links:
        if href.startswith("/"):
            reviewer.http.get(href, follow=True)

    assert shop.case(case) == before
    assert reviewer.open(link).offers("Approve full refund of 400.00 USD")
    reviewer.open("/cover/").visitor.forge("/cover/mail/")
    mailed()
    shop.hold(shop.sell())
    shop.work()
    assert mailed() == []


def test_bulk_approval_totals_by_currency_and_drops_what_is_stale(shop, reviewer):
    orders = [shop.sell(), shop.sell(), shop.sell(currency="EUR"), shop.sell()]
    cases = [shop.hold(order) for order in orders]
    cases.append(shop.request(shop.sell(), by=shop.reviewer, claimant={}))
    ticked = [f"{case['id']}:{case['proposal']['digest']}" for case in cases]

    preview = reviewer.open("/", tab="held").press("Review the ticked", case=ticked)
    assert "Approve 4 cases for 100.00 EUR and 300.00 USD" in preview.text
    assert "You cannot approve your own request." in preview.text
    shop.sandbox.dashboard_refund(charge_of(orders[0]), 3000)
    shop.deliver()
    shop.work()
    result = preview.press("Approve 4 cases", case=ticked[:4])
    shop.work()

    assert "You approved 3 cases for 100.00 EUR and 200.00 USD" in result.text
    assert "30.00 USD was refunded outside Refunddesk" in result.text
    assert [shop.paid(order) for order in orders] == [[3000], [10000], [10000], [10000]]
    assert "Choose from 1 to 50 cases" in reviewer.forge("/bulk/").text
