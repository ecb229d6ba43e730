"""Open a file of rows by its contents: text, gzipped text or an XLSX workbook."""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module
from pathlib import Path

from core.tables.table import Table
from core.tables.text import DEFAULT_ENCODING, open_lines

_ZIP = b"PK\x03\x04"


def open_file(
    path: Path, *, expected: Collection[str], encoding: str = DEFAULT_ENCODING
) -> AbstractContextManager[Iterator[str]]:
    """Open a file's lines. In a workbook, the `expected` column names choose the sheet."""
    if path.is_file():  # a pipe can be read only once, and is no workbook
        with path.open("rb") as file:
            if file.read(len(_ZIP)) == _ZIP:
                return _open_workbook(path, expected)
    return open_lines(path, encoding=encoding)


def _open_workbook(path: Path, expected: Collection[str]) -> AbstractContextManager[Iterator[str]]:
    """Open a workbook. openpyxl is large, so only a process that meets one imports it."""
    return import_module("core.tables.workbook").open_workbook(path, expected=expected)  # type: ignore[no-any-return]


@contextmanager
def open_table(
    path: Path, *, expected: Collection[str], encoding: str = DEFAULT_ENCODING
) -> Iterator[Table]:
    with open_file(path, expected=expected, encoding=encoding) as lines:
        yield Table(lines, expected=expected)
