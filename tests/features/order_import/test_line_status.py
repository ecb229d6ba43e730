"""Every source of orders can give a line a status of its own."""

import pytest
import yaml

from connectors.declared.declaration import Order as DeclaredOrder
from connectors.declared.orders import OrderReader
from refunddesk.admin.merchants import add_merchant
from tests.factories import LineFactory, OrderFactory
from tests.features.order_import.test_shopify import export
from tests.shop import body

TABLE = """reference,placed_at,currency,status,quantity,unit_price,line_status
1001,2026-07-01,USD,shipped,1,60.00,Delivered
1001,2026-07-01,USD,shipped,1,20.00,{}
1001,2026-07-01,USD,shipped,1,5.00,
"""


@pytest.fixture
def merchant(db):
    return add_merchant("default")


def statuses(order):
    return [order.sale.status_of(line) for line in order.sale.lines]


def test_a_table_gives_it_in_the_merchants_words(merchant, run, stored):
    assert run(TABLE.format("Back order")).faults == [(3, "line_status", "invalid")]
    run(TABLE.format("Back order"), mapping="values: {line_status: {Back order: pending}}")
    assert statuses(stored("1001")) == ["delivered", "pending", "shipped"]


def test_shopifys_export_gives_it_for_a_partly_fulfilled_order(merchant, run, stored):
    column = "Lineitem fulfillment status"
    run(export({"Fulfillment Status": "partial", column: "fulfilled"}, {column: "pending"}))
    assert statuses(stored("#1001")) == ["shipped", "pending"]


def test_an_order_stored_before_lines_had_one_is_unchanged_by_its_file(merchant, run, stored):
    run(export())
    order = stored("#1001")
    for line in order.contents["lines"]:
        del line["status"]
    order.save()
    assert run(export()).orders == {"unchanged": 1}


def test_a_declaration_gives_it():
    declared = DeclaredOrder.model_validate(
        yaml.safe_load("""
        {reference: id, currency: {default: USD}, status: state, placed_at: at, customer: {id: id},
         payments: {each: paid, reference: id, amount: sum},
         lines: {each: rows, id: id, quantity: id, unit_price: id,
                 status: {path: state, map: {LATE: pending}}}}""")
    )
    rows = [{"id": "1", "state": "LATE"}, {"id": "2"}]
    reply = {"id": "7", "state": "shipped", "at": "2026-07-01T10:00:00Z", "rows": rows}
    lines = OrderReader(declared, reply, timezone=None).document()["lines"]
    assert [line.get("status") for line in lines] == ["pending", None]


def test_moving_a_line_back_after_a_case_is_a_rewrite(shop):
    order = shop.sell()
    shop.hold(order, units=1)

    def repost(status):
        lines = [order["lines"][0] | {"status": status}]
        body(shop.agent.post("orders/", order | {"lines": lines}), 200)
        return shop.request(order, units=1)["code"]

    assert repost(order["status"]) == "within_bounds"
    assert repost("pending") == "order_rewritten"


def test_an_unknown_status_is_refused(shop):
    order = OrderFactory(lines=[LineFactory(status="lost")], payments=[])
    assert body(shop.agent.post("orders/", order), 400)["field"] == "lines[0].status"
