import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Invalid
from core.money import DECIMALS, MAX_MINOR, Money, allocate, format_amount, parse_amount, share

seeded = settings(derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize(
    ("text", "minor", "shown"),
    [
        ("4.250 KWD", 4250, "4.250 KWD"),
        ("300 jpy", 300, "300 JPY"),
        ("300.00 JPY", 300, "300 JPY"),
        (" 1250.5  USD", 125050, "1,250.50 USD"),
        ("0.0001 CLF", 1, "0.0001 CLF"),
    ],
)
def test_an_amount_is_read_in_its_currencys_decimals(text, minor, shown):
    assert (Money.parse(text).minor, str(Money.parse(text))) == (minor, shown)


@pytest.mark.parametrize(
    "text",
    ["10.5 JPY", "8,75 EUR", "1,250.00 EUR", "-1 USD", "USD 5", "5", "5 XAU", "\u0665 USD", ""],
)
def test_an_amount_is_never_guessed_at(text):
    with pytest.raises(Invalid):
        Money.parse(text)


@seeded
@given(st.integers(0, MAX_MINOR), st.sampled_from(sorted(DECIMALS)))
def test_writing_and_reading_an_amount_loses_nothing(minor, currency):
    assert parse_amount(format_amount(minor, currency), currency) == minor


@seeded
@given(st.lists(st.integers(0, 10**12), min_size=1).filter(any), st.data())
def test_an_allocation_sums_to_the_amount_and_stays_within_a_unit_of_exact(weights, data):
    minor = data.draw(st.integers(0, sum(weights)))
    parts = allocate(minor, weights)
    assert sum(parts) == minor
    for part, weight in zip(parts, weights, strict=True):
        assert 0 <= part <= weight
        assert abs(part * sum(weights) - minor * weight) < sum(weights)


def test_a_share_rounds_half_up():
    assert [share(5, 1, of=2), share(2000, 1, of=3), share(2000, 2, of=3)] == [3, 667, 1333]
