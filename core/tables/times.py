"""Read the moments that a written date could be, under each order of day, month and year."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache, partial

from dateutil import parser

from core.errors import Invalid
from core.tables.text import quoted

ORDERS = ("dmy", "mdy", "ymd")

_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?")
_NUMERIC = re.compile(r"(?<![\d:])(\d{4}|\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])\.?")
_MONTH = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_CLOCK = re.compile(r"\d:\d\d|\d ?[ap]\.?m", re.IGNORECASE)
_HOURS = {
    "PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "EST": -5, "EDT": -4, "CET": 1, "CEST": 2, "JST": 9,
}  # fmt: skip


@lru_cache(maxsize=8192)
def read_time(text: str, zone: tzinfo) -> Mapping[str, datetime]:
    """Return the text's readings by date order, or under "" if it needs no order.

    A time without an offset is in `zone`, and a bare date is its midnight. No missing part of a
    date is filled in.
    """
    moments = {}
    for order, spelling in _spellings(" ".join(text.split())).items() if len(text) < 80 else ():
        with suppress(ValueError, ArithmeticError):
            moments[order] = _parse(spelling, zone).astimezone(UTC)
    return moments


def _spellings(text: str) -> dict[str, str]:
    """Rewrite the text once for each date that it could name, leaving dateutil no choice."""
    if _ISO.fullmatch(text) or re.fullmatch(r"(19|20)\d{6}(T\d{4,6}Z?)?", text):
        return {"": text}
    if re.fullmatch(r"1\d{9}", text):  # seconds since 1970
        return {"": datetime.fromtimestamp(int(text), UTC).isoformat()}
    # dateutil reads "GMT+1" as POSIX does, with the sign reversed.
    text = re.sub(r"\b(?:GMT|UTC) ?(?=[+-]\d)", " ", text, flags=re.IGNORECASE)
    if _MONTH.search(text):
        return {"": text}
    found = _NUMERIC.search(text)
    if found is None:
        return {}
    rest = f"{text[: found.start()]} {text[found.end() :].lstrip('T, ')}"
    if re.search(r"\d", rest) and not _CLOCK.search(rest):
        return {}
    spellings = {}
    for order in ORDERS:
        part = dict(zip(order, found.group(1, 3, 4), strict=True))
        if len(part["y"]) > 1 and len(part["d"]) <= 2 and len(part["m"]) <= 2:
            year = int(part["y"])
            year += 0 if len(part["y"]) == 4 else 2000 if year < 70 else 1900
            with suppress(ValueError):
                day = date(year, int(part["m"]), int(part["d"]))
                spellings["" if len(found[1]) == 4 else order] = f"{day} {rest}".strip()
    return spellings


def _parse(text: str, zone: tzinfo) -> datetime:
    if _ISO.fullmatch(text):
        moment = datetime.fromisoformat(text)
    else:
        moment, again = (
            parser.parse(text, default=default, tzinfos=partial(_zone_named, zone))
            for default in (datetime(2000, 1, 1, tzinfo=zone), datetime(2004, 3, 2, tzinfo=zone))
        )
        if moment.date() != again.date():
            raise ValueError("The day, month or year is missing.")
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _zone_named(zone: tzinfo, name: str | None, offset: int | None) -> tzinfo:
    if offset is not None:
        return timezone(timedelta(seconds=offset))
    if name is None:
        return zone
    for month in (1, 7):  # BST, CST and IST each name several zones, so they count only as ours
        ours = datetime(datetime.now(UTC).year, month, 1, tzinfo=zone)
        if ours.tzname() == name:
            return timezone(ours.utcoffset() or timedelta())
    if name in _HOURS:
        return timezone(timedelta(hours=_HOURS[name]))
    raise Invalid(f"The zone {quoted(name)} is unclear. Write an offset, such as +01:00.")
