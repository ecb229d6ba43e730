import pytest

from policies.facts import ReceivedLine, Shipping
from tests.policies.stories import (
    Story,
    detail,
    failed,
    line,
    parts,
    policy,
    sale,
    steps,
    tax,
    units,
)

BY_GOODS = policy(
    "restocking_fee: 10%, restocking_overrides: [{tag: phones, condition: opened, fee: 30%},"
    " {tag: books, fee: 0%}, {condition: opened, fee: 20%}]"
)


def test_the_working_reads_like_a_receipt():
    order = sale(line(5000, 100, discount_minor=50_000))
    quote = Story(order, under=policy("restocking_fee: {per_unit: 3.00 USD}")).quote(units(25))
    assert quote.plan.amount_minor == 105_000
    assert [(s.label, s.amount_minor, s.rule) for s in quote.plan.breakdown] == [
        ("25 x Mug, after discounts", 112_500, "price_paid"),
        ("Restocking fee, 25 x 3.00 USD", -7500, "reasons.returned.restocking_fee"),
    ]


@pytest.mark.parametrize(
    "order",
    [
        sale(line(5000, discount_minor=1000, taxes=tax(400))),
        sale(line(5500, taxes=tax(400)), discount_minor=1100, tax_included=True),
    ],
)
def test_a_percentage_is_of_the_discounted_goods_without_tax(order):
    plan = Story(order, under=policy("restocking_fee: 15%")).quote().plan
    assert parts(plan) == {"goods": 4000, "tax": 400, "kept_fee": -600}


def test_a_percentage_is_rounded_once_for_all_lines():
    order = sale(line(4), line(4, id="2"), line(4, id="3"))
    assert Story(order, under=policy("restocking_fee: 12.5%")).amount() == 10


def test_a_flat_fee_is_charged_once_in_the_orders_currency():
    terms = policy("restocking_fee: {flat: [7.50 USD, 900 JPY]}")
    assert Story(sale(line(1000), line(1000, id="2"), currency="JPY"), under=terms).amount() == 1100


def test_a_fee_with_no_figure_in_the_currency_holds():
    terms = policy("restocking_fee: {flat: 7.50 USD}")
    quote = Story(sale(line(4250), currency="KWD"), under=terms).quote()
    assert (quote.plan.amount_minor, failed(quote)) == (4250, {"policy_currency": "hold"})


def test_fees_never_make_a_refund_negative():
    terms = policy("restocking_fee: {flat: 75.00 USD}, return_label_fee: 9.00 USD")
    quote = Story(sale(line(1000), shipping=Shipping(amount_minor=500)), under=terms).quote()
    assert (steps(quote), quote.plan.legs) == ([1000, 500, -1000, -500], ())


def test_a_kept_fee_cannot_be_claimed_later():
    story = Story(sale(line(10_000)), under=policy("restocking_fee: 15%, amount_only: {}"))
    assert story.refund(units()) == 8500
    assert failed(story.quote()) == {"within_capture": "refuse"}
    assert failed(story.quote(amount_minor=1500)) == {"within_capture": "refuse"}


@pytest.mark.parametrize(
    ("tag", "condition", "amount"),
    [
        ("phones", "opened", 700),
        ("phones", "", 900),
        ("books", "opened", 1000),
        ("", "Opened", 800),
    ],
)
def test_the_first_override_that_fits_replaces_the_fee(tag, condition, amount):
    story = Story(sale(line(1000, tags=(tag,))), under=BY_GOODS)
    assert story.amount(units(condition=condition)) == amount


def test_the_label_is_charged_only_when_goods_come_back():
    terms = policy("return_label_fee: 4.95 USD, amount_only: {}")
    story = Story(sale(line(1000, 2)), under=terms)
    assert (story.amount(units(2)), story.amount(amount_minor=600)) == (1505, 600)


def receive(*received, asked=None):
    order = sale(line(1000, 3), line(500, id="2"))
    terms = policy("wait_for: received, restocking_overrides: [{condition: opened, fee: 20%}]")
    return Story(order, under=terms, received=received).quote(asked or units(2))


@pytest.mark.parametrize(
    ("rule", "facts", "awaited"),
    [
        ("received", {}, "received"),
        ("received", {"return_shipped": True}, "received"),
        ("shipped", {}, "shipped"),
        ("shipped", {"return_shipped": True}, None),
        ("shipped", {"received": (ReceivedLine(line="1", quantity=1),)}, None),
    ],
)
def test_a_reason_can_wait_for_the_goods(rule, facts, awaited):
    story = Story(sale(line(1000)), under=policy(f"wait_for: {rule}"), **facts)
    assert story.quote().wait_for == awaited
    assert story.quote(amount_minor=100).wait_for is None


def test_a_matching_receipt_changes_nothing():
    quote = receive(ReceivedLine(line="1", quantity=2, condition="unopened"))
    assert (quote.plan.amount_minor, failed(quote), quote.wait_for) == (2000, {}, None)


@pytest.mark.parametrize(
    ("received", "amount", "words"),
    [
        (ReceivedLine(line="1", quantity=1), 1000, "2 asked for and 1 received"),
        (ReceivedLine(line="1", quantity=3), 2000, "2 asked for and 3 received"),
        (ReceivedLine(line="2", quantity=1), 0, "line 2 had 0 asked for"),
        (ReceivedLine(line="1", quantity=2, condition="opened"), 1600, "changes the fee"),
        (ReceivedLine(line="1", quantity=2, deduction_minor=300), 1700, "has a deduction"),
        (ReceivedLine(line="1", quantity=2, deduction_minor=9000), 0, "has a deduction"),
    ],
)
def test_a_receipt_that_differs_is_repriced_and_held(received, amount, words):
    quote = receive(received)
    assert (quote.plan.amount_minor, failed(quote)) == (amount, {"goods_match": "hold"})
    assert words in detail(quote, "goods_match")


def test_a_receipt_that_contradicts_the_stated_condition_holds():
    came = ReceivedLine(line="1", quantity=2, condition="stained")
    assert failed(receive(came, asked=units(2, condition="unopened"))) == {"goods_match": "hold"}
