"""An XLSX workbook, written while it is being downloaded.

openpyxl and XlsxWriter yield nothing until the last row is in, which for a million rows is
longer than a proxy waits. Only the few parts that a plain table needs are written here.
"""

import io
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import chain, islice
from typing import Any
from xml.sax.saxutils import escape

from core.money import DECIMALS
from core.tables.archive import MAX_ROWS
from core.tables.cells import Amount, Cell, Sheet

"""Excel's limit. Further rows go on further sheets, each under the header."""
MAX_SHEET_BYTES = 1_500_000_000
"""Beyond 2 GB a part needs ZIP64, which some spreadsheets cannot open."""
MAX_CELL_CHARACTERS = 32_767

_ROWS_AT_ONCE = 500
_DAY_ZERO = date(1899, 12, 30)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"

# A style's number is its place in this list. An amount's is _AMOUNT plus its decimals.
_HEADER, _TEXT, _DATE, _AMOUNT = 1, 2, 3, 4
_FORMATS = ["yyyy\\-mm\\-dd", *(f"0.{'0' * places}".rstrip(".") for places in range(5))]
_STYLES = [
    "",
    'fontId="1" applyFont="1"',
    'quotePrefix="1"',  # stays text even when someone edits the cell
    *(f'numFmtId="{164 + n}" applyNumberFormat="1"' for n in range(len(_FORMATS))),
]


class _Pipe(io.RawIOBase):
    """It cannot seek, so `zipfile` writes straight on."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)


def zip_entry(name: str) -> zipfile.ZipInfo:
    """With no time or system of its own, so that an archive repeats."""
    entry = zipfile.ZipInfo(name)
    entry.compress_type, entry.create_system = zipfile.ZIP_DEFLATED, 0
    return entry


def write_xlsx(sheet: Sheet) -> Iterator[bytes]:
    pipe, rows, count = _Pipe(), iter(sheet.rows), 0
    with zipfile.ZipFile(pipe, "w") as archive:
        ahead = list(islice(rows, 1))
        while ahead or not count:
            count += 1
            with archive.open(zip_entry(f"xl/worksheets/sheet{count}.xml"), "w") as part:
                for piece in _worksheet(sheet.columns, chain(ahead, rows)):
                    part.write(piece)
                    if packed := pipe.drain():
                        yield packed
            ahead = list(islice(rows, 1))
        for name, text in _frame(sheet.name, count).items():
            archive.writestr(zip_entry(name), text)
    yield pipe.drain()


def _worksheet(columns: Sequence[str], rows: Iterator[Sequence[Cell]]) -> Iterator[bytes]:
    """Takes from `rows` no more than fit."""
    batch = list(islice(rows, min(_ROWS_AT_ONCE, MAX_ROWS - 1)))
    widths = (
        max(len(str(row[place] or "")) for row in (columns, *batch))
        for place in range(len(columns))
    )
    sizes = "".join(
        f'<col min="{n}" max="{n}" width="{min(max(width, 10), 60) + 3}" customWidth="1"/>'
        for n, width in enumerate(widths, 1)
    )
    header = "".join(_text(name, _HEADER) for name in columns)
    yield (
        f'<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f'</sheetView></sheetViews><cols>{sizes}</cols><sheetData><row r="1">{header}</row>'
    ).encode()
    number, size = 1, 0
    while batch:
        piece = "".join(
            f'<row r="{n}">{"".join(map(_cell, row))}</row>'
            for n, row in enumerate(batch, number + 1)
        ).encode()
        yield piece
        number, size = number + len(batch), size + len(piece)
        room = MAX_ROWS - number if size < MAX_SHEET_BYTES else 0
        batch = list(islice(rows, min(_ROWS_AT_ONCE, room)))
    yield b"</sheetData></worksheet>"


def _cell(value: Cell) -> str:
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, str):
        return _text(value, _TEXT)
    if isinstance(value, Amount):
        return f'<c s="{_AMOUNT + DECIMALS[value.currency]}"><v>{value}</v></c>'
    if isinstance(value, datetime):  # a spreadsheet's own times cannot carry an offset
        return _text(value.isoformat(), _TEXT)
    if isinstance(value, date):
        return f'<c s="{_DATE}"><v>{(value - _DAY_ZERO).days}</v></c>'
    if isinstance(value, int):
        return f"<c><v>{value}</v></c>"
    return _text(json.dumps(value, sort_keys=True), _TEXT)


def _text(text: str, style: int) -> str:
    kept = ""
    if len(text) > MAX_CELL_CHARACTERS or not text.isidentifier():
        text, kept = escape(_NOT_XML.sub(" ", text[:MAX_CELL_CHARACTERS])), ' xml:space="preserve"'
    return f'<c s="{style}" t="inlineStr"><is><t{kept}>{text}</t></is></c>'


def _frame(name: str, count: int) -> dict[str, str]:
    """The parts that tie the sheets together, which come last since their number is then known."""
    numbers = range(1, count + 1)
    parts = {f"worksheets/sheet{n}.xml": "worksheet" for n in numbers} | {"styles.xml": "styles"}
    sheets = "".join(
        f'<sheet name="{name}{f" {n}" if n > 1 else ""}" sheetId="{n}" r:id="rId{n}"/>'
        for n in numbers
    )
    types = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{_TYPE}.{kind}+xml"/>'
        for part, kind in (parts | {"workbook.xml": "sheet.main"}).items()
    )
    return {
        "xl/styles.xml": _stylesheet(),
        "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/><Default Extension="rels"'
        f' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
    }


def _relationships(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for n, (target, kind) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _stylesheet() -> str:
    formats = "".join(
        f'<numFmt numFmtId="{164 + n}" formatCode="{code}"/>' for n, code in enumerate(_FORMATS)
    )
    font = '<sz val="11"/><name val="Calibri"/>'
    styles = "".join(f'<xf xfId="0" {style}/>' for style in _STYLES)
    return (
        f'<styleSheet xmlns="{_MAIN}"><numFmts>{formats}</numFmts>'
        f"<fonts><font>{font}</font><font><b/>{font}</font></fonts>"
        '<fills><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
        f"<cellXfs>{styles}</cellXfs>"
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )
