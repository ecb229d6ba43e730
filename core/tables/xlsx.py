"""Write a table as an XLSX workbook, a piece at a time.

XlsxWriter gives out no byte until it has the last row, which can outlast a proxy's timeout. So it
makes the workbook with its sheets empty, and the rows go into those as the archive is sent.
"""

import io
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from itertools import chain, islice
from xml.sax.saxutils import escape

import xlsxwriter

from core.money import DECIMALS
from core.tables.archive import MAX_ROWS
from core.tables.cells import Amount, Cell, Sheet

MAX_SHEET_BYTES = 2_000_000_000
"""A part over 2 GiB would need ZIP64, which has to be chosen before its first byte."""
MAX_CELL_CHARACTERS = 32_767

_CREATED = datetime(1980, 1, 1, tzinfo=UTC)  # fixed, so that the same rows give the same bytes
_DAY_ZERO = date(1899, 12, 30)
_ROWS_FOR_WIDTHS = 500
_LINE_END = re.compile("\r\n?")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # a spreadsheet reads _x0041_ as A
_STYLES: dict[str | int, dict[str, object]] = {
    "header": {"bold": True},
    "text": {"quote_prefix": True},  # stays text even when it is edited
    "date": {"num_format": r"yyyy\-mm\-dd"},
    **{places: {"num_format": f"{0:.{places}f}"} for places in range(5)},
}


def write_xlsx(sheet: Sheet) -> Iterator[bytes]:
    """Yield the workbook as its rows come, going on to a further worksheet whenever one is full."""
    pipe, rows, names = _Pipe(), iter(sheet.rows), [sheet.name]
    head = list(islice(rows, _ROWS_FOR_WIDTHS))
    widths = [
        max(len(str(row[place] or "")) for row in (sheet.columns, *head))
        for place in range(len(sheet.columns))
    ]
    rows = chain(head, rows)
    with zipfile.ZipFile(pipe, "w") as archive:
        while True:
            parts, path = _empty_workbook(names, widths), f"xl/worksheets/sheet{len(names)}.xml"
            with archive.open(_entry(path), "w") as part:
                for xml in _filled(parts[path].decode(), sheet.columns, rows):
                    part.write(xml)
                    yield from pipe.drain()
            if (following := next(rows, None)) is None:
                break
            rows = chain([following], rows)
            names.append(f"{sheet.name} {len(names) + 1}")
        for path, content in parts.items():  # these name every sheet, so they come last
            if path not in archive.namelist():
                archive.writestr(_entry(path), content)
    yield from pipe.drain()


class _Pipe(io.RawIOBase):
    """Holds what `zipfile` has written. It cannot seek, so nothing in it is changed later."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        if data:
            self._pieces.append(data)
        return len(data)

    def drain(self) -> list[bytes]:
        pieces, self._pieces = self._pieces, []
        return pieces


def _entry(path: str) -> zipfile.ZipInfo:
    """Describe a compressed file with no time of its own."""
    entry = zipfile.ZipInfo(path)
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry


def _empty_workbook(names: Sequence[str], widths: Sequence[int]) -> dict[str, bytes]:
    """Return a workbook's files by path. Each sheet holds only one blank cell of each style."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        styles = [book.add_format(style) for style in _STYLES.values()]
        for name in names:
            worksheet = book.add_worksheet(name)
            worksheet.freeze_panes(1, 0)
            for place, width in enumerate(widths):
                worksheet.set_column(place, place, min(max(width, 10), 60) + 2)
            for place, style in enumerate(styles):
                worksheet.write_blank(0, place, None, style)
    with zipfile.ZipFile(file) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


def _filled(empty: str, columns: Sequence[str], rows: Iterator[Sequence[Cell]]) -> Iterator[bytes]:
    """Yield an empty sheet's XML with rows in place of its blank cells, taking as many as fit."""
    before, blanks, after = re.split("</?sheetData>", re.sub("<dimension [^>]*>", "", empty))
    styles = dict(zip(_STYLES, re.findall(r' s="(\d+)"', blanks), strict=True))
    header = "".join(_text_cell(column, styles["header"]) for column in columns)
    yield f'{before}<sheetData><row r="1">{header}</row>'.encode()
    size = 0
    for number, row in enumerate(islice(rows, MAX_ROWS - 1), 2):
        xml = f'<row r="{number}">{"".join([_cell(value, styles) for value in row])}</row>'.encode()
        yield xml
        if (size := size + len(xml)) > MAX_SHEET_BYTES:
            break
    yield f"</sheetData>{after}".encode()


def _cell(value: Cell, styles: dict[str | int, str]) -> str:
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, str):
        return _text_cell(value, styles["text"])
    if isinstance(value, Amount):
        return f'<c s="{styles[DECIMALS[value.currency]]}"><v>{value}</v></c>'
    if isinstance(value, int):
        return f"<c><v>{value:d}</v></c>"
    if isinstance(value, datetime):  # a spreadsheet's own times cannot carry an offset
        return _text_cell(value.isoformat(), styles["text"])
    if isinstance(value, date):
        return f'<c s="{styles["date"]}"><v>{(value - _DAY_ZERO).days}</v></c>'
    return _text_cell(json.dumps(value, sort_keys=True), styles["text"])


def _text_cell(text: str, style: str) -> str:
    if not text.isprintable():
        text = _NOT_XML.sub(" ", _LINE_END.sub("\n", text))
    text = escape(_LIKE_AN_ESCAPE.sub("_x005F_", text[:MAX_CELL_CHARACTERS]))
    return f'<c s="{style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
