from datetime import timedelta

import pytest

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
    tax,
    tender,
    units,
)

HUNDRED = sale(line(5000, 2))
DUPLICATES = policy("duplicate_payment: {within_hours: 72}")


def card_and_gift_card(rest=""):
    both = tender(5000), tender(3000, "gift", manual=True)
    return Story(sale(line(4000, 2)), *both, under=policy("", rest))


def test_a_gift_cards_share_goes_back_to_the_gift_card():
    quote = card_and_gift_card().quote()
    assert (legs(quote), failed(quote)) == ([(0, "refund", 5000), (1, "manual", 3000)], {})


def test_part_of_an_order_with_several_payments_is_split_and_held():
    quote = card_and_gift_card().quote(units())
    assert legs(quote) == [(0, "refund", 2500), (1, "manual", 1500)]
    assert failed(quote) == {"which_payment": "hold"}


@pytest.mark.parametrize(
    ("split", "expected"),
    [
        ("pro_rata", [(0, "refund", 2500), (1, "manual", 1500)]),
        ("manual_first", [(0, "refund", 1000), (1, "manual", 3000)]),
        ("manual_last", [(0, "refund", 4000)]),
    ],
)
def test_the_policy_can_say_how_to_split(split, expected):
    quote = card_and_gift_card(f"several_payments: {split}").quote(units())
    assert (legs(quote), failed(quote)) == (expected, {})


def test_a_named_payment_takes_it_all_or_refuses():
    quote = card_and_gift_card().quote(units(), payment="ch_1")
    assert (legs(quote), failed(quote)) == ([(0, "refund", 4000)], {})
    quote = card_and_gift_card().quote(units(), payment="gift")
    assert "30.00 USD is left to refund on gift" in detail(quote, "within_capture")
    assert quote.plan is None


def test_more_than_remains_is_refused_not_trimmed():
    story = Story(HUNDRED)
    story.refund(amount_minor=7000)
    quote = story.quote(amount_minor=7000)
    assert (quote.plan, failed(quote)) == (None, {"within_capture": "refuse"})
    assert "30.00 USD is left" in detail(quote, "within_capture")


def test_the_wrong_currency_is_refused_with_the_right_one():
    quote = Story(HUNDRED).quote(amount_minor=100, currency="EUR")
    assert failed(quote) == {"currency": "refuse"}
    assert "Ask in USD" in detail(quote, "currency")


def test_another_instrument_is_refused():
    assert failed(Story(HUNDRED).quote(destination="other")) == {"original_instrument": "refuse"}


def test_store_credit_is_held_and_its_bonus_counts_against_no_payment():
    story = Story(HUNDRED, under=policy("", "store_credit: {bonus: 10%}"))
    quote = story.quote(destination="store_credit")
    assert failed(quote) == {"original_instrument": "hold"}
    assert (quote.plan.amount_minor, legs(quote)) == (10_000, [(0, "store_credit", 10_000)])
    assert parts(quote.plan) == {"goods": 10_000, "credit_bonus": 1000}
    assert story.quote().plan.legs[0].bonus_minor == 0


def test_an_outside_refund_lowers_all_that_remains():
    story = Story(sale(line(8000, taxes=tax(2000))), tender(10_000, outside=3000))
    quote = story.quote()
    assert (parts(quote.plan), failed(quote)) == ({"goods": 5600, "tax": 1400}, {})
    story.refund()
    assert failed(story.quote()) == {"within_capture": "refuse"}


def test_an_outside_refund_is_pinned_on_no_item():
    order = sale(line(1200), line(2000, id="2"), line(3000, id="3"))
    quote = Story(order, tender(6200, outside=1200)).quote(units(of="2"))
    assert (quote.plan.amount_minor, failed(quote)) == (2000, {"outside_refund": "hold"})
    assert "50.00 USD is left" in detail(quote, "within_capture")


def test_an_outside_refund_that_may_be_for_units_returned_elsewhere_holds():
    story = Story(sale(line(1000, 3, returned_elsewhere=1)), tender(3000, outside=1000))
    assert failed(story.quote()) == {"outside_refund": "hold"}


def test_an_outside_refund_of_a_double_charge_leaves_the_order_returnable():
    story = Story(sale(line(4500)), tender(4500), tender(4500, "ch_2", outside=4500))
    assert (legs(story.quote()), failed(story.quote())) == ([(0, "refund", 4500)], {})
    assert story.amount(units()) == 4500


def test_part_of_an_authorisation_is_refused_with_advice():
    quote = Story(sale(line(9000)), tender(9000, uncaptured=True)).quote(amount_minor=2000)
    assert failed(quote) == {"whole_authorisation": "refuse"}
    assert "Capture only 70.00 USD, or void" in detail(quote, "whole_authorisation")


def test_a_whole_authorisation_is_cancelled():
    story = Story(sale(line(9000)), tender(9000, uncaptured=True))
    assert legs(story.quote()) == [(0, "cancellation", 9000)]
    assert parts(story.quote().plan) == {}
    assert failed(story.quote(destination="store_credit"))["whole_authorisation"] == "refuse"


def test_an_authorisation_is_left_alone_when_a_capture_can_bear_the_refund():
    story = Story(HUNDRED, tender(4000, uncaptured=True), tender(6000, "ch_2"))
    assert legs(story.quote(units())) == [(1, "refund", 5000)]


def test_only_what_was_captured_is_refundable():
    quote = Story(HUNDRED, tender(6000)).quote()
    assert (quote.plan.amount_minor, failed(quote)) == (6000, {"order_total": "hold"})
    assert "40.00 USD less" in detail(quote, "order_total")


def test_giving_back_an_overpayment_leaves_the_order_whole():
    story = Story(HUNDRED, tender(11_000))
    assert "10.00 USD more" in detail(story.quote(), "order_total")
    story.refund(amount_minor=1000)
    assert (story.amount(), failed(story.quote())) == (10_000, {})


def test_an_order_paid_in_another_currency_is_held_in_the_currency_paid():
    story = Story(HUNDRED, tender(15_001, currency="JPY"))
    quote = story.quote(units())
    assert (quote.plan.currency, legs(quote)) == ("JPY", [(0, "refund", 7500)])
    assert failed(quote) == {"order_total": "hold"}
    assert story.amount(amount_minor=300, currency="JPY") == 300


def test_one_payment_in_another_currency_bears_nothing():
    quote = Story(HUNDRED, tender(6000), tender(6000, "ch_2", currency="JPY")).quote()
    assert (legs(quote), failed(quote)) == ([(0, "refund", 6000)], {"order_total": "hold"})


def charged_twice(first=None, second=None, **more):
    first, second = first or tender(10_000), second or tender(10_000, "ch_2")
    facts = {"under": DUPLICATES, "original": first, "same_payer": True} | more
    return Story(HUNDRED, first, second, **facts)


def test_refunding_a_duplicate_lowers_nothing():
    story = charged_twice()
    quote = story.quote(duplicate_of="ch_1")
    assert (legs(quote), failed(quote)) == ([(1, "refund", 10_000)], {})
    assert (parts(quote.plan), quote.plan.full) == ({"duplicate": 10_000}, True)
    story.refund(duplicate_of="ch_1")
    assert failed(story.quote(duplicate_of="ch_1"))["within_capture"] == "refuse"
    story.policy = policy()
    assert (legs(story.quote(units(2))), failed(story.quote())) == ([(0, "refund", 10_000)], {})


def test_only_one_of_a_pair_is_a_duplicate():
    story = charged_twice(tender(10_000, available_minor=0, duplicate_minor=10_000))
    assert failed(story.quote(duplicate_of="ch_1")) == {"duplicate_payment": "refuse"}


def test_a_payment_does_not_duplicate_itself():
    quote = charged_twice().quote(payment="ch_1", duplicate_of="ch_1")
    assert failed(quote) == {"duplicate_payment": "refuse"}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"same_payer": False}, "same customer"),
        ({"original": None}, "not found"),
        ({"under": policy()}, "no duplicate_payment rule"),
        ({"second": tender(9000, "ch_2")}, "100.00 USD and 90.00 USD"),
        ({"first": tender(10_000, uncaptured=True)}, "not both captured"),
        ({"first": tender(10_000, outside=10_000)}, "from the payment that stays"),
        ({"second": tender(10_000, "ch_2", outside=100)}, "already gone back"),
        ({"second": tender(10_000, "ch_2", created_at=BOUGHT + timedelta(hours=73))}, "72 hours"),
        ({"first": tender(5000), "second": tender(5000, "ch_2")}, "not be paid in full"),
    ],
)
def test_a_doubtful_duplicate_is_held(change, words):
    quote = charged_twice(**change).quote(duplicate_of="ch_1")
    assert failed(quote) == {"duplicate_payment": "hold"}
    assert words in detail(quote, "duplicate_payment")


def test_a_duplicate_without_an_order_needs_only_the_pair():
    story = Story(
        None, tender(900, "ch_2"), under=DUPLICATES, original=tender(900), same_payer=True
    )
    assert failed(story.quote(duplicate_of="ch_1", amount_minor=900)) == {}
    assert failed(story.quote(duplicate_of="ch_1", amount_minor=400)) == {"amount_matches": "hold"}


def test_a_duplicate_claimed_for_items_is_priced_as_a_return_and_held():
    quote = charged_twice().quote(units(), duplicate_of="ch_1", payment="ch_2")
    assert (quote.plan.duplicate, failed(quote)["duplicate_payment"]) == (False, "hold")
