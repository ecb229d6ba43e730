"""Count days in the merchant's calendar, and the days and months of a subscription's period.

Times are stored in UTC, and a period may have been laid out in UTC, as billing systems do, or in
the merchant's zone. The first of March in one can be the last of February in the other, and months
counted from the wrong one are up to three days out.
"""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from core.money import share
from policies.facts import Period

DAY_SECONDS = 86_400
SECOND = timedelta(seconds=1)
_MIDNIGHT, _LAST_SECOND = time(), time(23, 59, 59)


def in_zone(moment: datetime, zone: tzinfo) -> datetime:
    try:
        return moment.astimezone(zone)
    except OverflowError:  # shops write the years 1 and 9999 for "unknown" and "never"
        return moment


def local_day(moment: datetime, timezone: str) -> date:
    return in_zone(moment, ZoneInfo(timezone)).date()


def days_between(start: datetime, end: datetime, timezone: str) -> int:
    return (local_day(end, timezone) - local_day(start, timezone)).days


@dataclass(frozen=True, slots=True)
class PeriodCalendar:
    period: Period
    zone: tzinfo  # in which it was laid out
    timezone: str  # the merchant's

    @classmethod
    def of(cls, period: Period, timezone: str) -> "PeriodCalendar":
        """Choose the zone that fits the period best, and the merchant's if both fit alike."""
        both = (cls(period, zone, timezone) for zone in (ZoneInfo(timezone), UTC))
        return max(both, key=lambda c: (c._is_whole_months, c._is_dates, c._start.day == 1))

    @property
    def seconds(self) -> int:
        return (self.period.end - self.period.start) // SECOND

    @property
    def days(self) -> int:
        """Count to the nearest day, which absorbs a change of clocks and an end at 23:59:59."""
        return share(self.seconds, 1, of=DAY_SECONDS)

    @property
    def months(self) -> int:
        return max(share(self.days, 4_800, of=146_097), 1)  # as many as 400 years have of each

    def day_of(self, moment: datetime) -> date:
        """Return the merchant's day, or the date itself for a midnight of a period of dates."""
        local = in_zone(moment, self.zone)
        if self._is_dates and local.time() == _MIDNIGHT:
            return local.date()
        return local_day(moment, self.timezone)

    def days_before(self, moment: datetime) -> int:
        """Count the period's days before the day of this moment. It is negative before them."""
        if moment >= self.period.end:
            return self.days
        return (self.day_of(moment) - self.day_of(self.period.start)).days

    def months_begun(self, days: int) -> int:
        """Count the months that begin within the period's first so many days."""
        if days >= self.days:
            return self.months
        return bisect_left(
            range(self.months), days, key=lambda month: self.days_before(self.month_start(month))
        )

    def day_start(self, day: int) -> datetime:
        return in_zone(self._start + timedelta(days=day), UTC)

    def month_start(self, month: int) -> datetime:
        """Return when a month begins. A start at a short month's end takes the period's end day."""
        start = self._start
        shortened = (start + timedelta(days=1)).day == 1
        renews_on = max(start.day, self._end.day) if shortened else start.day
        return in_zone(start + relativedelta(months=month, day=renews_on), UTC)

    @property
    def _start(self) -> datetime:
        return in_zone(self.period.start, self.zone)

    @property
    def _end(self) -> date:
        end = in_zone(self.period.end, self.zone)
        inclusive = end.time() >= _LAST_SECOND and end.date() < date.max
        return end.date() + timedelta(days=inclusive)

    @property
    def _is_dates(self) -> bool:
        return self._start.time() == _MIDNIGHT

    @property
    def _is_whole_months(self) -> bool:
        try:
            return in_zone(self.month_start(self.months), self.zone).date() == self._end
        except ValueError:  # it ends in the year 9999, for "never"
            return False
