"""Orders whose payments differ from their lines."""

from dataclasses import replace

import pytest

from policies.facts import Period
from policies.sales import outside_refund_usage
from tests.policies.stories import (
    BOUGHT,
    Story,
    detail,
    failed,
    legs,
    line,
    parts,
    policy,
    sale,
    steps,
    tax,
    tender,
    units,
)

HUNDRED = sale(line(5000, 2))
YEAR = sale(line(12_000, period=Period(start=BOUGHT, end=BOUGHT.replace(year=2027))))
MONTH_ONE = BOUGHT.replace(day=10)


def exchanged(new_price=7000):
    return sale(line(7000, returned_elsewhere=1), line(3000, id="2"), line(new_price, id="3"))


def test_an_exchanged_item_is_taken_off_once():
    story = Story(exchanged(), tender(10_000))
    assert (story.amount(), failed(story.quote())) == (10_000, {})
    assert failed(story.quote(amount_minor=10_000)) == {}
    assert (story.refund(units(of="3")), story.refund()) == (7000, 3000)
    assert story.quote().plan is None


def test_an_exchange_for_a_dearer_item_refunds_both_payments():
    story = Story(exchanged(8000), tender(10_000), tender(1000, "ch_2"))
    assert (story.amount(), failed(story.quote())) == (11_000, {})


def test_an_exchange_for_a_cheaper_item_refunds_what_the_customer_has():
    story = Story(exchanged(6000), tender(10_000, outside=1000))
    assert (story.amount(), failed(story.quote())) == (9000, {"outside_refund": "hold"})
    meaning = {"amount_minor": 1000, "lines": (), "shipping": False}
    story.outside.append(outside_refund_usage(story.sale, (), tenders=story.tenders, **meaning))
    story.tenders = [tender(10_000, available_minor=9000)]
    assert (story.amount(), failed(story.quote())) == (9000, {})


def test_units_refunded_in_the_shop_are_taken_off_once():
    story = Story(sale(line(1000, 3, returned_elsewhere=1)), tender(3000, outside=1000))
    assert story.amount() == 2000


def test_what_is_still_owed_comes_off_the_first_return_and_no_other():
    story = Story(HUNDRED, tender(6000))
    quote = story.quote(units())
    assert (steps(quote), failed(quote)) == ([5000, -4000], {"order_total": "hold"})
    assert story.amount() == 6000
    assert "or for all that remains" in detail(story.quote(units(2)), "within_capture")
    assert (story.refund(units()), story.refund(units())) == (1000, 5000)


def test_a_return_worth_less_than_is_owed_goes_to_a_person():
    quote = Story(sale(line(2500, 4)), tender(6000)).quote(units())
    assert (quote.plan.amount_minor, failed(quote)) == (0, {"order_total": "hold"})
    assert Story(HUNDRED, tender(0)).quote(units()).plan is None


def test_the_tax_on_what_was_never_paid_is_not_refunded():
    plan = Story(sale(line(8000, taxes=tax(2000))), tender(5000)).quote().plan
    assert parts(plan) == {"goods": 4000, "tax": 1000}


def test_a_part_paid_plan_pays_for_its_used_time_first():
    story = Story(YEAR, tender(3000), under=policy("prorate: monthly"))
    assert story.amount(requested_at=MONTH_ONE) == 2000


@pytest.mark.parametrize("status", ["pending", "cancelled"])
def test_what_was_not_captured_is_for_the_goods_that_were_not_sent(status):
    story = Story(sale(line(6000), line(4000, id="2", status=status)), tender(6000))
    assert story.amount(units()) == 6000
    assert failed(story.quote(units(of="2")))["within_capture"] == "refuse"


def from_balance(rest=""):
    both = tender(3000), tender(9000, "balance", credit_balance=True)
    return Story(YEAR, *both, under=policy("prorate: monthly", rest))


@pytest.mark.parametrize("named", [None, "ch_1"])
@pytest.mark.parametrize("rest", ["", "several_payments: pro_rata"])
def test_the_card_is_repaid_first_and_the_rest_returns_to_the_credit_balance(named, rest):
    quote = from_balance(rest).quote(requested_at=MONTH_ONE, payment=named)
    assert (legs(quote), failed(quote)) == ([(0, "refund", 3000), (1, "store_credit", 8000)], {})


def test_credit_that_goes_back_to_the_balance_earns_no_bonus():
    story = from_balance("store_credit: {bonus: 10%}")
    plan = story.quote(requested_at=MONTH_ONE, destination="store_credit").plan
    assert [leg.bonus_minor for leg in plan.legs] == [300, 0]


def in_yen(order=HUNDRED, paid=15_001, **more):
    return Story(order, tender(paid, currency="JPY", **more))


def test_returns_in_another_currency_add_up_to_what_was_paid():
    story = in_yen()
    assert (story.refund(units()), story.refund(units())) == (7500, 7501)


def test_a_concession_in_another_currency_lowers_what_remains():
    story = in_yen(paid=15_000)
    story.refund(amount_minor=3000, currency="JPY")
    assert (story.amount(units()), story.amount()) == (6000, 12_000)
    assert in_yen(paid=15_000, outside=3000).amount() == 12_000


def test_an_exchange_in_another_currency_is_priced_at_the_rate_paid():
    story = in_yen(exchanged(), 15_000, stated_minor=10_000)
    assert (story.amount(units(of="3")), story.amount()) == (10_500, 15_000)


def test_fees_in_another_currency_are_kept_waived_and_revised_in_that_currency():
    story = in_yen(paid=15_000)
    story.policy = policy("restocking_fee: 10%, amount_only: {}")
    assert parts(story.quote(units()).plan) == {"unallocated": 7500, "kept_fee": -750}
    assert story.amount(amount_minor=1500, currency="JPY") == 1350
    assert story.amount(units(), adjustment_minor=-1000) == 5750
    waived = story.quote(units(), adjustment_minor=750)
    assert "750 JPY" in detail(waived, "fee_waived")
    story.refund()
    assert story.quote(amount_minor=1500, currency="JPY").plan is None


def test_a_payment_in_a_second_currency_is_not_taken_for_a_debt():
    story = Story(HUNDRED, tender(6000), replace(tender(6000, "ch_2"), currency="JPY"))
    assert story.amount(units()) == 5000
