"""One refund's two sides, and the days on which a report must have it."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from core.money import Money
from ledger.coverage import Coverage
from ledger.reconciliation.compare import GatewayRecord, Movement, Sides, compare

AT = datetime(2026, 6, 15, tzinfo=UTC)
TEN = Money(1000, "USD")
PENDING, FAILED = (GatewayRecord(TEN, failed, AT, "ch_1", 5000) for failed in (False, True))

# Our books, the reports (a minus is a failure), the mirror; then what it is, covered and not.
STORIES = {
    "agrees": ([10], [10], None, None, None),
    "not reported": ([10], [], None, "missing_from_report", "timing"),
    "not ours": ([], [10], None, "unknown_to_us", "unknown_to_us"),
    "only a stranger's failure": ([], [-10], None, "unknown_to_us", "unknown_to_us"),
    "another amount": ([10], [11], None, "amount_mismatch", "amount_mismatch"),
    "twice": ([10], [10, 10], None, "posted_twice", "posted_twice"),
    "settled in two parts": ([10], [4, 6], None, None, None),
    "two payouts under one reference": ([10, 5], [15], None, None, None),
    "one of two payouts": ([10, 10], [10], None, "amount_mismatch", "amount_mismatch"),
    "failed on both sides": ([10, -10], [10, -10], None, None, None),
    "failed, and never moved money": ([10, -10], [], None, None, None),
    "failed, and not given back": ([10, -10], [10], None, "missing_from_report", "timing"),
    "given back short": ([10, -10], [10, -9], None, "amount_mismatch", "amount_mismatch"),
    "given back twice": ([10, -10], [10, -10, -10], None, "posted_twice", "posted_twice"),
    "failed without our knowing": ([10], [10, -10], None, "failed_at_gateway", "failed_at_gateway"),
    "bounced and paid again": ([10], [10, -10, 10], None, None, None),
    "pending here": ([], [10], PENDING, "timing", "timing"),
    "pending, for another amount": ([], [11], PENDING, "amount_mismatch", "amount_mismatch"),
    "failed while pending": ([], [10, -10], FAILED, None, None),
}


def moves(amounts, sign):
    return [Movement(Money(abs(n) * 100, "USD"), AT) for n in amounts if n * sign > 0]


@pytest.mark.parametrize("story", STORIES)
def test_what_a_difference_is(story):
    books, rows, seen, *expected = STORIES[story]
    sides = Sides(moves(books, 1), moves(books, -1), moves(rows, 1), moves(rows, -1), seen)

    found = [compare(sides, lambda at: True), compare(sides, lambda at: False)]

    assert [each and each.kind for each in found] == expected
    assert sum(sides.gaps.values()) == 100 * (sum(books) - sum(rows))


def test_equal_numbers_in_two_currencies_do_not_agree():
    sides = Sides(issued=[Movement(TEN, AT)], paid=[Movement(Money(1000, "EUR"), AT)])

    assert compare(sides, lambda at: True).kind == "currency_mismatch"
    assert sides.gaps == {"USD": 1000, "EUR": -1000}


def test_reports_join_by_day_and_are_certain_a_day_inside_their_ends():
    zone = ZoneInfo("America/New_York")
    spans = [(20, 21), (1, 5), (6, 6), (3, 4), (7, 9)]
    covered = Coverage.joining([(date(2026, 3, a), date(2026, 3, b)) for a, b in spans], zone)

    def days(found):
        return [(first.day, last.day) for first, last in found]

    assert (days(covered.spans), days(covered.gaps)) == ([(1, 9), (20, 21)], [(10, 19)])
    assert days(covered.uncovered(date(2026, 3, 1), date(2026, 3, 31))) == [(10, 19), (22, 31)]
    assert days(covered.uncovered(date(2026, 3, 12), date(2026, 3, 13))) == [(12, 13)]
    start, end = datetime(2026, 3, 2, 5, tzinfo=UTC), datetime(2026, 3, 9, 4, tzinfo=UTC)
    assert covered.certain == [(start, end)]  # the clocks went forward on the 8th
    assert (covered.is_certain(start), covered.is_certain(end)) == (True, False)
