"""Read tables as people save them, by header name, one row at a time."""

import csv
import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from core.errors import Invalid
from core.names import composed
from core.tables.text import quoted, refuse_stray_mark

MAX_ROW_CHARACTERS = 128_000
MAX_COLUMNS = 1000
MAX_LINES_TO_HEADER = 50

_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\s]*', re.IGNORECASE)


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it: titles and empty rows count, breaks in a cell do not
    cells: dict[str, str]  # trimmed, and without the empty ones
    fault: str | None = None  # why the cells cannot be trusted to lie under their headers
    shifted: dict[str, str] | None = None  # with a fault: its cells if the extra ones came early


def plain(name: str) -> str:
    """Reduce a name to what is left when case, spacing and punctuation make no difference."""
    return re.sub(r"[\W_]+", "", composed(name)).casefold() or name.strip()


class Table:
    """Reads the rows under the header: the early row that holds most of the `expected` names.

    With no names expected, it is the first of the early rows with the most cells filled.
    """

    def __init__(self, lines: Iterator[str], *, expected: Iterable[str]) -> None:
        head = _head(lines)
        delimiters = _DELIMITERS
        if head and (stated := _SEP_LINE.fullmatch(head[0])):
            delimiters, head = stated[1], head[1:]
        header = _find_header(head, delimiters, {plain(name) for name in expected})
        if len(header.cells) > MAX_COLUMNS:
            raise Invalid(f"Row {header.number} is over the limit of {MAX_COLUMNS:,} columns.")
        self.names = [name.strip() for name in header.cells]
        self.above = header.above
        self._plain = [plain(name) for name in self.names]
        self._named = max(index for index, name in enumerate(self.names) if name) + 1
        self._header = header
        self._lines = chain(head[header.lines :], lines)

    def has(self, name: str) -> bool:
        return plain(name) in self._plain

    def spelling(self, name: str) -> str:
        """Return a column's name as this file writes it."""
        return self.names[self._index(name)]

    def others(self, used: Iterable[str]) -> list[str]:
        taken = {plain(name) for name in used}
        return [name for name in self.names if name and plain(name) not in taken]

    def rows(self, columns: Mapping[str, str]) -> Iterator[Row]:
        """Yield rows with their cells under the keys of `columns`, which maps them to headers."""
        return self._rows([(key, self._index(name)) for key, name in columns.items()])

    def lists(self) -> Iterator[tuple[int, list[str]]]:
        """Yield row numbers and untrimmed cells, for `place` to index. It is faster than `rows`.

        A row with more cells than the header is refused.
        """
        width, named, first = len(self.names), self._named, self.names[0]
        for number, cells in _records(self._lines, self._header):
            start = cells[0].strip() if cells else ""
            if (not start or first in start) and self._is_filler(cells):
                continue
            if len(cells) != named or named != width:
                if "".join(cells[named:]).strip():
                    raise Invalid(f"Row {number}: {self._too_wide()}")
                cells += [""] * (width - len(cells))
            cells.append("")
            yield number, cells

    def place(self, name: str | None) -> int:
        """Return a column's index in `lists`. None has one too, whose cell is always empty."""
        return len(self.names) if name is None else self._index(name)

    def _is_filler(self, cells: list[str]) -> bool:
        """Tell whether a row is empty, or is the header again where two files were joined."""
        if not "".join(cells).strip():
            return True
        return self.names[0] in cells[0] and [*map(plain, cells)] == self._plain

    def _too_wide(self) -> str:
        return (
            f"This row has more cells than the header's {self._named}."
            f" Put quotes around any cell that holds {self._header.delimiter!r}."
        )

    def _index(self, name: str) -> int:
        found = [index for index, other in enumerate(self._plain) if other == plain(name)]
        if len(found) > 1:
            found = [index for index in found if self.names[index] == name] or found
        if len(found) == 1:
            return found[0]
        where = f"The header (row {self._header.number})"
        if found:
            raise Invalid(f"{where} has {len(found)} columns called {quoted(name)}. Rename one.")
        spelt = {plain(other)[:60]: other for other in self.names}
        close = difflib.get_close_matches(plain(name)[:60], spelt, n=1)
        hint = f" Did you mean {quoted(spelt[close[0]])}?" if close else ""
        raise Invalid(f"{where} has no column {quoted(name)}.{hint}", code="missing_column")

    def _rows(self, places: list[tuple[str, int]]) -> Iterator[Row]:
        width, named = len(self.names), self._named
        for number, cells in _records(self._lines, self._header):
            if self._is_filler(cells):
                continue
            refuse_stray_mark(cells[0], number)
            cells += [""] * (width - len(cells))
            found = {key: text for key, index in places if (text := cells[index].strip())}
            if len(cells) > named and "".join(cells[named:]).strip():
                shifted = {key: cells[i and i - width].strip() for key, i in places}
                yield Row(number, found, self._too_wide(), shifted)
            else:
                yield Row(number, found)


class _Header(NamedTuple):
    number: int
    lines: int  # how many lines of text end with it
    delimiter: str
    cells: list[str]
    above: list[list[str]]


def _head(lines: Iterator[str]) -> list[str]:
    head: list[str] = []
    for line in lines:
        head.append(line)
        if len(head) == MAX_LINES_TO_HEADER or len(line) > MAX_ROW_CHARACTERS:
            break
    return head


def _find_header(head: list[str], delimiters: str, expected: set[str]) -> _Header:
    short = [line for line in head if len(line) <= MAX_ROW_CHARACTERS]
    best, most = None, 0
    for delimiter in delimiters:
        reader = csv.reader(short, delimiter=delimiter, skipinitialspace=True)
        above: list[list[str]] = []
        with suppress(csv.Error):  # under the wrong delimiter, quotes need not make sense
            for number, cells in enumerate(reader, 1):
                names = set(map(plain, cells[:MAX_COLUMNS])) - {""}
                found = len(names & expected if expected else names)
                if found > most:
                    best, most = _Header(number, reader.line_num, delimiter, cells, above[:]), found
                above.append(cells)
    if best:
        return best
    if len(short) < len(head):
        raise row_too_long(len(head))
    first = next((line.strip() for line in head if line.strip()), None)
    if first is None:
        raise Invalid("The file is empty.", code="empty")
    raise Invalid(
        f"None of the first {MAX_LINES_TO_HEADER} rows is a header with the expected columns."
        f" The file starts {quoted(first)}.",
        code="no_header",
    )


def _records(lines: Iterator[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    number, size = header.number + 1, 0
    pending: list[str] = []

    def measured() -> Iterator[str]:
        nonlocal size
        for line in lines:
            size += len(line)
            if size > MAX_ROW_CHARACTERS:
                raise _unclosed(number) if pending else row_too_long(number)
            pending.append(line)
            yield line

    delimiter = header.delimiter
    reader = csv.reader(measured(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            # Text after a closing quote is harmless within a line. Across lines, a stray quote
            # may have swallowed whole rows.
            if len(pending) > 1 or pending[0].count('"') % 2:
                raise _unclosed(number) from None
            cells = next(csv.reader(pending, delimiter=delimiter, skipinitialspace=True))
        if len(cells) > MAX_COLUMNS:
            raise Invalid(f"Row {number} is over the limit of {MAX_COLUMNS:,} columns.")
        yield number, cells
        number, size = number + 1, 0
        pending.clear()


def row_too_long(number: int) -> Invalid:
    return Invalid(f"Row {number} is over the limit of {MAX_ROW_CHARACTERS:,} characters.")


def _unclosed(number: int) -> Invalid:
    return Invalid(
        f'Row {number} opens a quote that is not closed. Inside quotes, write a quote as "".'
    )
