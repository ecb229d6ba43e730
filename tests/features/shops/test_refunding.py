"""Refunds that Shopify executes: one refund there, with its lines, and no email from Shopify."""

from datetime import timedelta

import pytest

from connectors.connector import Unsupported
from ledger.models import Break
from refunddesk.finance.pull_reports import pull_daily, pull_now
from refunddesk.finance.queries import timing_differences
from sandbox.shopify.records import PRIMARY, WAREHOUSE, Item, Tender
from tests.features.shops.conftest import MUGS
from tests.shop import POLICY, body, check
from workflows.advance.revalidate import reassess
from workflows.case_file import open_case
from workflows.models import FollowUp
from workflows.review.failed_refunds import propose_again


def refund(units, transactions=(), *, shipping=False, store_credit=0):
    return {
        "units": units,
        "shipping": shipping,
        "transactions": list(transactions),
        "store_credit": store_credit,
    }


def test_each_return_is_one_refund_and_is_restocked_by_its_condition(store):
    order = store.sell(shipping=500, shipping_tax=50)
    (line,) = order["lines"]
    for fields in ({"condition": "Unopened"}, {"condition": "broken", "reason": "defective"}):
        case = store.request(order, units=1, **fields)
        store.work()
        store.deliver()  # our own refund must not count as one made elsewhere
        store.work()
        assert (case["verdict"], store.state(case)) == ("issued", "verified")
    shown = store.shown(order)
    assert shown["refunds"] == [
        refund([[line, 1, "RETURN"]], [4400]),
        refund([[line, 1, "NO_RESTOCK"]], [4950], shipping=True),
    ]
    assert (shown["restocked"], shown["emails"]) == ({WAREHOUSE: 1}, 0)
    assert (shown["tags"], store.kinds()) == (["refunddesk-refunded"], [])
    assert store.tasks(case) == {
        "compare_amount": ("done", "Shopify also comes to 49.50 USD."),
        "update_shop": ("done", "Tagged, with 1 marked as refunded."),
    }
    store.verify()


def test_the_warehouse_outranks_the_request(store):
    store.publish(POLICY.replace("{window_days: 30}", "{wait_for: received}"))
    order = store.sell()
    case = store.request(order, units=2, condition="unopened")
    goods = [{"sku": "MUG", "quantity": 1, "condition": c} for c in ("unopened", "chipped")]
    body(store.agent.post("returns/", {"order": order["name"], "lines": goods}), 201)
    store.approve(store.case(case))
    store.work()
    assert store.shown(order)["restocked"] == {WAREHOUSE: 1}


def test_unshipped_units_go_back_into_stock_and_a_bare_amount_uses_none(store):
    order = store.sell(shipped=False, shipping=500)
    for fields in ({"units": 1}, {"amount": "10.00"}):
        store.request(order, **fields)
        store.work()
    shown = store.shown(order)
    assert shown["refunds"] == [
        refund([[*order["lines"], 1, "CANCEL"]], [4400]),
        refund([], [1000]),
    ]
    assert shown["restocked"] == {PRIMARY: 1}


def test_an_authorisation_is_voided_and_its_lines_released(store):
    order = store.sell(shipped=False, payments=[Tender(captures=[])])
    case = store.request(order)
    store.work()
    assert (store.state(case), store.sandbox.payments()[0].cancelled) == ("verified", True)
    assert store.shown(order)["refunds"] == [refund([[*order["lines"], 2, "CANCEL"]])]
    store.verify()


@pytest.mark.parametrize(
    "payments",
    [
        [Tender(amount=6000), Tender(amount=2800, gateway="gift_card")],
        [Tender(captures=[6000, 2800])],
    ],
)
def test_several_payments_mark_the_lines_once(store, payments):
    order = store.sell(payments=payments)
    case = store.request(order)
    store.work()
    refunds = store.shown(order)["refunds"]
    assert sorted(minor for each in refunds for minor in each["transactions"]) == [2800, 6000]
    assert [units[1] for each in refunds for units in each["units"]] == [2]
    assert store.state(case) == "verified"


def test_lines_that_shopify_refuses_do_not_keep_the_money_back(store):
    store.connect(location_id="999")
    order = store.sell()
    case = store.request(order, units=1, condition="new")
    store.work()
    assert store.state(case) == "failed"
    propose_again(store.row(case), by=store.finance.actor)
    store.approve(store.case(case))
    store.work()
    assert (store.state(case), store.tasks(case)["update_shop"][0]) == ("verified", "owned")
    assert store.kinds() == [FollowUp.Kind.TASK_FAILED]
    store.connect()
    store.work()
    assert store.shown(order)["refunds"] == [
        refund([], [4400]),
        refund([[*order["lines"], 1, "RETURN"]]),
    ]
    assert store.kinds() == []


def test_store_credit_is_given_once_with_its_bonus(store):
    store.publish(POLICY + "store_credit: {bonus: 10%}\n")
    order = store.sell()
    case = store.hold(order, destination="store_credit")
    store.approve(case)
    store.work(queues=["errands"])
    store.sandbox.add_fault("lost_reply")
    store.wait(rounds=2, minutes=1)
    store.deliver()
    store.work(sync=True)
    assert store.shown(order)["refunds"] == [
        refund([[*order["lines"], 2, "NO_RESTOCK"]], store_credit=9680)
    ]
    assert (store.state(case), store.kinds()) == ("verified", [])
    assert store.payment(order["payments"][0])["refunded"] == "88.00"
    store.verify()


def test_a_different_suggestion_is_a_warning_on_the_case(store):
    order = store.sell(Item(quantity=3, price=400, discount=200, tax=100))
    case = store.hold(order, units=1)
    store.work()
    page = store.reviewer.http.get(f"/refunds/{case['id']}/").content.decode()
    assert "The shop's amount differs" in page
    assert "Shopify suggests 3.66 USD for this refund. We come to 3.67 USD." in page
    store.approve(case)
    store.work()
    assert store.paid(order["payments"][0]) == [367]


def test_prices_that_include_tax_are_refunded_as_they_stand(store):
    order = store.sell(Item(quantity=2, price=1100, tax=200), currency="JPY", taxes_included=True)
    case = store.hold(order, units=1)
    store.approve(case)
    store.work()
    assert store.paid(order["payments"][0]) == [1100]
    assert store.tasks(case)["compare_amount"] == ("done", "Shopify also comes to 1,100 JPY.")


def test_a_fee_that_we_keep_is_no_difference(store):
    store.publish(POLICY.replace("{window_days: 30}", "{restocking_fee: 10%}"))
    case = store.hold(store.sell(), units=1)
    store.work()
    detail = "Shopify also comes to 44.00 USD, before the 4.00 USD that we keep."
    assert store.tasks(case) == {"compare_amount": ("done", detail)}


def test_an_open_return_holds_its_own_line_however_it_is_asked_for(store):
    order = store.sell(MUGS, Item(title="Tea"))
    store.sandbox.open_return(order["name"], {order["lines"][0]: 1})
    for asked in (
        store.request_body(payment=order["payments"][0]),
        store.request_body(order, units=1),
        store.request_body(order, amount="5.00"),
    ):
        assert body(store.agent.post("quotes/", asked), 200)["code"] == "open_return"
    assert store.request(order, units=1, line=1)["verdict"] == "issued"
    store.sandbox.end_returns(order["name"], cancel=True)
    assert store.request(order, units=1)["verdict"] == "issued"


def test_a_payment_whose_order_cannot_be_read_is_held_until_it_can(store):
    order = store.sell()
    (payment,), (line,) = order["payments"], order["lines"]
    store.sandbox.open_return(order["name"], {line: 1})
    store.work(sync=True)
    store.sandbox.set_outage(True)
    case = store.request(payment=payment)
    assert "could not be read" in check(case, "open_return")["detail"]
    store.sandbox.set_outage(False)
    store.find(reference=order["name"])
    with open_case(store.row(case)) as file:
        assert "open return or exchange for Mug" in reassess(file).deciding.detail
    store.sandbox.end_returns(order["name"], cancel=True)
    assert store.request(payment=payment, amount="5.00")["code"] != "open_return"


def test_a_known_order_that_can_no_longer_be_read_is_held(store):
    order = store.sell(*[Item(price=50)] * 101)
    store.find(reference=order["name"])
    store.sandbox.open_return(order["name"], dict.fromkeys(order["lines"], 1))
    assert "could not be read" in check(store.request(order, units=1), "open_return")["detail"]


def test_an_exchange_opened_after_approval_stops_the_refund(store):
    order = store.sell()
    case = store.request(order, units=2)
    store.sandbox.open_return(order["name"], {order["lines"][0]: 1}, exchange=True)
    store.work()  # no webhook has come
    assert (store.state(case), store.sandbox.refunds()) == ("proposed", [])
    assert "exchange for Mug" in check(store.case(case), "open_return")["detail"]
    store.sandbox.end_returns(order["name"])
    store.deliver()
    store.work()
    assert (store.state(case), store.sandbox.refunds()) == ("refused", [])


def test_what_staff_refunded_in_shopify_is_not_refunded_again(store):
    order, other = store.sell(), store.sell()
    store.sandbox.refund_in_admin(order["name"], {order["lines"][0]: 1}, amount=4400)
    assert store.request(order, units=2)["verdict"] == "refused"
    assert store.request(order, units=1)["code"] == "outside_refund"
    store.sandbox.refund_in_admin(other["name"], {}, store_credit=2000)
    detail = check(store.request(other), "shop_payments")["detail"]
    assert "20.00 USD given back as store credit" in detail


def test_units_taken_off_with_no_money_can_still_be_refunded_by_a_person(store):
    order = store.sell(shipped=False)
    store.sandbox.refund_in_admin(order["name"], {order["lines"][0]: 2})
    case = store.request(order)
    assert (case["code"], case["proposal"]["amount"]) == ("shop_payments", "88.00")
    store.approve(case)
    store.work()
    assert store.shown(order)["refunds"][1:] == [refund([], [8800])]
    assert (store.state(case), store.kinds()) == ("verified", [])


def test_the_balance_reconciles_in_the_customers_currency(store):
    cases = [store.request(store.sell(), units=1), store.hold(store.sell(currency="EUR"), units=1)]
    store.approve(cases[1])
    store.sandbox.open_dispute(store.sell()["payments"][0], 3000)
    store.deliver()
    store.work()
    unseen = store.sandbox.dashboard_refund(store.sandbox.payments()[0].id, 100)
    *_, outcome = pull_now(store.connection, by=store.finance.actor)
    breaks = [(each.kind, each.reference) for each in Break.open_on(store.connection)]
    assert (outcome.matched, breaks) == (2, [("unknown_to_us", unseen.id)])
    store.verify()


def test_a_refund_through_another_gateway_is_not_missing_from_the_balance(store):
    store.sell()
    store.clock.shift(timedelta(days=3))
    for gateway in ("gift_card", "klarna"):
        store.request(store.sell(payments=[Tender(gateway=gateway)]), units=1)
    store.work()
    store.clock.shift(timedelta(days=3))
    store.sell()
    store.clock.shift(timedelta(seconds=5))
    list(pull_now(store.connection, by=store.finance.actor))
    waiting = timing_differences(store.merchant, skip=0, limit=9)
    assert list(Break.open_on(store.connection)) == []
    assert sorted(each.detail.partition(",")[0] for *_, each in waiting) == [
        "It went back through gift_card",
        "It went back through klarna",
    ]
    store.verify()


def test_a_shop_without_shopify_payments_has_no_daily_pull_to_fail(store):
    store.sell(payments=[Tender(gateway="klarna")])
    with pytest.raises(Unsupported, match="no Shopify Payments account"):
        list(pull_now(store.connection, by=store.finance.actor))
    store.clock.shift(timedelta(days=2))
    assert pull_daily(store.connection) > timedelta(0)
