"""Name the figures that are tallied, and add up a batch of them in memory."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from enum import StrEnum

from core.models import Merchant
from core.money import Money

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
BOUNDS: tuple[float, ...] = (
    *(0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, _MINUTE, 5 * _MINUTE, 15 * _MINUTE),
    *(_HOUR, 4 * _HOUR, 12 * _HOUR, _DAY, 2 * _DAY, 3 * _DAY, 7 * _DAY, 14 * _DAY, 30 * _DAY),
    float("inf"),
)
"""The upper ends, in seconds, of the buckets that durations fall into."""

PEOPLE = ""
"""Stands for the client when a person asked."""


class Figure(StrEnum):
    """Names a tally. Each comment says what its label is, and then its part."""

    REQUESTS = "requests"  # verdict; client
    REACHED = "reached"  # state
    FAILED_CHECKS = "failed_checks"  # check
    DUPLICATES = "duplicates"  # how it was caught
    EXCEPTIONS = "exceptions"  # kind of follow-up
    HANDLED = "handled"  # kind of follow-up; "person" or "itself"
    DECISIONS = "decisions"  # approved or rejected
    CORRECTIONS = "corrections"  # kind
    ESCALATIONS = "escalations"  # cause
    UNDO_ATTEMPTS = "undo_attempts"
    PAID = "paid"  # kind of leg; currency
    REVERSED = "reversed"  # kind of leg; currency
    DISPUTED = "disputed"  # none; currency
    CALLS = "calls"  # connection; outcome
    # The part of a duration is its bucket's bound.
    REVIEW_TIME = "review_time"
    CONFIRMATION_TIME = "confirmation_time"
    SETTLEMENT_TIME = "settlement_time"
    RETURN_LAG = "return_lag"
    RESTOCK_LAG = "restock_lag"
    GATEWAY_LATENCY = "gateway_latency"  # connection


@dataclass
class TallySheet:
    merchant: Merchant
    live: bool = True
    sums: dict[tuple[date, bool, str, str, str], tuple[int, int]] = field(default_factory=dict)
    stale: set[date] = field(default_factory=set)
    """Days whose settlements have changed."""

    def for_mode(self, live: bool) -> "TallySheet":
        """Give a view of this sheet, on which all that is added counts as live or as a test."""
        return self if live == self.live else replace(self, live=live)

    def add(
        self, at: datetime, figure: Figure, label: str = "", part: str = "", total: int = 0
    ) -> None:
        key = self.merchant.day_of(at), self.live, figure.value, label, part
        count_before, total_before = self.sums.get(key, (0, 0))
        self.sums[key] = count_before + 1, total_before + total

    def add_money(self, at: datetime, figure: Figure, label: str, amount: Money) -> None:
        self.add(at, figure, label, amount.currency, amount.minor)

    def add_time(self, at: datetime, figure: Figure, length: timedelta, label: str = "") -> None:
        milliseconds = max(length // timedelta(milliseconds=1), 0)  # clocks differ a little
        bound = BOUNDS[bisect_left(BOUNDS, milliseconds / 1000)]
        self.add(at, figure, label, str(bound), milliseconds)
