"""Copy a workbook's zip archive, leaving out or refusing whatever would fill openpyxl's memory."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NoReturn
from xml.parsers import expat
from zipfile import ZipFile

from core.errors import Invalid

MAX_PARTS = 1000
MAX_EXPANSION = 100
MAX_ROWS = 1_048_576
"""A sheet's own limit."""
MAX_SHEET_BYTES = 1000 * 10**6
MAX_STRINGS, MAX_STRINGS_BYTES = 2_000_000, 100 * 10**6
MAX_HELD_ELEMENTS, MAX_HELD_BYTES = 200_000, 10 * 10**6
"""Rows and shared strings are parsed one at a time. All other XML is held in memory."""

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_ROW, _STRING = f"{_MAIN} row", f"{_MAIN} si"
_STREAMED = {f"{_MAIN} worksheet": _ROW, f"{_MAIN} sst": _STRING}
_NEEDED_ROOTS = ("Types", "Relationships", "workbook", "styleSheet", "worksheet", "sst")
_BLOCK_BYTES = 64 * 1024
# openpyxl keeps each row's height and style to the end, and LibreOffice writes them on every row.
_ROW_ATTRIBUTES = re.compile(rb'(<(?:\w+:)?row)(?:( r="\d+")| (?!xmlns|r=)[\w:]+="[^"<]*")+')


@contextmanager
def bounded_copy(path: Path) -> Iterator[IO[bytes]]:
    """Yield a temporary, uncompressed copy of the workbook that is safe to give to openpyxl.

    `zipfile` never unpacks more than a part declares, so the declared sizes can be trusted.
    """
    with ZipFile(path) as source, _BoundedReads(TemporaryFile(buffering=0)) as file:
        unpacked = sum(part.file_size for part in source.infolist())
        allowed = max(path.stat().st_size * MAX_EXPANSION, MAX_HELD_BYTES)
        if len(source.infolist()) > MAX_PARTS or unpacked > allowed:
            _refuse()
        with ZipFile(file, "w") as copy:
            for name in dict.fromkeys(source.namelist()):
                with source.open(name) as part, copy.open(name, "w") as target:
                    _PartCopier(source.getinfo(name).file_size).copy(part, target)
        yield file


class _BoundedReads(io.BufferedRandom):
    """Refuses to be read in large pieces, as happens when a sheet poses as a part that is held."""

    def read(self, size: int | None = -1) -> bytes:
        if size and size > MAX_HELD_BYTES:
            _refuse()
        return super().read(size)


class _PartCopier:
    """Copies one part a block at a time, counting what a reader of it would keep in memory."""

    def __init__(self, size: int) -> None:
        self.size, self.item, self.needed = size, "", False
        self.items = self.held_elements = self.held_bytes = 0
        self.item_began = (0, 0)  # the elements held by then, and the place
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._root, self._end
        self.parser.StartDoctypeDeclHandler = self._doctype

    def copy(self, part: IO[bytes], target: IO[bytes]) -> None:
        """Copy the part, or as much as is harmless of one that no cell depends on."""
        try:
            while block := _ROW_ATTRIBUTES.sub(rb"\1\2", part.read(_BLOCK_BYTES)):
                self._count(block)
                target.write(block)
        except expat.ExpatError:  # it is a picture, or it stops its reader at the same place
            target.write(block)
        except Invalid:
            if self.needed:
                raise

    def _count(self, block: bytes) -> None:
        self.parser.Parse(block)
        self.held_bytes += len(block)
        if self.held_elements > MAX_HELD_ELEMENTS or self.held_bytes > MAX_HELD_BYTES:
            _refuse()
        if self.item == _ROW and self.items > MAX_ROWS:
            raise too_many_rows()
        if self.item == _STRING and self.items > MAX_STRINGS:
            _refuse()

    def _doctype(self, name: str, *details: object) -> None:
        self.needed = name.rpartition(":")[2] in _NEEDED_ROOTS
        _refuse()  # its entities could expand

    def _root(self, name: str, attributes: object) -> None:
        self.needed = name.rpartition(" ")[2] in _NEEDED_ROOTS
        self.item, self.parser.StartElementHandler = _STREAMED.get(name, ""), self._start
        if self.size > (MAX_STRINGS_BYTES if self.item == _STRING else MAX_SHEET_BYTES):
            _refuse()

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if name == self.item:
            if attributes.keys() - {"r"}:  # some that `_ROW_ATTRIBUTES` did not take out
                self.held_elements += 1
                self.held_bytes += len(str(attributes))
            self.item_began = self.held_elements, self.parser.CurrentByteIndex
        self.held_elements += 1

    def _end(self, name: str) -> None:
        if name == self.item:
            self.held_elements, began = self.item_began
            end_tag = f"</{name.removeprefix(_MAIN).strip()}>"
            self.held_bytes -= self.parser.CurrentByteIndex + len(end_tag) - began
            self.item_began = self.held_elements, self.parser.CurrentByteIndex
            self.items += 1


def too_many_rows() -> Invalid:
    return Invalid(f"The sheet is over the limit of {MAX_ROWS:,} rows.")


def _refuse() -> NoReturn:
    raise Invalid("This workbook unpacks to more than can be read. Save the sheet as CSV.")
