"""A workbook's zip archive, which opens no part that would fill the memory."""

import zipfile
from contextlib import suppress
from typing import IO, Any, NoReturn
from xml.parsers import expat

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
_BLOCK_BYTES = 64 * 1024


class Archive(zipfile.ZipFile):
    """`zipfile` never unpacks more than a part declares, so the declared sizes can be trusted."""

    def __init__(self, file: IO[bytes], *, packed_bytes: int) -> None:
        super().__init__(file)
        self._checked: set[str] = set()
        unpacked = sum(part.file_size for part in self.filelist)
        allowed = max(packed_bytes * MAX_EXPANSION, MAX_HELD_BYTES)
        if len(self.filelist) > MAX_PARTS or unpacked > allowed:
            _refuse()

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        if self.getinfo(name).file_size > MAX_HELD_BYTES:
            _refuse()
        return super().read(name, pwd)

    def open(self, name: Any, *arguments: Any, **options: Any) -> IO[bytes]:
        if name not in self._checked:
            # A part that is no XML is a picture, or stops its reader at the same place.
            with super().open(name) as part, suppress(expat.ExpatError):
                _Survey(self.getinfo(name).file_size).read(part)
            self._checked.add(name)
        return super().open(name, *arguments, **options)


class _Survey:
    """Goes through a part without keeping any of it, and counts what a reader would keep."""

    def __init__(self, size: int) -> None:
        self.size, self.item = size, ""
        self.items = self.held_elements = self.dropped_bytes = 0
        self.item_began = (0, 0)  # the elements held by then, and the place
        self.parser = expat.ParserCreate(namespace_separator=" ")
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._root, self._end
        self.parser.StartDoctypeDeclHandler = lambda *_: _refuse()  # its entities could expand

    def read(self, part: IO[bytes]) -> None:
        while block := part.read(_BLOCK_BYTES):
            self.parser.Parse(block)
            held_bytes = part.tell() - self.dropped_bytes
            if self.held_elements > MAX_HELD_ELEMENTS or held_bytes > MAX_HELD_BYTES:
                _refuse()
            if self.item == _ROW and self.items > MAX_ROWS:
                raise too_many_rows()
            if self.item == _STRING and self.items > MAX_STRINGS:
                _refuse()

    def _root(self, name: str, attributes: object) -> None:
        self.item, self.parser.StartElementHandler = _STREAMED.get(name, ""), self._start
        if self.size > (MAX_STRINGS_BYTES if self.item == _STRING else MAX_SHEET_BYTES):
            _refuse()

    def _start(self, name: str, attributes: object) -> None:
        if name == self.item:
            self.item_began = self.held_elements, self.parser.CurrentByteIndex
        self.held_elements += 1

    def _end(self, name: str) -> None:
        if name == self.item:
            self.held_elements, began = self.item_began
            end_tag = f"</{name.removeprefix(_MAIN).strip()}>"
            self.dropped_bytes += self.parser.CurrentByteIndex + len(end_tag) - began
            self.item_began = self.held_elements, self.parser.CurrentByteIndex
            self.items += 1


def too_many_rows() -> Invalid:
    return Invalid(f"The sheet is over the limit of {MAX_ROWS:,} rows.")


def _refuse() -> NoReturn:
    raise Invalid("This workbook unpacks to more than can be read. Save the sheet as CSV.")
