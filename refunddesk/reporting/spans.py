"""The days that a report covers."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Self

from django.db.models import QuerySet

from core.errors import Invalid
from core.models import Merchant
from core.modes import Mode
from ledger.periods import midnight
from refunddesk.reporting.models import Tally

USUAL_DAYS = 30
MAX_DAYS = 366

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Span:
    """Whole days in the merchant's time zone, both ends included."""

    merchant: Merchant
    first: date
    last: date
    mode: Mode

    @classmethod
    def read(
        cls, merchant: Merchant, first: str | None, last: str | None, mode: Mode, *, now: datetime
    ) -> Self:
        to = _day(last, "to") if last else merchant.day_of(now)
        since = _day(first, "from") if first else to - (USUAL_DAYS - 1) * _DAY
        if since > to:
            raise Invalid(f"The first day is after the last, {to}.", field="from")
        if (to - since).days >= MAX_DAYS:
            raise Invalid(f"Choose up to {MAX_DAYS} days.", field="from")
        return cls(merchant, since, to, mode)

    @property
    def days(self) -> list[date]:
        return [self.first + n * _DAY for n in range((self.last - self.first).days + 1)]

    @property
    def start(self) -> datetime:
        return midnight(self.first, self.merchant.zone)

    @property
    def end(self) -> datetime:
        return midnight(self.last + _DAY, self.merchant.zone)

    def tallies(self) -> QuerySet[Tally]:
        return self.mode.select(Tally.of(self.merchant)).filter(day__range=(self.first, self.last))


def _day(text: str, field: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = date.min
    if not 1970 <= day.year < 2200:
        raise Invalid('Write a day such as "2026-11-30".', field=field)
    return day
