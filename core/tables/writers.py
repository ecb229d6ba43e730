"""Write a table as CSV, XLSX or JSON, a piece at a time. The same rows give the same bytes."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from importlib import import_module
from itertools import islice
from typing import Any, NamedTuple

from core.tables.cells import Amount, Cell, Sheet

_ROWS_AT_ONCE = 500
# Where semicolons separate cells, a spreadsheet starts a new one after each.
_FORMULA = re.compile(r"""(?:^|(?<=;))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])|^(?=[\t\r])""")


def _csv_cell(value: Cell) -> object:
    if isinstance(value, str):
        return value if value.isidentifier() else _FORMULA.sub("'", value)
    if isinstance(value, date):
        return value.isoformat()
    return _csv_cell(json.dumps(value, sort_keys=True)) if isinstance(value, dict) else value


def _write_xlsx(sheet: Sheet) -> Iterator[bytes]:
    """Write a workbook. XlsxWriter is large, so only a process that is asked imports it."""
    yield from import_module("core.tables.xlsx").write_xlsx(sheet)


def write_csv(sheet: Sheet) -> Iterator[bytes]:
    rows = iter(sheet.rows)
    batch: list[Sequence[Cell]] = [sheet.columns]
    while batch:
        text = io.StringIO()
        csv.writer(text).writerows(map(_csv_cell, row) for row in batch)
        yield text.getvalue().encode()
        batch = list(islice(rows, _ROWS_AT_ONCE))


def _json_row(columns: Sequence[str], row: Sequence[Cell]) -> str:
    """Write a row as an object. An amount is a decimal string, with its minor units beside it."""
    record: dict[str, Any] = {}
    for name, value in zip(columns, row, strict=True):
        if isinstance(value, Amount):
            record[name], record[f"{name}_minor"] = str(value), value.minor
        else:
            record[name] = value.isoformat() if isinstance(value, date) else value
    return json.dumps(record)


def write_json(sheet: Sheet) -> Iterator[bytes]:
    """Write one array, with an object on each line."""
    rows, before = iter(sheet.rows), "\n"
    yield b"["
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        yield (before + ",\n".join(_json_row(sheet.columns, row) for row in batch)).encode()
        before = ",\n"
    yield b"\n]\n"


class Format(NamedTuple):
    write: Callable[[Sheet], Iterator[bytes]]
    media_type: str


FORMATS = {
    "csv": Format(write_csv, "text/csv; charset=utf-8"),
    "xlsx": Format(
        _write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    ),
    "json": Format(write_json, "application/json"),
}
