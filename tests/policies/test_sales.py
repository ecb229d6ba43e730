from dataclasses import replace

import pytest

from core.errors import Invalid
from core.money import MAX_MINOR
from policies.facts import Period, Shipping
from policies.sales import outside_refund_usage, total_minor, units_left, validate_sale
from tests.policies.stories import BOUGHT, Story, failed, line, sale, tax, tender, units

ORDER = sale(line(1200), line(2000, 2, id="2"), shipping=Shipping(amount_minor=800))


@pytest.mark.parametrize(
    ("order", "field"),
    [
        (sale(line(1), line(1)), "lines[1].id"),
        (sale(line(1, 0)), "lines[0].quantity"),
        (sale(line(100, 2, discount_minor=201)), "lines[0].discount"),
        (sale(line(100, discount_minor=1), discount_minor=100), "discount"),
        (sale(line(100, taxes=tax(20)), discount_minor=90, tax_included=True), "lines[0].tax"),
        (sale(shipping=Shipping(amount_minor=1, taxes=tax(2)), tax_included=True), "shipping.tax"),
        (sale(line(100, returned_elsewhere=2)), "lines[0].returned_elsewhere"),
        (sale(line(1, period=Period(start=BOUGHT, end=BOUGHT.replace(hour=1)))), "lines[0].period"),
        (sale(line(MAX_MINOR, 2)), "lines[0].unit_price"),
        (sale(line(MAX_MINOR, taxes=tax(1))), "lines"),
    ],
)
def test_an_order_that_contradicts_itself_is_invalid(order, field):
    with pytest.raises(Invalid) as raised:
        validate_sale(order)
    assert raised.value.field == field


def test_tax_is_added_to_the_total_only_when_it_is_on_top():
    goods = line(5000, 2, discount_minor=2000, taxes=tax(800))
    order = sale(goods, shipping=Shipping(amount_minor=500, taxes=tax(50)))
    assert total_minor(order) == 9350
    assert total_minor(replace(order, tax_included=True, discount_minor=100)) == 8400


def explained(amount, lines=(), *, shipping=False, order=ORDER):
    paid = total_minor(order)
    story = Story(order, tender(paid, available_minor=paid - amount))
    story.outside.append(
        outside_refund_usage(order, (), amount_minor=amount, lines=lines, shipping=shipping)
    )
    return story


def test_an_outside_refund_for_an_item_uses_up_that_item():
    story = explained(1200, units())
    assert units_left(ORDER, story.used) == {"1": 0, "2": 2}
    assert (story.amount(units(of="2")), failed(story.quote(units(of="2")))) == (2000, {})


def test_less_than_the_item_cost_means_that_a_fee_was_kept():
    assert explained(1000, units()).amount() == 4800


def test_more_than_the_item_cost_is_also_a_concession():
    assert explained(1680, units()).amount(units(of="2")) == 1800


def test_an_outside_concession_lowers_everything():
    story = explained(600)
    assert units_left(ORDER, story.used) == {"1": 1, "2": 2}
    assert story.amount(units()) == 1080


def test_an_outside_refund_of_some_shipping_leaves_the_rest():
    assert explained(1500, units(), shipping=True).amount(shipping=True) == 500


@pytest.mark.parametrize("quantity", [1, 3])
def test_units_that_the_order_lists_as_returned_elsewhere_count_once(quantity):
    order = sale(line(1000, quantity, returned_elsewhere=1), line(500, id="2"))
    story = explained(1000, units(), order=order)
    assert units_left(order, story.used)["1"] == quantity - 1
    assert story.amount() == total_minor(order) - 1000


def test_an_outside_refund_of_an_overpayment_uses_up_nothing():
    twice = tender(6000), tender(6000, "ch_2", available_minor=0)
    story = Story(ORDER, *twice)
    usage = outside_refund_usage(
        ORDER, (), amount_minor=6000, lines=(), shipping=False, tenders=twice
    )
    story.outside.append(usage)
    assert (story.amount(), failed(story.quote(units()))) == (6000, {})


@pytest.mark.parametrize(
    ("amount", "lines", "shipping", "field"),
    [
        (100, units(2), False, "lines"),
        (100, units(of="9"), False, "lines"),
        (1200, units(), True, "shipping"),
        (6001, (), False, "amount"),
    ],
)
def test_an_explanation_that_cannot_be_true_is_invalid(amount, lines, shipping, field):
    with pytest.raises(Invalid) as raised:
        explained(amount, lines, shipping=shipping)
    assert raised.value.field == field
