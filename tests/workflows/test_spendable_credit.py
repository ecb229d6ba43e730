"""Store credit goes to a gateway only where the customer can spend it."""

from datetime import timedelta

import pytest

from sandbox.shopify import ShopifySandbox
from sandbox.stripe import NewLine
from tests.features.shops.conftest import Store


def credited(shop, order=None, **fields):
    case = shop.request(order, destination="store_credit", **fields)
    shop.approve(case)
    shop.work()
    return shop.state(case), shop.kinds()


def test_a_stripe_customer_who_gets_no_invoices_could_not_spend_a_balance(shop):
    order = shop.sell(charge=shop.charge(customer="cus_17"))
    assert credited(shop, order) == ("submitted", ["store_credit"])
    assert shop.sandbox.writes() == []


@pytest.mark.parametrize(("subscribed", "given"), [(True, [1000]), (False, [])])
def test_a_subscriber_can_but_one_invoice_proves_nothing(shop, subscribed, given):
    period = {"start": shop.morning(), "end": shop.morning() + timedelta(days=30)}
    line = NewLine(amount=5000, **(period if subscribed else {}))
    invoice = shop.sandbox.create_invoice([line], email="c17@example.com")

    state, _ = credited(shop, payment=invoice.payment, amount="10.00")

    assert (state == "verified", shop.sandbox.credits(invoice.payment)) == (subscribed, given)


def test_a_shopify_checkout_with_legacy_accounts_takes_no_store_credit(db, clock):
    with ShopifySandbox() as sandbox:
        store = Store(sandbox, clock)
        sandbox.use_legacy_accounts()

        assert credited(store, store.sell()) == ("submitted", ["store_credit"])
        assert sandbox.writes() == []
