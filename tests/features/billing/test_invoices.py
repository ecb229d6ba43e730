"""A paid invoice becomes an order, once, and never displaces the merchant's own."""

import pytest

from refunds.models import Order
from tests.features.billing.test_credit_balance import CLAIMANT
from tests.shop import body


def references(shop):
    return list(Order.of(shop.merchant).values_list("reference", flat=True))


def test_the_sync_and_a_webhook_each_bring_an_invoice_and_together_one_order(shop, subscribe):
    first = subscribe()
    shop.deliver()
    shop.work()
    assert references(shop) == [first.number]

    second = subscribe()
    shop.work(sync=True)
    shop.deliver()
    shop.work()
    assert sorted(references(shop)) == sorted([first.number, second.number])
    assert Order.of(shop.merchant).get(reference=first.number).payments.get().read_at
    shop.verify()


@pytest.mark.parametrize("by", ["id", "number", "email", "payment"])
def test_an_invoice_that_we_lack_is_fetched_when_it_is_asked_for(shop, subscribe, by):
    if by in ("number", "email"):  # these are tried only once the account has shown an invoice
        subscribe(email="c18@example.com")
        shop.work(sync=True)
    invoice = subscribe()
    if by == "email":
        found = body(shop.agent.get("orders/", email="c17@example.com"), 200)["results"]
        assert [order["reference"] for order in found] == [invoice.number]
    else:
        named = getattr(invoice, by)
        target = {"payment": named} if by == "payment" else {"order": {"reference": named}}
        claimant = {"email": "c17@example.com", "verified_by": "signed_in"}
        case = shop.request(reason="cancellation", claimant=claimant, **target)
        assert (case["verdict"], case["proposal"]["amount"]) == ("issued", "90.00")


@pytest.mark.parametrize("posted_first", [True, False])
def test_the_merchants_own_order_keeps_the_payment(shop, subscribe, posted_first):
    invoice = subscribe()
    if not posted_first:
        shop.work(sync=True)
    order = shop.sell("120.00", charge=invoice.payment, shipping={"amount": "20.00"})
    shop.work(sync=True)

    case = shop.request(order, amount="10.00")
    shop.work()
    assert (shop.state(case), shop.follow_ups()) == ("verified", [])
    assert [note.amount for note in shop.sandbox.invoice(invoice.id).credit_notes] == [1000]


def test_what_was_paid_outside_stripe_goes_back_by_hand(shop, subscribe):
    invoice = subscribe(paid_outside=4000)
    case = shop.request({"reference": invoice.id}, reason="cancellation", claimant=CLAIMANT)
    legs = sorted((leg["kind"], leg["amount"]) for leg in case["proposal"]["legs"])
    assert (case["verdict"], legs) == ("held", [("manual", "30.00"), ("refund", "60.00")])


def test_a_key_that_cannot_see_invoices_or_a_merchant_who_declines_them(shop, subscribe):
    invoice = subscribe()
    shop.connect(invoices="off")
    shop.work(sync=True)
    shop.sandbox.add_api_key(shop.sandbox.api_key, hidden=["invoices"])
    shop.connect()
    shop.work(sync=True)
    case = shop.request(payment=invoice.payment, amount="5.00")
    shop.work()
    assert (references(shop), shop.state(case), shop.follow_ups()) == ([], "verified", [])
