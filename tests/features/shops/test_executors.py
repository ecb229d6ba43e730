"""A payment has one executor. Where that is not Shopify, Shopify gets no transaction."""

import pytest

from sandbox.paypal import PayPalSandbox
from sandbox.shopify.records import WAREHOUSE, Tender
from tests.features.shops.conftest import EMAIL
from tests.shop import body, check


@pytest.fixture
def stripe(store, sandbox):
    store.also_connect(sandbox)
    store.connect(executors="manual=stripe")
    return sandbox


def recorded(code=None):
    return [Tender(gateway="manual", manual=True, code=code)]


def test_the_other_gateway_pays_and_shopify_gets_lines_stock_and_a_tag(store, stripe):
    order = store.sell(payments=recorded(stripe.create_payment(8800).id))
    case = store.request(order, units=1, condition="unopened")
    store.work(queues=["sending", "following"])
    for fault in ("error_before", "lost_reply"):  # the first strikes the tag
        store.sandbox.add_fault(fault, None if fault == "error_before" else order["payments"][0])
    store.wait(rounds=4, minutes=5)
    shown = store.shown(order)
    assert [refund.amount for refund in stripe.refunds()] == [4400]
    assert [(r["units"], r["transactions"]) for r in shown["refunds"]] == [
        ([[*order["lines"], 1, "RETURN"]], [])
    ]
    assert (shown["restocked"], shown["emails"]) == ({WAREHOUSE: 1}, 0)
    assert shown["tags"] == ["refunddesk-refunded", "refunddesk-repaid-elsewhere"]
    assert (store.tasks(case)["update_shop"][0], store.kinds()) == ("done", [])
    assert store.request(order, units=1)["verdict"] == "issued"
    store.verify()


def test_shopify_being_down_does_not_delay_the_other_gateway(store, stripe):
    case = store.request(store.sell(payments=recorded(stripe.create_payment(8800).id)))
    store.sandbox.set_outage(True)
    store.work()
    assert (store.state(case), store.tasks(case)["update_shop"][0]) == ("verified", "pending")


def test_a_return_opened_after_approval_stops_the_other_gateway_without_a_webhook(store, stripe):
    order = store.sell(payments=recorded(stripe.create_payment(8800).id))
    case = store.request(order)
    store.sandbox.open_return(order["name"], {order["lines"][0]: 1})
    store.work()
    assert (case["verdict"], store.state(case), stripe.refunds()) == ("issued", "proposed", [])


def test_units_that_shopify_refunded_meanwhile_get_an_owner(store, stripe):
    order = store.sell(payments=recorded(stripe.create_payment(8800).id))
    case = store.request(order)
    store.work(queues=["sending"])
    store.sandbox.refund_in_admin(order["name"], {order["lines"][0]: 1}, amount=4400)
    store.work()
    assert "already refunded 1 of the 2 units" in store.tasks(case)["update_shop"][1]
    assert store.kinds() == ["errand_failed"]


def test_a_payment_is_never_matched_by_its_amount_or_its_customer(store, stripe):
    charge = stripe.create_payment(8800, email="c17@example.com").id
    order = store.sell(payments=recorded())
    store.work(sync=True)
    quote = body(store.agent.post("quotes/", store.request_body(order)), 200)
    assert "refunddesk.payment" in check(quote, "shop_payments")["detail"]
    assert [leg["payment"] for leg in quote["proposal"]["legs"]] == [
        f"shopify-{order['payments'][0]}"
    ]
    store.sandbox.set_payment_metafield(order["name"], charge)
    case = store.request(order)
    assert (case["verdict"], case["proposal"]["legs"][0]["payment"]) == ("issued", charge)


def test_an_id_that_the_other_gateway_contradicts_holds_the_case(store, stripe):
    for code, held_by in (
        ("ch_0", "payment_confirmed"),
        (stripe.create_payment(9900).id, "order_total"),
    ):
        case = store.request(store.sell(payments=recorded(code)), units=1)
        assert (case["verdict"], case["code"]) == ("held", held_by)


def test_a_gateway_that_two_connections_could_refund_needs_a_setting(store):
    with PayPalSandbox() as paypal:
        store.also_connect(paypal)
        capture = paypal.create_payment(8800).id
        order = store.sell(payments=[Tender(gateway="paypal", code=capture)])
        answers = []
        for executors in ("", "paypal=shopify", "paypal=paypal"):
            store.connect(executors=executors)
            quote = body(store.agent.post("quotes/", store.request_body(order)), 200)
            answers.append((quote["code"], quote["proposal"]["legs"][0]["payment"]))
        (own,) = order["payments"]
        assert answers == [
            ("shop_payments", own),
            ("within_bounds", own),
            ("within_bounds", capture),
        ]
        # Shopify's record of it was mirrored under the earlier setting, and pays nothing now.
        store.request(payment=own, connection="shopify")
        store.work()
        assert store.sandbox.refunds() == []


def test_money_that_shopify_refunds_is_not_refunded_at_its_gateway_too(store):
    with PayPalSandbox() as paypal:
        store.also_connect(paypal)
        ours, other = (paypal.create_payment(8800, email=EMAIL).id for _ in range(2))

        def held_by(executors):
            store.connect(executors=executors)
            asked = (store.request_body(payment=p, connection="paypal") for p in (ours, other))
            quotes = (body(store.agent.post("quotes/", request), 200) for request in asked)
            return [q["verdict"] if q["code"] == "one_executor" else None for q in quotes]

        assert held_by("") == [None, None]
        assert held_by("paypal=shopify") == ["held", "held"]  # before Shopify shows the order
        store.sell(payments=[Tender(gateway="paypal", code=ours)])
        store.work(sync=True)
        assert held_by("paypal=shopify") == ["refused", "held"]
        assert held_by("") == ["held", "held"]
        assert held_by("paypal=paypal") == [None, None]


def test_a_setting_that_names_no_connection_is_the_reason_given(store):
    store.connect(executors="manual=strype")
    request = store.request_body(store.sell(payments=recorded("ch_1")))
    assert b"no connection called" in store.agent.post("quotes/", request).content


def test_money_taken_by_hand_goes_back_by_hand_less_what_already_did(store):
    order = store.sell(payments=[Tender(gateway="Bank Deposit", manual=True)])
    store.sandbox.refund_in_admin(order["name"], {}, amount=3000)
    assert store.find(reference=order["name"])[0]["refundable"] == "58.00"
    case = store.request(order, units=1)
    assert "30.00 USD already repaid" in check(case, "shop_payments")["detail"]
    store.approve(case)
    store.work()
    assert (store.kinds(), store.sandbox.writes()) == (["manual_payout"], [])
