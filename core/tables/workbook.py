"""Stream an XLSX workbook's sheet as lines of CSV, so that one reader serves both."""

import csv
import errno
import io
import warnings
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from core.errors import Invalid, Unavailable
from core.tables.archive import MAX_ROWS, bounded_copy, too_many_rows
from core.tables.table import (
    MAX_COLUMNS,
    MAX_LINES_TO_HEADER,
    MAX_ROW_CHARACTERS,
    plain,
    row_too_long,
)
from core.tables.text import quoted

_KEPT_DIGITS = 15


@contextmanager
def open_workbook(path: Path, *, expected: Collection[str]) -> Iterator[Iterator[str]]:
    """Open the visible sheet whose header holds the most of the `expected` names."""
    with ExitStack() as stack:
        with _damage_named(), warnings.catch_warnings(action="ignore"):  # of features it drops
            file = stack.enter_context(bounded_copy(path))
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        stack.callback(book.close)
        yield _lines(_choose(book.worksheets, {plain(name) for name in expected}))


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except Invalid:
        raise
    except Exception as error:  # on a malformed part, openpyxl raises whatever it trips on
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            advice = "Set TMPDIR to a folder with room for it."
            raise Unavailable(f"There is no room to unpack the workbook. {advice}") from None
        raise Invalid(
            "This is a zip archive, but no XLSX workbook that can be read."
            " Save the sheet as CSV, or again as XLSX.",
            code="not_a_workbook",
        ) from None


def _choose(sheets: list[Any], expected: set[str]) -> Any:
    scores = {}
    for sheet in sheets:
        head = list(islice(_rows(sheet), MAX_LINES_TO_HEADER))
        if sheet.sheet_state == "visible" and any(head):
            scores[sheet] = max(len(expected.intersection(map(plain, row))) for row in head)
    if not scores:
        raise Invalid("The workbook is empty.", code="empty")
    best, *others = sorted(scores, key=lambda sheet: -scores[sheet])
    if others and scores[others[0]] == scores[best] > 0:
        raise Invalid(
            f"The sheets {quoted(best.title)} and {quoted(others[0].title)} both have the columns."
            " Save each as a file of its own."
        )
    return best


def _lines(sheet: Any) -> Iterator[str]:
    line = io.StringIO()
    writer = csv.writer(line)
    for row in _rows(sheet):
        line.seek(0)
        line.truncate()
        writer.writerow(row)
        yield line.getvalue()


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # the size that a sheet states can be too small
    with _damage_named():
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > MAX_ROWS:  # a row can claim any number
                raise too_many_rows()
            row = [_text(cell) for cell in cells]
            while row and not row[-1]:
                row.pop()
            if len(row) > MAX_COLUMNS:
                raise Invalid(f"Row {number} is over the limit of {MAX_COLUMNS:,} columns.")
            if sum(map(len, row)) > MAX_ROW_CHARACTERS:  # its cells can share one long string
                raise row_too_long(number)
            yield row


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str() | bool():
            return str(value)
        case int() | float():
            return _number(value, percent=cell.number_format.endswith("%"))
        case datetime():
            moment = (value + timedelta(milliseconds=500)).replace(microsecond=0)
            return str(moment.date() if moment.time() == time() else moment)
        case time():
            return value.isoformat("seconds")
    return str(value)


def _number(value: float, *, percent: bool) -> str:
    """Format the digits that a spreadsheet shows, without the noise of binary fractions."""
    number = Decimal(f"{value:.{_KEPT_DIGITS}g}")
    if not number.is_finite() or abs(number.adjusted()) >= _KEPT_DIGITS:
        return f"{number:E}"  # as the spreadsheet says that it has lost digits
    if percent:
        return f"{number.scaleb(2):f}%"
    # With a fourth decimal, 1.250 cannot be taken for a thousand and more.
    return f"{number:.4f}" if number.as_tuple().exponent == -3 else f"{number:f}"
