"""Amounts from the request to the gateway and the journal."""

import pytest

from core.errors import Forbidden
from tests.factories import LineFactory
from tests.shop import POLICY, body
from workflows.submit import without_gateway


def pay(shop, order, **fields):
    case = shop.hold(order, **fields)
    shop.approve(case)
    shop.work()
    if fields.get("destination") == "store_credit":
        shop.grant(case)
    assert shop.state(case) == "verified"
    return case["proposal"]


def test_included_tax_with_a_coupon_never_exceeds_what_was_paid(shop):
    line = LineFactory(quantity=6, unit_price="12.90", discount="19.35", tax="9.68")
    order = shop.sell("58.05", currency="GBP", tax_included=True, lines=[line])
    pay(shop, order, units=6)
    assert shop.paid(order) == [5805]
    assert shop.journal() == [("returns", 4837), ("tax", 968), ("gateway_unsettled", -5805)]


def test_a_quote_a_request_and_the_review_screen_give_the_same_cent(shop):
    line = LineFactory(quantity=1, unit_price="14.97", tax="2.50")
    order = shop.sell("14.97", currency="GBP", tax_included=True, lines=[line])
    quote = body(shop.agent.post("quotes/", shop.request_body(order, units=1)), 200)
    case = shop.hold(order, units=1)
    assert quote["proposal"]["amount"] == case["proposal"]["amount"] == "14.97"
    assert b"14.97 GBP" in shop.reviewer.http.get(f"/refunds/{case['id']}/").content


def test_returns_one_at_a_time_strand_no_cent(shop):
    order = shop.sell("20.00", lines=[LineFactory(quantity=3, unit_price="7.00", discount="1.00")])
    for _ in range(3):
        pay(shop, order, units=1)
    assert shop.paid(order) == [667, 666, 667]
    assert shop.request(order, units=1)["verdict"] == "refused"


def test_a_line_bears_its_share_of_the_orders_discount(shop):
    lines = [LineFactory(id=n, quantity=1, unit_price=p) for n, p in (("0", "70"), ("1", "30"))]
    assert (
        pay(shop, shop.sell("90.00", discount="10.00", lines=lines), units=1)["amount"] == "27.00"
    )


def test_goodwill_carries_its_share_of_the_tax(shop):
    taxes = [{"rate": "19%", "amount": "19.00", "country": "DE"}]
    line = LineFactory(quantity=1, unit_price="119.00", taxes=taxes)
    order = shop.sell("119.00", currency="EUR", tax_included=True, lines=[line])
    pay(shop, order, amount="11.90", currency="EUR")
    assert shop.journal() == [("goodwill", 1000), ("tax", 190), ("gateway_unsettled", -1190)]


def test_a_kept_fee_is_shown_booked_and_not_refundable_later(shop):
    shop.publish(POLICY.replace("{window_days: 30}", '{restocking_fee: {per_unit: "3.00 USD"}}'))
    order = shop.sell("4500.00", lines=[LineFactory(quantity=100, discount="500.00")])
    proposal = pay(shop, order, units=25)
    assert proposal["amount"] == "1050.00"
    assert proposal["working"][-1]["amount"] == "-75.00"
    assert ("kept_fees", -7500) in shop.journal()
    assert pay(shop, order, reason="defective")["amount"] == "3375.00"


def test_a_store_credit_bonus_is_a_liability_and_takes_nothing_from_the_payment(shop):
    shop.publish(POLICY + "store_credit: {bonus: 10%}")
    order = shop.sell()
    pay(shop, order, units=1, destination="store_credit")
    assert shop.journal() == [
        ("returns", 5000),
        ("store_credit_bonus", 500),
        ("store_credit", -5500),
    ]
    assert shop.payment(order)["refundable"] == "50.00"


def test_a_gift_cards_share_is_its_own_leg_which_two_people_pay(shop):
    card = shop.charge("50.00")
    stated = [
        {"connection": "stripe", "reference": card, "amount": "50.00"},
        {"connection": "manual", "reference": "gift-1", "amount": "30.00"},
    ]
    case = shop.request(shop.sell(payments=stated, lines=[LineFactory(unit_price="40.00")]))
    legs = {(leg["payment"], leg["amount"], leg["kind"]) for leg in case["proposal"]["legs"]}
    assert legs == {(card, "50.00", "refund"), ("gift-1", "30.00", "manual")}
    shop.approve(case)
    shop.work()
    assert (shop.state(case), shop.paid(card), shop.kinds()) == (
        "submitted",
        [5000],
        ["manual_payout"],
    )

    row = shop.row(case)
    leg = row.legs.get(kind="manual").pk
    without_gateway.record_payout(row, leg, reference="top-up 7", by=shop.finance.actor)
    with pytest.raises(Forbidden):
        without_gateway.confirm_payout(row, leg, reference="top-up 7", by=shop.finance.actor)
    without_gateway.confirm_payout(
        row, leg, reference="top-up 7", by=shop.add_person("admin").actor
    )

    assert (shop.state(case), shop.follow_ups()) == ("verified", [])
    assert shop.payment("gift-1")["refunded"] == "30.00"


@pytest.mark.parametrize(
    ("currency", "amount", "at_stripe", "minor"),
    [("ISK", "7000", 700000, 7000), ("JPY", "300", 300, 300), ("KWD", "4.250", 4250, 4250)],
)
def test_each_currency_has_its_own_decimals_and_the_gateway_its_own_scale(
    shop, currency, amount, at_stripe, minor
):
    charge = shop.sandbox.create_payment(
        at_stripe * 2, currency.lower(), email="c17@example.com"
    ).id
    proposal = pay(shop, None, payment=charge, amount=amount, currency=currency)
    assert (proposal["amount"], shop.paid(charge)) == (amount, [at_stripe])
    assert shop.journal()[-1] == ("gateway_unsettled", -minor)


def test_an_amount_finer_than_the_gateways_scale_is_never_rounded(shop):
    charge = shop.sandbox.create_payment(9000, "kwd", email="c17@example.com").id
    case = shop.request(payment=charge, amount="4.255", currency="KWD")
    assert (case["verdict"], case["code"]) == ("refused", "gateway_scale")


@pytest.mark.parametrize(("fee", "amount"), [("0%", "30.00"), ("100%", "0.00")])
def test_a_prorated_subscription_leaves_its_cancellation_to_an_owner(shop, fee, amount):
    terms = f"prorate: daily, early_termination_fee: {fee}, cancel_subscription: true"
    rule = f"  cancellation: {{{terms}}}\n  goodwill:"
    shop.publish(POLICY.replace("  goodwill:", rule))
    today = shop.morning().replace(hour=0)
    start, end = (today.fromordinal(today.toordinal() + n).date() for n in (-10, 30))
    period = {"start": f"{start}T00:00:00Z", "end": f"{end}T00:00:00Z"}
    order = shop.sell("40.00", lines=[LineFactory(quantity=1, unit_price="40.00", period=period)])
    proposal = pay(shop, order, reason="cancellation", cancel_at=today.isoformat())
    assert (proposal["amount"], shop.kinds()) == (amount, ["cancel_subscription"])
