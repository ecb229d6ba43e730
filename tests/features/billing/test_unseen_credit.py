"""Credit at Stripe that names no invoice, or whose invoice we have yet to hear of."""

from datetime import timedelta

from tests.features.billing.test_cancelling import by_hand, cancel
from tests.shop import check


def credit_by_hand(shop, invoice):
    customer = invoice.subscription.customer
    by_hand(
        shop, "POST", f"customers/{customer}/balance_transactions", amount=-2500, currency="usd"
    )


def test_credit_put_on_the_balance_by_hand_stops_the_refund(shop, subscribe):
    invoice = subscribe()
    credit_by_hand(shop, invoice)
    case = cancel(shop, invoice)
    shop.work()
    assert shop.paid(invoice.payment) == []
    assert "25.00 USD" in check(shop.case(case), "credited_elsewhere")["detail"]


def test_credit_from_before_the_invoice_stops_nothing(shop, subscribe):
    first = subscribe()
    credit_by_hand(shop, first)
    shop.clock.shift(timedelta(minutes=1))
    invoice = subscribe(renews=first.subscription.id, created=None)
    cancel(shop, invoice)
    shop.work()
    assert shop.paid(invoice.payment) == [9000]


def test_the_invoice_of_the_merchants_own_order_is_looked_for_before_sending(shop, subscribe):
    subscribe(email="c18@example.com")
    shop.work(sync=True)
    invoice = subscribe()
    by_hand(shop, "POST", "credit_notes", invoice=invoice.id, amount=2500, credit_amount=2500)
    order = shop.sell("120.00", charge=invoice.payment, shipping={"amount": "20.00"})
    case = shop.request(order, amount="25.00")
    shop.work()
    assert shop.paid(invoice.payment) == []
    assert check(shop.case(case), "credited_elsewhere")["detail"].count("25.00 USD") == 1
