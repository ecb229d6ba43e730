"""The queue and the search."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from refunddesk.operations import kill_switch
from refunddesk.web.common import paging
from tests.model_factories import CaseFactory
from tests.shop import POLICY, Shop, charge_of
from tests.web.desk import troubles
from tests.web.desk.visitor import Visitor


def queries_for(visitor, path, **query):
    with CaptureQueriesContext(connection) as queries:
        assert visitor.open(path, **query).status == 200
    return len(queries)


def amounts(page):
    return [label for label, href in page.links if href.startswith("/refunds/")]


def test_each_case_is_under_one_tab(shop, reviewer):
    shop.publish(POLICY.replace("{window_days: 30}", "{wait_for: received}"))
    shop.request(shop.sell(), amount="11.00")
    shop.work()
    shop.request(shop.sell(), amount="12.00")
    shop.hold(shop.sell(), amount="13.00")
    shop.request(shop.sell(), units=1)

    held = reviewer.open("/")

    assert (
        "for me 1 All held 1 Waiting for goods or answers 1 On its way 1 Follow-ups 0" in held.text
    )
    assert "13.00 USD c17@example.com" in held.text
    assert "helper works at depth 2, so a person decides. You <1 min in 47 h" in held.text
    assert "once the goods are back" in held.follow("Waiting for goods").text
    assert not held.follow("Waiting for goods").follow("50.00 USD").offers("Approve")
    assert "12.00 USD" in held.follow("On its way").text
    assert "11.00 USD" in held.follow("Done").text
    assert "Nothing needs following up" in held.follow("Follow-ups").text


def test_held_cases_are_paged_oldest_first(shop, reviewer, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    for cents in (100, 200, 300):
        CaseFactory(merchant=shop.merchant, amount_minor=cents, owner=shop.reviewer.actor)

    assert amounts(reviewer.open("/")) == ["1.00 USD", "2.00 USD"]
    assert amounts(reviewer.open("/").follow("Next")) == ["3.00 USD"]
    assert amounts(reviewer.open("/", page="9" * 30)) == []
    assert amounts(reviewer.open("/", page="\x00", tab="\x00")) == ["1.00 USD", "2.00 USD"]


def test_filters_narrow_the_queue_and_one_that_cannot_be_read_shows_nothing(shop, reviewer):
    shop.hold(shop.sell(), amount="9.00")
    shop.hold(shop.sell(), units=1)
    shop.request(shop.sell(), claimant={})
    shop.hold(shop.sell(currency="EUR"))

    def listed(**query):
        return amounts(reviewer.open("/", tab="held", **query))

    assert listed(sort="largest") == ["100.00 EUR", "100.00 USD", "50.00 USD", "9.00 USD"]
    assert listed(reason="goodwill") == ["9.00 USD"]
    assert listed(by=shop.agent.actor.pk) == ["100.00 USD"]
    assert listed(least="10", most="99.99") == ["50.00 USD"]
    assert listed(least="1 eur") == ["100.00 EUR"]
    assert listed(owner=shop.finance.actor.pk) == []
    unread = reviewer.open("/", tab="held", least="1,5")
    assert (amounts(unread), "At least: Write digits" in unread.text) == ([], True)


def test_the_number_of_queries_does_not_grow_with_the_rows(shop, reviewer):
    def add_rows():
        shop.hold(shop.sell())
        shop.hold(payment=shop.charge())
        troubles.declined(shop)
        troubles.refunded_outside(shop)

    def counts():
        tabs = [
            queries_for(reviewer, "/", tab=tab) for tab in ("mine", "held", "follow-ups", "done")
        ]
        return [*tabs, queries_for(reviewer, "/search/", q="c17@example.com")]

    add_rows()
    few = counts()
    add_rows()
    add_rows()
    assert counts() == few


def test_the_review_screens_queries_do_not_grow_with_the_orders_past(shop, reviewer):
    order = shop.sell()

    def count_after_more_history():
        shop.request(order, amount="1.00")
        shop.work()
        shop.sandbox.dashboard_refund(charge_of(order), 100)
        shop.deliver()
        shop.work()
        shop.hold(order, amount="2.00")
        return queries_for(reviewer, f"/refunds/{shop.hold(order, amount='3.00')['id']}/")

    assert len({count_after_more_history() for _ in range(3)}) == 1


def test_a_banner_shows_while_sending_is_halted(shop, reviewer):
    kill_switch.halt(by=shop.operator)
    assert "Sending is halted" in reviewer.open("/").text
    kill_switch.resume(by=shop.operator)
    assert "Sending is halted" not in reviewer.open("/").text


def test_one_box_finds_a_case_by_any_of_its_ids(shop, reviewer):
    order = shop.sell()
    case = shop.request(order)
    shop.work()
    gateway = shop.sandbox.payment(charge_of(order))
    unrelated = shop.hold(
        shop.sell(charge=shop.charge(email="x@example.com"), customer={"id": "x"}), claimant={}
    )
    outsider = Visitor(Shop(shop.sandbox, shop.clock, slug="other").reviewer)

    for text in (
        *(" C17@Example.com ", "c_17", order["reference"], f"#{order['reference']}", case["id"]),
        *(gateway.id, gateway.intent, gateway.refunds[0].id),
    ):
        found = reviewer.open("/search/", q=text).html
        assert case["id"] + "/" in found, text
        assert unrelated["id"] not in found, text
        assert case["id"] + "/" not in outsider.open("/search/", q=text).html, text


def test_an_unseen_payment_id_is_fetched_from_the_gateway(shop, reviewer):
    charge = shop.charge("64.00")
    assert "64.00 USD" in reviewer.open("/search/", q=charge).text
    assert "Nothing was found" in reviewer.open("/search/", q="ch_unknown").text
    shop.sandbox.set_outage(True)
    assert "Nothing was found" in reviewer.open("/search/", q=shop.charge()).text


def test_a_search_for_what_cannot_be_stored_is_refused(reviewer):
    for text in ("a\x00", "a" * 300):
        assert reviewer.open("/search/", q=text).status == 400
