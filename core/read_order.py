"""Order the reads of outside systems by a counter that no clock can set back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.utils import timezone

_NEXT = {
    "postgresql": "SELECT nextval('core_readcounter_id_seq')",
    # One row, whose id is the count, so that `move_database` carries it into the sequence.
    "sqlite": "UPDATE core_readcounter SET id = id + 1 RETURNING id",
}


@dataclass(frozen=True)
class Read:
    """The start of a read. Of two, the one with the higher number began later."""

    number: int
    at: datetime  # only to show, and never to order by


def begin_read() -> Read:
    """Number a read. Call it just before the outside system is asked."""
    return Read(next_number(), timezone.now())


def next_number() -> int:
    """Return a number above that of every read begun so far, on any machine."""
    with connection.cursor() as cursor, _unflushed(cursor):
        while not (rows := cursor.execute(_NEXT[connection.vendor]).fetchall()):
            cursor.execute(
                "INSERT INTO core_readcounter (id) SELECT 0"
                " WHERE NOT EXISTS (SELECT 1 FROM core_readcounter)"
            )
    return int(rows[0][0])


@contextmanager
def _unflushed(cursor: CursorWrapper) -> Iterator[None]:
    """Spare SQLite a flush to disk. The commit that stores the number flushes this one too."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    cursor.execute("PRAGMA synchronous=NORMAL")
    try:
        yield
    finally:
        cursor.execute("PRAGMA synchronous=FULL")
