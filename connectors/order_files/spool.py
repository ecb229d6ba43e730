"""Bring the rows of each order together, on disk, so that a file of any size fits in memory."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import TypeVar

from core.errors import Unavailable

_TO_OTHER_REFERENCE = """
    UPDATE rows SET reference = other
    WHERE other IN (SELECT reference FROM rows WHERE other IS NULL)
    AND coalesce(reference, '') NOT IN (
        SELECT reference FROM rows WHERE other IS NULL AND reference IS NOT NULL
    )
"""
_BY_FIRST_ROW = """
    SELECT min(number) OVER (PARTITION BY coalesce(reference, number)),
        coalesce(reference, ''), number, text
    FROM rows ORDER BY 1, 3
"""

T = TypeVar("T", str, bytes)


def grouped(
    rows: Iterable[tuple[int, str, str | None, T]],
) -> Iterator[tuple[str, Iterator[tuple[int, T]]]]:
    """Take (number, reference, other, text), and yield each reference with its (number, text).

    Every row is read before any is yielded. Groups come in the order of their first rows, and a
    row without a reference is a group of its own. A row whose reference is in doubt has an
    `other`, and goes there if the rows that are not in doubt know only that one.
    """
    spool = sqlite3.connect("")  # a private temporary file, which SQLite deletes
    try:
        spool.execute("CREATE TABLE rows (number INTEGER PRIMARY KEY, reference, other, text)")
        spool.executemany("INSERT INTO rows VALUES (?, nullif(?, ''), ?, ?)", rows)
        spool.execute(_TO_OTHER_REFERENCE)
        for (_, reference), group in groupby(spool.execute(_BY_FIRST_ROW), itemgetter(0, 1)):
            yield reference, map(itemgetter(2, 3), group)
    except sqlite3.OperationalError as error:
        advice = "Set TMPDIR to a folder with room for it."
        raise Unavailable(f"The file could not be sorted: {error}. {advice}") from None
    finally:
        spool.close()
