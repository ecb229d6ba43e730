"""Read a report's times. Nearly every row has its own, so only the day takes the slow way."""

import re
from datetime import UTC, date, datetime, time, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from core.errors import Invalid
from core.tables.notation import Notation
from core.tables.text import quoted
from core.tables.times import read_time

_REMEMBERED = 4096
_PARTS = re.compile(
    r"(?P<day>[\d/.-]{6,10})[ T]+(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d))? ?(?P<half>[AP]M)? ?(?P<zone>Z|[+-]\d\d:?\d\d)?",
    re.ASCII,
)
# Square names zones as Ruby on Rails does: by a city, or by one of these.
_REGIONS = {
    "Eastern Time (US & Canada)": "America/New_York",
    "Central Time (US & Canada)": "America/Chicago",
    "Mountain Time (US & Canada)": "America/Denver",
    "Pacific Time (US & Canada)": "America/Los_Angeles",
    "Atlantic Time (Canada)": "America/Halifax",
    "Indiana (East)": "America/Indiana/Indianapolis",
    "Edinburgh": "Europe/London",
    "Osaka": "Asia/Tokyo",
    "Sapporo": "Asia/Tokyo",
}


class Clock:
    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self._day = lru_cache(_REMEMBERED)(self._read_day)
        self.zone = lru_cache(_REMEMBERED)(self._read_zone)

    def observe(self, text: str, *, row: int) -> None:
        parts = _PARTS.fullmatch(text)
        self._notation.observe_time(parts["day"] if parts else text, row=row)

    def moment(self, day: str, clock: str, zone: tzinfo) -> datetime:
        """Read a day and a time of day. `zone` is for a time that states none."""
        if not day:
            raise Invalid("There is no date.")
        text = f"{day} {clock}".strip()
        parts = _PARTS.fullmatch(text)
        if parts is None:
            moment = self._notation.time(text, zone)
        else:
            hour = int(parts["hour"])
            if parts["half"]:
                hour = hour % 12 + (12 if parts["half"] == "PM" else 0)
            moment = datetime.combine(
                self._day(parts["day"]),
                time(hour, int(parts["minute"]), int(parts["second"] or 0)),
                self.zone(parts["zone"]) if parts["zone"] else zone,
            )
        if not 1990 <= moment.year < 2200:
            raise Invalid(f"{quoted(text)} is not a date on which money can have moved.")
        return moment

    def _read_day(self, text: str) -> date:
        return self._notation.time(text, UTC).date()

    def _read_zone(self, name: str) -> tzinfo:
        if not re.fullmatch(r"[A-Za-z]{1,3}|[A-Za-z]{2}[SsDd][Tt]|(GMT|UTC)? ?[+-][\d:]+", name):
            if known := _zones().get(name.casefold()):
                return ZoneInfo(known)
        else:
            try:
                noon = read_time(f"1 Jan 2000 12:00 {name.upper()}", self._notation.zone).get("")
            except Invalid:
                advice = "Add --timezone with a place that keeps it, such as Europe/London."
                raise Invalid(f"The zone {quoted(name)} is unclear. {advice}") from None
            if noon:
                return timezone(datetime(2000, 1, 1, 12, tzinfo=UTC) - noon)
        raise Invalid(f"{quoted(name)} is not a zone. Write one such as Europe/London or +01:00.")


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones())
    cities = {name.rpartition("/")[2].replace("_", " "): name for name in names}
    whole = dict(zip(names, names, strict=True))
    return {name.casefold(): zone for name, zone in (cities | whole | _REGIONS).items()}
