"""Read a report's rows, one at a time, as amounts, times and ids. Each fault names its cell."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from datetime import datetime, tzinfo

from connectors.reports.clock import Clock
from connectors.reports.rows import Kind, Report, ReportRow
from core.errors import Invalid
from core.money import DECIMALS, MAX_MINOR, parse_currency
from core.names import composed
from core.tables.notation import Notation
from core.tables.table import Table
from core.tables.text import quoted

MAX_ID_CHARACTERS = 255

FastReader = Callable[[int, list[str]], ReportRow | None]
"""Reads a row that is just as the gateway wrote it, and returns None for any other."""

_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
_GROUPED = re.compile(r"\d{1,3}([,.'\s]\d{3})+")
_WHOLE = re.compile(r"(\d+)[.,]0+")
_TOTAL = re.compile(r"(grand |sub)?totals?\b|sum\b", re.IGNORECASE)
_MATCHED = (Kind.REFUND, Kind.REFUND_FAILURE, Kind.DISPUTE, Kind.DISPUTE_REVERSAL)


class _UndatedError(Invalid):
    """The date of a row that nothing is matched with can be read in two ways."""


class Sheet:
    """Reads the current row's cells, by the keys given to `bind`. An absent cell is ""."""

    def __init__(
        self,
        table: Table,
        report: Report,
        notation: Notation,
        reopen: Callable[[], AbstractContextManager[Table]],
    ) -> None:
        self.table, self.report, self.notation = table, report, notation
        self.number = 0
        self.cells: list[str] = []
        self.places: dict[str, int] = {}
        self._clock = Clock(notation)
        self._reopen = reopen
        self._figures: list[str] = []
        self._surveyed = False
        self._left_out: dict[str, tuple[int, int]] = {}

    def bind(self, columns: Mapping[str, str | None], *, figures: list[str]) -> None:
        """Give keys to columns, each of which must exist. `figures` are the keys of amounts."""
        self.places = {key: self.table.place(name) for key, name in columns.items()}
        self._figures = figures

    def first(self, *names: str) -> str | None:
        """Return the first of a column's names that this file uses."""
        return next((name for name in names if self.table.has(name)), None)

    def rows(
        self, read: Callable[[], ReportRow | None], fast: FastReader | None = None
    ) -> Iterator[ReportRow]:
        report, undated, matched = self.report, None, False
        for number, cells in self.table.lists():
            report.count += 1
            row = fast(number, cells) if fast else None
            if row is None:
                self.number, self.cells = number, cells
                try:
                    row = self._read_row(read)
                except _UndatedError as problem:
                    undated = undated or problem
            if row is not None:
                matched = matched or row.kind in _MATCHED
                yield row
        if undated and matched:
            raise undated
        if undated:
            report.notes.append(
                f"The file has no refunds or disputes, and unclear dates were left out. {undated}"
            )
        for why, (first, count) in self._left_out.items():
            which = f"Row {first}" if count == 1 else f"{count:,} rows, from row {first},"
            report.notes.append(f"{which} left out: {why}.")
        report.notes += self.notation.conclusions()

    def leave_out(self, why: str) -> None:
        first, count = self._left_out.get(why, (self.number, 0))
        self._left_out[why] = first, count + 1

    def is_remark(self) -> bool:
        """Say whether this is a total or a footnote, which is then left out."""
        word, dated = self.text("kind"), re.search(r"\d", self.text("date"))
        if word and (dated or not _TOTAL.match(word)):
            return False
        ids = "".join(self.text(key) for key in ("entry", "id") if key in self.places)
        if dated and (re.search(r"[\d_]", ids) or any(map(self.text, self._figures))):
            raise self.fault("kind", "This is empty, so it is not known what the row is.")
        self.report.count -= 1
        self.leave_out("not a transaction")
        return True

    def fault(self, key: str, message: str, code: str | None = None) -> Invalid:
        column = quoted(self.table.names[self.places[key]])
        return Invalid(f"Row {self.number}, column {column}: {message}", code=code)

    def has(self, key: str) -> bool:
        return self.places[key] < len(self.table.names)

    def text(self, key: str) -> str:
        return self.cells[self.places[key]].strip()

    def id(self, key: str) -> str:
        text = composed(self.text(key)).removeprefix("'")
        if text.startswith('="') and text.endswith('"'):  # how some exports keep digits as text
            text = text[2:-1]
        if len(text) <= MAX_ID_CHARACTERS and (text.isalnum() or text.isidentifier()):
            return text
        if _ROUNDED.fullmatch(text) or _GROUPED.fullmatch(text):
            advice = "Use the file as it was downloaded, or open this column as text."
            raise self.fault(key, f"A spreadsheet has turned this id into {quoted(text)}. {advice}")
        if len(text) > MAX_ID_CHARACTERS or not text.isprintable():
            raise self.fault(key, f"{quoted(text)} is not an id.")
        return whole[1] if (whole := _WHOLE.fullmatch(text)) else text

    def currency(self, key: str, default: str | None = None) -> str:
        text = self.text(key)
        try:
            return default if default and not text else parse_currency(text)
        except Invalid:
            raise self.fault(key, f'{quoted(text)} is not a currency code such as "USD".') from None

    def amount(self, key: str, currency: str, *, places: int | None = None) -> int:
        """Read an amount in major units, or a whole number with that many `places` left out."""
        text = self.text(key)
        try:
            if not text:
                raise Invalid("There is no amount.")
            if places is None:
                return self.notation.minor(text, currency)
            # Of 5,200 or 5.200, only one reading is a whole number.
            thousands = _GROUPED.fullmatch(text) and not text.endswith("000")
            whole = self.notation.whole_number(re.sub(r"\D", "", text) if thousands else text)
        except Invalid as problem:
            raise self.fault(key, problem.message, problem.code) from None
        minor, rest = divmod(whole * 10 ** DECIMALS[currency], 10**places)
        if rest or abs(minor) > MAX_MINOR:
            raise self.fault(key, f"{quoted(text)} is not an amount of {currency}.")
        return int(minor)

    def amount_or_zero(self, key: str, currency: str, *, places: int | None = None) -> int:
        blank = self.text(key).strip("-$€£¥ ") == ""  # accountants write zero as a dash
        return 0 if blank else self.amount(key, currency, places=places)

    def time(self, kind: Kind, zone: tzinfo | None = None) -> datetime:
        """Read the row's time from "date", with "time" and "zone" where they are bound."""
        key = "zone"
        try:
            if key in self.places and self.text(key):
                zone = self._clock.zone(self.text(key))
            key = "date"
            clock = self.text("time") if "time" in self.places else ""
            return self._clock.moment(self.text(key), clock, zone or self.notation.zone)
        except Invalid as problem:
            fault = self.fault(key, problem.message, problem.code)
            if problem.code == "ambiguous" and kind not in _MATCHED:
                raise _UndatedError(fault.message, code=fault.code) from None
            raise fault from None

    def _read_row(self, read: Callable[[], ReportRow | None]) -> ReportRow | None:
        """Read the row. If a value is ambiguous, survey the whole file once and read it again."""
        try:
            return read()
        except Invalid as problem:
            if problem.code != "ambiguous" or self._surveyed:
                raise
        self._surveyed = True
        with self._reopen() as table:
            for number, cells in table.lists():
                with suppress(Invalid):
                    self._clock.observe(cells[self.places["date"]].strip(), row=number)
                for key in self._figures:
                    self.notation.observe_number(cells[self.places[key]].strip(), row=number)
        return read()
