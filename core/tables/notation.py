"""Read numbers and dates as one file writes them, and refuse a value that has two readings."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import datetime, tzinfo
from decimal import Decimal
from functools import lru_cache
from typing import TypeVar

from core.errors import Invalid
from core.money import parse_amount
from core.tables.numbers import MARKS, read_number
from core.tables.table import plain
from core.tables.text import quoted
from core.tables.times import ORDERS, read_time

T = TypeVar("T", Decimal, datetime)

_REMEMBERED = 8192
_TRUTHS = dict.fromkeys(("true", "yes", "y", "1"), True)
_TRUTHS |= dict.fromkeys(("false", "no", "n", "0"), False)


class _Convention:
    """One choice that a file makes: stated by an option, or shown by values that allow no other."""

    def __init__(self, option: str, choices: Collection[str], stated: str | None) -> None:
        self.option, self.stated = option, stated
        self.possible = set(choices)
        self.shown_by = ""
        self.relied_on = False

    def observe(self, readings: Mapping[str, object], text: str, row: int) -> bool:
        """Narrow the choices by one value, and say whether it ruled any out."""
        if not readings or "" in readings or self.possible <= readings.keys():
            return False
        self.possible &= readings.keys()
        self.shown_by = f"{quoted(text)} in row {row}"
        return True

    def choose(self, readings: Mapping[str, T], text: str) -> T:
        if "" in readings:
            return readings[""]
        if self.stated:
            if self.stated not in readings:
                raise Invalid(f"{quoted(text)} does not fit {self.option} {self.stated}.")
            return readings[self.stated]
        values = set(readings.values())
        if len(values) > 1:
            values = {readings[choice] for choice in self.possible & readings.keys()}
            if len(values) != 1:
                options = " or ".join(f"{self.option} {choice}" for choice in readings)
                message = f"{quoted(text)} can be read in more than one way. Add {options}."
                raise Invalid(message, code="ambiguous")
            self.relied_on = True
        return values.pop()


class Notation:
    """Reads one file's numbers and times under the decimal mark and date order that it uses.

    A reader that can pass over its file twice should `observe` every value first: one 25/12/2026
    then settles 01/02/2026, and one 2.55 settles 1,250, unless another contradicts it.
    """

    def __init__(
        self, zone: tzinfo, *, date_order: str | None = None, decimal_mark: str | None = None
    ) -> None:
        self.zone, self.decimal_mark = zone, decimal_mark
        self._order = _Convention("--date-order", ORDERS, date_order)
        self._mark = _Convention("--decimal-mark", MARKS, decimal_mark)
        # A large file repeats a few thousand prices and quantities.
        self.minor = lru_cache(_REMEMBERED)(self._minor)
        self.whole_number = lru_cache(_REMEMBERED)(self._whole_number)
        self._observed: set[str] = set()

    def observe_number(self, text: str, *, row: int) -> None:
        if text in self._observed:
            return
        if len(self._observed) < _REMEMBERED:
            self._observed.add(text[:100])
        if self._mark.observe(read_number(text).values, text, row):
            self.minor.cache_clear()
            self.whole_number.cache_clear()

    def observe_time(self, text: str, *, row: int) -> None:
        if text[4:5] != "-" or not text[:4].isdigit():  # a year in front shows nothing
            with suppress(Invalid):
                self._order.observe(read_time(text, self.zone), text, row)

    def conclusions(self) -> list[str]:
        """Tell the user which options were inferred from the file itself."""
        return [
            f"Read as with {each.option} {min(each.possible)}, because of {each.shown_by}."
            for each in (self._order, self._mark)
            if each.relied_on
        ]

    def number(self, text: str, *, currency: str | None = None) -> Decimal:
        values, currencies = read_number(text)
        if not values or (currencies and not currency):
            advice = " A spreadsheet may have rounded it." if "E+" in text.upper() else ""
            raise Invalid(f"{quoted(text)} is not a number.{advice}", code="not_a_number")
        if currencies and currency not in currencies:
            raise Invalid(f"{quoted(text)} is not in {currency}.", code="other_currency")
        return self._mark.choose(values, text)

    def _whole_number(self, text: str) -> int:
        number = self.number(text)
        if number != int(number):
            raise Invalid(f"{quoted(text)} is not a whole number.", code="not_whole")
        return int(number)

    def _minor(self, text: str, currency: str) -> int:
        """Read a signed amount in minor units. Nothing is rounded."""
        number = self.number(text, currency=currency)
        try:
            minor = parse_amount(f"{number.copy_abs():f}", currency)
        except Invalid as problem:
            problem.code = "too_large" if number.adjusted() > 10 else "too_fine"
            raise
        return -minor if number < 0 else minor

    def time(self, text: str, zone: tzinfo | None = None) -> datetime:
        """Read a date or a time, and return it in UTC."""
        if readings := read_time(text, zone or self.zone):
            return self._order.choose(readings, text)
        message = f"{quoted(text)} is not a date. Write it like 2026-11-02 or 2026-11-02 15:04."
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):
            message = f"{quoted(text)} is a spreadsheet's day number. Format the column as dates."
        raise Invalid(message, code="not_a_date")

    @staticmethod
    def truth(text: str) -> bool:
        if plain(text) not in _TRUTHS:
            raise Invalid(f"{quoted(text)} is neither true nor false.")
        return _TRUTHS[plain(text)]
