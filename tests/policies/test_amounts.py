from dataclasses import replace

import pytest

from policies.facts import Shipping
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
    tender,
    units,
)

POSTAGE = Shipping(amount_minor=500, taxes=tax(50))


def test_included_tax_and_a_coupon_never_refund_more_than_was_paid():
    goods = line(1290, 6, taxes=tax(968))
    plan = Story(sale(goods, currency="GBP", tax_included=True, discount_minor=1935)).quote().plan
    assert (plan.amount_minor, plan.currency, plan.full) == (5805, "GBP", True)
    assert parts(plan) == {"goods": 4837, "tax": 968}


def test_net_and_included_tax_sum_to_the_price_however_it_is_asked_for():
    story = Story(sale(line(1497, taxes=tax(250)), currency="GBP", tax_included=True))
    assert story.quote().plan == story.quote(units()).plan
    assert parts(story.quote().plan) == {"goods": 1247, "tax": 250}


def test_returns_one_at_a_time_strand_no_cent():
    story = Story(sale(line(700, 3, discount_minor=100)))
    assert [story.refund(units()) for _ in range(3)] == [667, 666, 667]
    fourth = story.quote(units())
    assert fourth.plan is None
    assert next(iter(failed(fourth).items())) == ("units_available", "refuse")


def test_a_line_still_sums_to_its_cost_after_a_withdrawal():
    story = Story(sale(line(700, 3, discount_minor=100)))
    story.refund(units())
    kept = story.refund(units())
    del story.plans[0]
    assert kept + story.refund(units()) + story.refund(units()) == 2000


def test_a_withdrawn_concession_can_be_claimed_after_every_unit_came_back():
    story = Story(sale(line(10_000)))
    story.refund(amount_minor=1000)
    assert story.refund(units()) == 9000
    del story.plans[0]
    assert story.refund() == 1000


def test_a_line_bears_its_share_of_the_order_discount():
    story = Story(sale(line(7000), line(3000, id="2"), discount_minor=1000))
    assert story.amount(units(of="2")) == 2700


def test_tax_on_a_discount_is_not_taken_off_twice():
    quote = Story(sale(line(5000, 2, discount_minor=2000, taxes=tax(800)))).quote(units())
    assert steps(quote) == [4000, 400]
    assert not quote.plan.full


def test_a_free_order_gives_nothing_back_and_needs_no_payment():
    story = Story(sale(line(6000, taxes=tax(0)), tax_included=True, discount_minor=6000))
    quote = story.quote(units())
    assert (quote.plan.amount_minor, quote.plan.legs, failed(quote)) == (0, (), {})
    story.refund()
    assert failed(story.quote()) == {"within_capture": "refuse"}


def test_goodwill_carries_its_share_of_tax():
    story = Story(sale(line(11_900, taxes=tax(1900, "19%")), tax_included=True))
    assert parts(story.quote(amount_minor=1190).plan) == {"goodwill": 1000, "19%": 190}


def test_goodwill_is_split_between_rates_by_what_remains():
    books = line(10_700, id="2", taxes=tax(700, "7%"))
    story = Story(sale(line(11_900, 2, taxes=tax(3800, "19%")), books, tax_included=True))
    story.refund(units())
    assert parts(story.quote(amount_minor=2260).plan) == {"goodwill": 2000, "19%": 190, "7%": 70}


def test_goodwill_over_thousands_of_lines_still_carries_tax():
    lines = [line(120, id=str(n), taxes=tax(20, "20%")) for n in range(5000)]
    story = Story(sale(*lines, tax_included=True))
    assert parts(story.quote(amount_minor=6000).plan) == {"goodwill": 5000, "20%": 1000}


def test_goodwill_uses_no_units_and_lowers_lines_and_shipping():
    story = Story(sale(line(5000, 2), shipping=Shipping(amount_minor=1000)))
    story.refund(amount_minor=1100)
    assert steps(story.quote(units())) == [5000, -500]
    assert steps(story.quote(units(2))) == [10_000, -1000, 900]


def test_goods_refunded_by_amount_cannot_be_refunded_again():
    story = Story(sale(line(5000)))
    story.refund(amount_minor=5000)
    assert failed(story.quote(units())) == {"within_capture": "refuse"}


def test_a_million_units_are_priced_like_two():
    story = Story(sale(line(3, 1_000_000, discount_minor=1), currency="JPY"))
    assert story.refund(units(999_999)) + story.refund(units()) == 2_999_999


def test_units_returned_elsewhere_are_gone_with_their_value():
    story = Story(sale(line(1000, 3, returned_elsewhere=1)))
    assert story.amount() == 2000
    quote = story.quote(units(3))
    assert failed(quote) == {"units_available": "refuse"}
    assert "line 1 has 2 left" in detail(quote, "units_available")


def test_a_line_named_twice_is_counted_together():
    story = Story(sale(line(700, 3, discount_minor=100)))
    assert story.amount(units() + units()) == 1333
    assert failed(story.quote(units(2) + units(2))) == {"units_available": "refuse"}


def test_an_unknown_line_is_refused():
    assert failed(Story(sale(line(100))).quote(units(of="9")))["units_available"] == "refuse"


def test_an_order_rewritten_below_what_was_refunded_lowers_its_other_lines():
    story = Story(sale(line(5000, taxes=tax(500)), line(4500, id="2")))
    story.refund(units())
    story.sale = replace(story.sale, lines=(line(3000), line(7000, id="2")))
    assert story.amount(units(of="2")) == 4500


@pytest.mark.parametrize(
    ("terms", "first", "second"),
    [
        ("", 1000, 1550),
        ("shipping: when_all_returned", 1000, 1550),
        ("shipping: always", 1550, 1000),
        ("shipping: never", 1000, 1000),
        ("shipping: always, shipping_max: 3.00 USD", 1300, 1000),
        ("shipping_max: 9.00 USD", 1000, 1550),
    ],
)
def test_the_reason_decides_whether_shipping_joins(terms, first, second):
    story = Story(sale(line(1000, 2), shipping=POSTAGE), under=policy(terms))
    assert [story.refund(units()), story.refund()] == [first, second]


@pytest.mark.parametrize(
    ("rule", "outcome"),
    [("always", {}), ("never", {"shipping": "hold"}), ("when_all_returned", {"shipping": "hold"})],
)
def test_shipping_alone_is_priced_and_held_if_the_rule_forbids_it(rule, outcome):
    story = Story(sale(line(1000), shipping=POSTAGE), under=policy(f"shipping: {rule}"))
    quote = story.quote(shipping=True)
    assert (parts(quote.plan), failed(quote)) == ({"shipping": 500, "tax": 50}, outcome)


def test_shipping_is_refunded_once():
    story = Story(sale(line(1000), shipping=POSTAGE), under=policy("shipping: always"))
    story.refund(shipping=True)
    assert failed(story.quote(shipping=True)) == {"within_capture": "refuse"}
    assert story.amount(units(), shipping=True) == 1000


def test_shipping_above_the_maximum_needs_a_person():
    story = Story(sale(line(1000), shipping=POSTAGE), under=policy("shipping_max: 3.00 USD"))
    story.refund()
    assert "2.50 USD, must be asked for" in detail(story.quote(), "within_capture")
    quote = story.quote(shipping=True)
    assert (quote.plan.amount_minor, failed(quote)) == (250, {"shipping": "hold"})


def test_an_amount_beside_lines_is_only_compared():
    story = Story(sale(line(1000, 2)))
    assert failed(story.quote(units(), amount_minor=1000)) == {}
    quote = story.quote(units(), amount_minor=1500)
    assert (quote.plan.amount_minor, failed(quote)) == (1000, {"amount_matches": "hold"})


def test_a_payment_without_an_order_is_refunded_unallocated():
    story = Story(None, tender(10_000, outside=3000), under=policy())
    quote = story.quote()
    assert (parts(quote.plan), failed(quote)) == ({"unallocated": 7000}, {})
    assert failed(story.quote(amount_minor=500)) == {"amount_only": "hold"}
    assert failed(story.quote(shipping=True)) == {"within_capture": "refuse"}
    story.refund()
    assert failed(story.quote()) == {"within_capture": "refuse"}
