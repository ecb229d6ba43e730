"""Read the cells of one order's rows, in any table format."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from typing import Any, TypeVar

from connectors.order_files.entries import Entry, Fault
from core.errors import Invalid
from core.money import format_amount, parse_currency
from core.tables.notation import Notation
from core.tables.table import Row
from core.tables.text import quoted

T = TypeVar("T")


_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_formatted = lru_cache(8192)(format_amount)


class BadCell(Invalid):
    def __init__(self, row: int, key: str | None, message: str, code: str = "invalid") -> None:
        super().__init__(message, code=code, field=key)
        self.row = row


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Names one file's columns by our keys, which always include `reference` and `unit_price`."""

    columns: Mapping[str, str]
    numbers: Collection[str]
    times: Collection[str]
    identifying: Collection[str]  # cells that the rows of one order repeat or leave empty
    paths: Mapping[str, str]  # the key behind each field of the document, as in `lines.sku`
    constants: Mapping[str, str] = field(default_factory=dict)

    def name(self, key: str | None) -> str | None:
        return self.columns.get(key or "", key)


class OrderRows:
    """Holds the rows of one order, with the faults found in them so far."""

    def __init__(self, reference: str, rows: list[Row], layout: Layout, notation: Notation) -> None:
        self.reference, self.rows = reference, rows
        self.layout, self.notation = layout, notation
        self.faults: dict[int, Fault] = {}
        self.rows_of: dict[str, int] = {}  # by key
        self.currency = ""

    def refuse(self, bad: BadCell) -> None:
        fault = Fault.of(bad, row=bad.row, order=self.reference)
        self.faults.setdefault(bad.row, replace(fault, field=self.layout.name(bad.field)))

    def bad(self, key: str, message: str, code: str = "invalid") -> BadCell:
        """Make a fault of the whole order, at the row that gave `key`."""
        return BadCell(self.rows_of.get(key, self.rows[0].number), key, message, code)

    def each(self, read: Callable[[Row], T]) -> list[T]:
        """Read every row, going on past a bad one so that one run shows them all."""
        results = []
        for row in self.rows:
            try:
                results.append(read(row))
            except BadCell as bad:
                self.refuse(bad)
        return results

    def cell(self, row: Row, key: str, parse: Callable[[str], T]) -> T | None:
        return self.needed(row, key, parse) if key in row.cells else None

    def needed(self, row: Row, key: str, parse: Callable[[str], T]) -> T:
        if key not in row.cells:
            raise BadCell(row.number, key, "This cell is empty.", "missing")
        try:
            return parse(row.cells[key])
        except Invalid as problem:
            raise BadCell(row.number, key, problem.message, problem.code) from None

    def stated(self, key: str, parse: Callable[[str], T]) -> Iterator[tuple[Row, T]]:
        """Yield each different spelling of an order's cell, at the first row that has it."""
        seen = set()
        for row in self.rows if key in self.layout.columns else ():
            if key in row.cells and row.cells[key] not in seen:
                seen.add(row.cells[key])
                self.rows_of.setdefault(key, row.number)
                yield row, self.needed(row, key, parse)
        if not seen and key in self.layout.constants:
            row = Row(self.rows[0].number, {key: self.layout.constants[key]})
            yield row, self.needed(row, key, parse)

    def shared(self, key: str, parse: Callable[[str], T]) -> T | None:
        """Read a fact of the whole order. Any row may give it, and all that do must agree."""
        found = list(self.stated(key, parse))
        for row, value in found[1:]:
            if value != found[0][1]:
                raise self.disagreement(key, row, found[0][0])
        return found[0][1] if found else None

    def required(self, key: str, parse: Callable[[str], T]) -> T:
        value = self.shared(key, parse)
        if value is None:
            raise self.bad(key, "This cell is empty.", "missing")
        return value

    def disagreement(self, key: str, row: Row, first: Row) -> BadCell:
        here, there = quoted(row.cells[key]), quoted(first.cells[key])
        message = f"{here} differs from {there} in row {first.number}, of the same order."
        return BadCell(row.number, key, message, "rows_disagree")

    def read_currency(self) -> str:
        self.currency = self.required("currency", _currency)
        return self.currency

    def minor(self, text: str) -> int:
        minor = self.notation.minor(text, self.currency)
        if minor < 0:
            raise Invalid(f"{quoted(text)} is negative.", code="negative_amount")
        return minor

    def amount(self, text: str) -> str:
        """Read an amount, and return it as the API writes it."""
        return _formatted(self.minor(text), self.currency)

    def quantity(self, text: str) -> int:
        units = self.notation.whole_number(text)
        if units < 1:
            message = f"{quoted(text)} is not a quantity sold: that is 1 or more."
            raise Invalid(message, code="quantity_below_one")
        return units

    def entry(self, document: Any = None, *, lines: Iterable[Row] = (), **more: Any) -> Entry:
        paths = self.layout.paths.items()
        return Entry(
            reference=self.reference,
            first_row=self.rows[0].number,
            rows=len(self.rows),
            document=document,
            faults=[self.faults[number] for number in sorted(self.faults)],
            rows_of={path: self.rows_of[key] for path, key in paths if key in self.rows_of}
            | {f"lines[{index}]": row.number for index, row in enumerate(lines)},
            columns_of={path: self.layout.name(key) or key for path, key in paths},
            **more,
        )


def _currency(text: str) -> str:
    try:
        return parse_currency(text)
    except Invalid as problem:
        raise Invalid(f"{quoted(text)} is no currency. {problem.message}") from None


def identifier(text: str) -> str:
    if _ROUNDED_ID.fullmatch(text):
        raise Invalid(
            f"A spreadsheet has rounded this id to {quoted(text)}. Export it again, as text.",
            code="rounded_id",
        )
    return text


def stamp(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None
