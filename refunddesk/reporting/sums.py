"""Reading tallies: a few rows a day, however many cases there are."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

from django.db.models import QuerySet, Sum
from pydantic import BaseModel

from core.money import Money, format_amount
from refunddesk.reporting.figures import BOUNDS, Figure
from refunddesk.reporting.models import Tally


class Row(NamedTuple):
    label: str
    part: str
    times: int
    total: int


class Amount(BaseModel):
    amount: str
    currency: str

    @classmethod
    def of(cls, minor: int, currency: str) -> Self:
        return cls(amount=format_amount(minor, currency), currency=currency)

    def __str__(self) -> str:
        return str(Money(int(self.amount.replace(".", "")), self.currency))


class Bucket(BaseModel):
    within_seconds: float | None  # none for the last, which has no end
    count: int


class Duration(BaseModel):
    count: int
    mean_seconds: float | None
    half_within_seconds: float | None  # the bound of the median's bucket
    nine_in_ten_within_seconds: float | None
    buckets: list[Bucket]  # those that are not empty


@dataclass(frozen=True)
class Sums:
    rows: dict[str, list[Row]]

    @classmethod
    def of(cls, tallies: QuerySet[Tally]) -> Self:
        rows: dict[str, list[Row]] = {figure: [] for figure in Figure}
        grouped = tallies.values_list("figure", "label", "part").annotate(
            Sum("count"), Sum("total")
        )
        for figure, label, part, times, total in grouped.order_by("figure", "label", "part"):
            rows[figure].append(Row(label, part, int(times), int(total)))
        return cls(rows)

    def count(self, figure: Figure) -> int:
        return sum(row.times for row in self.rows[figure])

    def by_label(self, figure: Figure) -> dict[str, int]:
        """The most frequent first."""
        counts = Counter[str]()
        for row in self.rows[figure]:
            counts[row.label] += row.times
        return dict(counts.most_common())

    def histogram(self, figure: Figure, label: str = "") -> tuple[list[int], float]:
        """The count in each bucket, and the seconds in all of them."""
        rows = {float(row.part): row for row in self.rows[figure] if row.label == label}
        counts = [rows[bound].times if bound in rows else 0 for bound in BOUNDS]
        return counts, sum(row.total for row in rows.values()) / 1000

    def duration(self, figure: Figure, label: str = "") -> Duration:
        counts, seconds = self.histogram(figure, label)
        total, bounds = sum(counts), [*BOUNDS[:-1], None]

        def within(percent: int) -> float | None:
            running = zip(bounds, accumulate(counts), strict=True)
            return next((b for b, n in running if n and 100 * n >= percent * total), None)

        return Duration(
            count=total,
            mean_seconds=round(seconds / total, 3) if total else None,
            half_within_seconds=within(50),
            nine_in_ten_within_seconds=within(90),
            buckets=[
                Bucket(within_seconds=b, count=n) for b, n in zip(bounds, counts, strict=True) if n
            ],
        )
