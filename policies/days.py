"""Days as the merchant's calendar counts them."""

from datetime import date, datetime
from zoneinfo import ZoneInfo


def local_day(moment: datetime, timezone: str) -> date:
    try:
        return moment.astimezone(ZoneInfo(timezone)).date()
    except OverflowError:  # shops write the years 1 and 9999 for "unknown" and "never"
        return moment.date()


def days_between(start: datetime, end: datetime, timezone: str) -> int:
    return (local_day(end, timezone) - local_day(start, timezone)).days
