"""Builds small YAML texts and workbooks that expand enormously when they are read."""

import io
import random
import zipfile
from collections.abc import Iterable
from itertools import chain

import openpyxl

_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'


def aliases(levels: int, *, merged: bool = False) -> str:
    """Write YAML in which each level repeats the one before ten times."""
    shape = "{{<<: [{}]}}" if merged else "[{}]"
    return "a0: &a0 {key: value}\n" + "".join(
        f"a{n + 1}: &a{n + 1} {shape.format(', '.join([f'*a{n}'] * 10))}\n" for n in range(levels)
    )


def workbook(rows: Iterable[str], *, strings: Iterable[str] = (), ballast: int = 0) -> bytes:
    """Build a workbook. `ballast` is bytes that do not pack, to stay in the limit on expansion."""
    book, empty, made = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.save(empty)
    ours = {
        "xl/worksheets/sheet1.xml": chain(
            [f"<worksheet {_MAIN}><sheetData>"], rows, ["</sheetData></worksheet>"]
        ),
        "xl/sharedStrings.xml": chain([f"<sst {_MAIN}>"], strings, ["</sst>"]),
    }
    listed = (
        '<Override PartName="/xl/sharedStrings.xml" ContentType="application/vnd.'
        'openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"/></Types>'
    )
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(made, "w", zipfile.ZIP_DEFLATED) as new:
        for name in {*old.namelist()} - {*ours}:
            new.writestr(name, old.read(name).replace(b"</Types>", listed.encode()))
        for name, pieces in ours.items():
            with io.TextIOWrapper(new.open(name, "w"), encoding="utf-8") as part:
                part.writelines(pieces)
        new.writestr("xl/media/image1.png", random.Random(0).randbytes(ballast))
    return made.getvalue()
