"""A dispute that was prevented by repaying the customer took money, as a lost one does."""

import pytest

from connectors.gateway import RefundFacts, RefundStatus
from connectors.stripe.facts import dispute_facts
from connectors.stripe.objects import Dispute
from sandbox.shopify import ShopifySandbox
from tests.features.shops.conftest import Store
from tests.shop import charge_of


def learn(shop):
    shop.deliver()
    shop.work()


def card(case_type):
    return {"payment_method_details": {"card": {"case_type": case_type}}}


def moved(*amounts):
    return {"balance_transactions": [{"amount": amount} for amount in amounts]}


@pytest.mark.parametrize(
    ("shown", "refunded", "status"),
    [
        (card("resolution"), False, "lost"),
        (card("resolution"), True, "closed"),
        (card("resolution") | moved(-2000), True, "lost"),
        (card("block") | {"is_charge_refundable": False}, False, "closed"),
        (moved(-2000), False, "lost"),
        (moved(-2000, 2000), False, "closed"),
        ({"is_charge_refundable": False}, False, "lost"),
        ({"is_charge_refundable": False}, True, "closed"),
        ({}, False, "closed"),
    ],
)
def test_what_stripe_shows_of_its_money(shown, refunded, status):
    usual = {"id": "du_1", "amount": 2000, "currency": "usd", "created": 9, "status": "prevented"}
    dispute = Dispute.model_validate(usual | shown)
    refund = RefundFacts(
        reference="re_1",
        payment="ch_1",
        amount_minor=2000,
        currency="USD",
        status=RefundStatus.SUCCEEDED,
        created_at=dispute_facts(dispute, payment="ch_1").created_at,
        **dict.fromkeys(("detail", "marker", "trace_number"), ""),
    )

    assert dispute_facts(dispute, payment="ch_1", refunds=[refund] * refunded).status == status


def test_at_stripe_it_is_booked_and_holds_the_items(shop):
    order = shop.sell()
    shop.sandbox.resolve_dispute(shop.sandbox.open_dispute(charge_of(order), 5000, inquiry=True))
    learn(shop)

    assert shop.payment(order)["refundable"] == "50.00"
    assert shop.journal() == [("disputes", 5000), ("disputes_unsettled", -5000)]
    assert "was repaid to prevent a chargeback" in shop.follow_ups()[0]["detail"]
    assert shop.request(order, units=1)["code"] == "outside_refund"
    shop.verify()


def test_at_shopify_too(db, clock):
    with ShopifySandbox() as sandbox:
        store = Store(sandbox, clock)
        order = store.sell()
        sandbox.resolve_dispute(sandbox.open_dispute(order["payments"][0], 4400))

        case = store.request(order, units=1)

        assert case["code"] == "outside_refund"
        assert store.journal() == [("disputes", 4400), ("disputes_unsettled", -4400)]
