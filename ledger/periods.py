"""List and lock months, which are half-open spans in the merchant's time zone."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Max, Min

from core.batched_reads import Rows
from core.errors import Conflict, Invalid
from core.models import Actor, Connection, Merchant
from core.modes import Mode
from core.unit_of_work import UnitOfWork
from ledger import locks
from ledger.chart import Chart
from ledger.models import Entry, Period


@dataclass(frozen=True)
class Month:
    first_day: date
    zone: ZoneInfo
    starts_at: datetime
    ends_at: datetime  # not included
    lock: Period | None

    def __str__(self) -> str:
        return f"{self.first_day:%Y-%m}"

    @property
    def title(self) -> str:
        return f"{self.first_day:%B %Y}"

    @property
    def last_day(self) -> date:
        return _next(self.first_day) - timedelta(days=1)


def parse_month(text: str) -> date:
    if not re.fullmatch(r"(19[7-9][0-9]|2[01][0-9][0-9])-(0[1-9]|1[0-2])", text):
        raise Invalid('Write a month such as "2026-11".', field="month")
    return date.fromisoformat(f"{text}-01")


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def month_of(merchant: Merchant, day: date) -> Month:
    return _month(merchant, day.replace(day=1), _locked(merchant))


def months(merchant: Merchant, *, now: datetime) -> list[Month]:
    """List the months, oldest first, from the first entry or lock to now or to a later entry."""
    locked = _locked(merchant)
    ends = Entry.of(merchant).aggregate(first=Min("posted_at"), last=Max("posted_at"))
    day = min(locked, default=merchant.day_of(min(ends["first"] or now, now)).replace(day=1))
    found = []
    while day <= merchant.day_of(max(ends["last"] or now, now)):
        found.append(_month(merchant, day, locked))
        day = _next(day)
    return found


def locked_until(merchant: Merchant) -> datetime | None:
    """Return the end of the last locked month, before which nothing can be posted."""
    last = Rows(
        Period, 'merchant_id = %s ORDER BY "month" DESC LIMIT 1', merchant.pk, only=("ends_at",)
    )
    return next((period.ends_at for period in last), None)


def locked_until_for_posting(merchant: Merchant) -> datetime | None:
    """Return `locked_until`, and keep it from moving until this transaction ends."""
    locks.calendar(merchant)
    return locked_until(merchant)


def lock(uow: UnitOfWork, first_day: date, mode: Mode, *, by: Actor) -> list[Period]:
    """Lock a month for good, with every open month before it. Postings in flight finish first."""
    merchant = uow.merchant
    # Waiting here for a long import keeps refunds from queueing behind us for the calendar.
    for connection in Connection.of(merchant).order_by("pk"):
        locks.connection(connection)
    locks.calendar(merchant, exclusive=True)
    last, until = month_of(merchant, first_day), locked_until(merchant)
    if until and last.ends_at <= until:
        raise Conflict(f"{last.title} is already locked.", code="locked")
    if last.ends_at > uow.now:
        raise Conflict(f"{last.title} is not over yet in {merchant.timezone}.", code="not_over")
    earlier = [m for m in months(merchant, now=uow.now) if m.first_day < first_day and not m.lock]
    codes = Chart.current(merchant).frozen()
    return [_freeze(uow, month, codes, mode, by) for month in (*earlier, last)]


def _freeze(uow: UnitOfWork, month: Month, codes: list[list[str]], mode: Mode, by: Actor) -> Period:
    posted = Entry.of(uow.merchant).filter(
        posted_at__gte=month.starts_at, posted_at__lt=month.ends_at
    )
    return Period.all_merchants.create(
        merchant=uow.merchant,
        month=month.first_day,
        timezone=month.zone.key,
        starts_at=month.starts_at,
        ends_at=month.ends_at,
        codes=codes,
        mode=mode,
        entries=posted.count(),
        locked_at=uow.now,
        locked_by=by,
    )


def _locked(merchant: Merchant) -> dict[date, Period]:
    return {period.month: period for period in Period.of(merchant).select_related("locked_by")}


def _month(merchant: Merchant, first_day: date, locked: dict[date, Period]) -> Month:
    if period := locked.get(first_day):
        return Month(first_day, ZoneInfo(period.timezone), period.starts_at, period.ends_at, period)
    zone = merchant.zone
    # If the zone has changed since the month before was locked, no hour is lost or counted twice.
    before = locked.get((first_day - timedelta(days=1)).replace(day=1))
    starts_at = before.ends_at if before else midnight(first_day, zone)
    return Month(first_day, zone, starts_at, midnight(_next(first_day), zone), None)


def _next(first_day: date) -> date:
    return (first_day + timedelta(days=31)).replace(day=1)
