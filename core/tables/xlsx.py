"""Write a table as an XLSX workbook, by way of temporary files so that memory stays flat."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from core import bulkhead
from core.errors import Unavailable
from core.money import DECIMALS
from core.tables.archive import MAX_ROWS
from core.tables.cells import Amount, Cell, Sheet

_CREATED = datetime(1980, 1, 1, tzinfo=UTC)  # fixed, so that the same rows give the same bytes
_ROWS_FOR_WIDTHS = 500
_PIECE_BYTES = 64 * 1024
_LINE_END = re.compile("\r\n?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_xlsx(sheet: Sheet) -> Iterator[bytes]:
    """Yield the workbook in pieces. The first comes only once the last row is written."""
    with TemporaryDirectory(prefix="refunddesk-export-") as folder:
        path = Path(folder, "export.xlsx")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        try:
            with bulkhead.waiting_on("downloads"), xlsxwriter.Workbook(path, options) as book:
                _Writer(book).write(sheet)
        except FileCreateError as error:
            advice = "Set TMPDIR to a folder with room for it, or export CSV."
            raise Unavailable(f"The workbook could not be written: {error}. {advice}") from None
        with path.open("rb") as file:
            while piece := file.read(_PIECE_BYTES):
                yield piece


class _Writer:
    def __init__(self, book: xlsxwriter.Workbook) -> None:
        book.set_properties({"created": _CREATED})
        self.book = book
        self.header = book.add_format({"bold": True})
        self.text = book.add_format({"quote_prefix": True})  # stays text even when it is edited
        self.date = book.add_format({"num_format": r"yyyy\-mm\-dd"})
        self.amounts = [book.add_format({"num_format": f"{0:.{places}f}"}) for places in range(5)]

    def write(self, sheet: Sheet) -> None:
        """Write the rows, going on to a further worksheet whenever one is full."""
        rows = iter(sheet.rows)
        self._add_worksheet(sheet.name, sheet.columns, islice(rows, MAX_ROWS - 1))
        for number, first in enumerate(rows, 2):
            further = chain([first], islice(rows, MAX_ROWS - 2))
            self._add_worksheet(f"{sheet.name} {number}", sheet.columns, further)

    def _add_worksheet(
        self, name: str, columns: Sequence[str], rows: Iterator[Sequence[Cell]]
    ) -> None:
        worksheet = self.book.add_worksheet(name)
        worksheet.freeze_panes(1, 0)
        head = list(islice(rows, _ROWS_FOR_WIDTHS))
        for place, column in enumerate(columns):
            width = max(len(str(row[place] or "")) for row in (columns, *head))
            worksheet.set_column(place, place, min(max(width, 10), 60) + 2)
            worksheet.write_string(0, place, column, self.header)
        for number, row in enumerate(chain(head, rows), 1):
            for place, value in enumerate(row):
                if isinstance(value, Amount):
                    style = self.amounts[DECIMALS[value.currency]]
                    worksheet.write_number(number, place, Decimal(str(value)), style)
                elif isinstance(value, int):
                    worksheet.write_number(number, place, value)
                elif isinstance(value, date) and not isinstance(value, datetime):
                    worksheet.write_datetime(number, place, value, self.date)
                elif text := _text(value):
                    worksheet.write_string(number, place, text, self.text)


def _text(value: Cell) -> str:
    if isinstance(value, str):
        return value if value.isprintable() else _NOT_XML.sub(" ", _LINE_END.sub("\n", value))
    if isinstance(value, datetime):  # a spreadsheet's own times cannot carry an offset
        return value.isoformat()
    return "" if value is None else json.dumps(value, sort_keys=True)
