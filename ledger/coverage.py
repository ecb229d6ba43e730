"""Work out which days the imported reports cover, in the merchant's time zone."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import Self
from zoneinfo import ZoneInfo

from core.models import Connection
from ledger.models import Report
from ledger.periods import midnight

DAY = timedelta(days=1)

Days = tuple[date, date]
"""The first and the last."""


@dataclass(frozen=True)
class Coverage:
    zone: ZoneInfo
    spans: tuple[Days, ...]  # in order, with at least a day between any two

    @classmethod
    def of(cls, connection: Connection) -> Self:
        merchant = connection.merchant
        reports = Report.all_merchants.filter(connection=connection, withdrawn_at=None)
        ends = reports.values_list("first_at", "last_at")
        days = ((merchant.day_of(a), merchant.day_of(b)) for a, b in ends if a and b)
        return cls.joining(days, merchant.zone)

    @classmethod
    def joining(cls, spans: Iterable[Days], zone: ZoneInfo) -> Self:
        joined: list[Days] = []
        for first, last in sorted(spans):
            if joined and first <= joined[-1][1] + DAY:
                joined[-1] = joined[-1][0], max(joined[-1][1], last)
            else:
                joined.append((first, last))
        return cls(zone, tuple(joined))

    @property
    def gaps(self) -> list[Days]:
        return [(before[1] + DAY, after[0] - DAY) for before, after in pairwise(self.spans)]

    def uncovered(self, first: date, last: date) -> list[Days]:
        """Return the days from `first` to `last` that no report covers."""
        sides = [(first - DAY, first - DAY), (last + DAY, last + DAY)]
        gaps = self.joining([*self.spans, *sides], self.zone).gaps
        return [(start, end) for start, end in gaps if first <= start and end <= last]

    @property
    def certain(self) -> list[tuple[datetime, datetime]]:
        """Return the spans whose refunds must be in a report: covered, with a day to spare."""
        return [
            (midnight(first + DAY, self.zone), midnight(last, self.zone))
            for first, last in self.spans
            if first + DAY < last
        ]

    def is_certain(self, moment: datetime) -> bool:
        day = moment.astimezone(self.zone).date()
        return any(first < day < last for first, last in self.spans)
