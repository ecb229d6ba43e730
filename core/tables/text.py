"""Stream a file's lines, whether or not it is gzipped."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from core.errors import Invalid

DEFAULT_ENCODING = "utf-8-sig"
MAX_LINE_CHARACTERS = 8_000_000
MAX_EXPANSION = 200

_ALWAYS_UNPACKED_BYTES = 10**6
_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@contextmanager
def open_lines(path: Path, *, encoding: str = DEFAULT_ENCODING) -> Iterator[Iterator[str]]:
    """Open a file's lines, with their endings. Any fault is an `Invalid` that says where."""
    with path.open("rb") as file:
        start = file.peek(4)
        if start.startswith(_WORKBOOKS):
            raise Invalid(
                "This is an old or protected workbook, or a zip archive, not text."
                " Save the sheet as CSV."
            )
        data = _Unpacking(file) if start.startswith(_GZIP) else file
        try:
            codec = DEFAULT_ENCODING if codecs.lookup(encoding).name == "utf-8" else encoding
            text = io.TextIOWrapper(data, encoding=codec, newline="")
        except LookupError:
            advice = "Use a name such as utf-8, cp1252 or utf-16."
            raise Invalid(
                f"{quoted(encoding)} is not known. {advice}", field="--encoding"
            ) from None
        with text:
            yield _lines(text, encoding.removesuffix("-sig"))


class _Counted:
    """Counts the bytes that are read, since a pipe cannot tell its position."""

    def __init__(self, file: IO[bytes]) -> None:
        self.seek, self._file, self.bytes_read = file.seek, file, 0

    def read(self, size: int, /) -> bytes:
        data = self._file.read(size)
        self.bytes_read += len(data)
        return data


class _Unpacking(gzip.GzipFile):
    def __init__(self, file: IO[bytes]) -> None:
        self._packed, self._unpacked_bytes = _Counted(file), 0
        super().__init__(None, "rb", fileobj=self._packed)

    def read1(self, size: int = -1) -> bytes:
        data = super().read1(size)
        self._unpacked_bytes += len(data)
        allowed = max(MAX_EXPANSION * self._packed.bytes_read, _ALWAYS_UNPACKED_BYTES)
        if self._unpacked_bytes > allowed:
            raise Invalid(
                f"This gzip file unpacks to over {MAX_EXPANSION} times its size. Unpack it first."
            )
        return data


def _lines(text: io.TextIOBase, encoding: str) -> Iterator[str]:
    number = 1
    try:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            if len(line) > MAX_LINE_CHARACTERS:
                raise Invalid(
                    f"Line {number} is over the limit of {MAX_LINE_CHARACTERS:,} characters."
                )
            if "\x00" in line:
                raise _undecodable(number, encoding, cause="holds a NUL character, so it is")
            yield line
            number += 1
    except UnicodeDecodeError as error:
        # Text is decoded a block at a time, so the fault can lie some lines ahead.
        raise _undecodable(number + error.object[: error.start].count(b"\n"), encoding) from None
    except UnicodeError:
        raise _undecodable(number, encoding) from None
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise Invalid(f"The gzip file is damaged or cut short, near line {number}.") from None


def _undecodable(number: int, encoding: str, *, cause: str = "is") -> Invalid:
    return Invalid(
        f"Line {number} {cause} not {encoding} text. Save the file as UTF-8, or name its"
        " encoding, such as --encoding cp1252 or --encoding utf-16.",
        code="encoding",
    )


def refuse_stray_mark(start: str, number: int) -> None:
    """Refuse a row that starts with a byte-order mark, which would become part of its first id."""
    if start.startswith("\ufeff"):
        raise Invalid(
            f"Row {number} starts with a byte-order mark, as where two files were joined."
            " Give each file by itself.",
            code="encoding",
        )


def quoted(value: str) -> str:
    """Quote and shorten someone's text for a message."""
    return f'"{printable(value[:60])}{"..." if len(value) > 60 else ""}"'


def printable(value: str) -> str:
    """Replace line breaks, and whatever else a terminal would obey, with spaces."""
    return "".join(character if character.isprintable() else " " for character in value)
