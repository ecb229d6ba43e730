"""A lamp that was delivered, and its shade on back order."""

import pytest

from refunds.models import Order
from sandbox.shopify.records import Item, Tender
from tests.shop import POLICY

LAMP, SHADE = Item(title="Lamp", price=6000), Item(title="Shade", price=2000)
REASONS = """{order_status: [delivered]}
  cancelled_order: {order_status: [pending, cancelled]}"""


@pytest.fixture
def sell(store):
    store.publish(POLICY.replace("{window_days: 30}", REASONS))

    def sell(**options):
        order = store.sell(LAMP, SHADE, shipped=False, **options)
        store.sandbox.fulfil_order(order["name"], {order["lines"][0]: 1})
        return order

    return sell


def test_the_shade_is_cancelled_and_the_lamp_returned_without_a_person(store, sell):
    order = sell()
    (found,) = store.find(reference=order["name"])
    assert [line["status"] for line in found["lines"]] == ["delivered", "pending"]
    for line, reason in ((1, "cancelled_order"), (0, "changed_mind")):
        case = store.request(order, units=1, line=line, reason=reason)
        store.work()
        assert (case["verdict"], store.state(case)) == ("issued", "verified")
    assert [refund["transactions"] for refund in store.shown(order)["refunds"]] == [[2000], [6000]]
    store.verify()


def test_neither_passes_for_the_others_reason(store, sell):
    order = sell()
    for line, reason in ((0, "cancelled_order"), (1, "changed_mind")):
        assert store.request(order, units=1, line=line, reason=reason)["code"] == "order_status"


def test_a_cancellation_is_not_paid_once_the_shade_has_been_sent(store, sell):
    order = sell()
    case = store.request(order, units=1, line=1, reason="cancelled_order")
    store.sandbox.fulfil_order(order["name"], delivered=False)
    store.work()
    assert (store.state(case), store.shown(order)["refunds"]) == ("proposed", [])


def test_a_shop_that_captures_as_it_ships_refunds_the_lamp_in_full(store, sell):
    order = sell(payments=[Tender(captures=[6000])])
    assert store.request(order, units=1)["proposal"]["amount"] == "60.00"
    assert store.request(order, units=1, line=1, reason="cancelled_order")["verdict"] == "refused"


def test_a_case_approved_before_lines_had_a_status_is_still_paid(store, sell):
    order = sell()
    case = store.request(order, units=1, reason="defective")
    row = Order.of(store.merchant).get()
    for line in row.contents["lines"]:
        del line["status"]
    row.save()
    store.work()
    assert (store.state(case), store.row(case).proposal.version) == ("verified", 1)
    assert Order.of(store.merchant).get().rewritten == []
