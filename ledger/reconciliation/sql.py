"""Run set-based statements in the same way on PostgreSQL and SQLite."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, TypeVar

from django.db import connection as database

T = TypeVar("T")

BATCH = 900


def on_postgresql() -> bool:
    return database.vendor == "postgresql"


def run(statement: str, **values: object) -> int:
    """Run a statement, and return how many rows it changed."""
    with database.cursor() as cursor:
        cursor.execute(statement, _adapted(values) or None)
        return int(cursor.rowcount)


def one(statement: str, **values: object) -> tuple[Any, ...]:
    with database.cursor() as cursor:
        cursor.execute(statement, _adapted(values) or None)
        return tuple(cursor.fetchone())


def batches(statement: str, **values: object) -> Iterator[list[Any]]:
    """Yield, in batches, the first column of a result that may be too large to hold."""
    with database.chunked_cursor() as cursor:
        cursor.execute(statement, _adapted(values))
        while rows := cursor.fetchmany(BATCH):
            yield [row[0] for row in rows]


def not_in(table: str, outer: str) -> str:
    """Write the condition that no row of `table` has `outer`'s identity, to run in one pass."""
    if on_postgresql():
        return f"NOT EXISTS (SELECT 1 FROM {table} WHERE identity = {outer}.identity)"  # noqa: S608
    return f"{outer}.identity NOT IN (SELECT identity FROM {table})"  # noqa: S608


def analyse(table: str) -> None:
    """Tell PostgreSQL's planner what a table now holds, from a fifth of the usual sample."""
    if on_postgresql():
        run("SET LOCAL default_statistics_target = 20")
        run(f"ANALYZE {table}")


def make_room() -> None:
    """Give this transaction the memory to hash a large report, and turn JIT compiling off."""
    if on_postgresql():
        run("SELECT set_config('work_mem', '64MB', TRUE), set_config('jit', 'off', TRUE)")


def few_groups(rows: Iterable[T]) -> list[T]:
    """Run a grouping query by hashing. PostgreSQL expects a group for each row, and would sort."""
    if not on_postgresql():
        return list(rows)
    run("SET LOCAL enable_sort = off")
    groups = list(rows)
    run("SET LOCAL enable_sort TO DEFAULT")
    return groups


def _adapted(values: dict[str, object]) -> dict[str, Any]:
    adapt = database.ops.adapt_datetimefield_value
    return {name: adapt(v) if isinstance(v, datetime) else v for name, v in values.items()}
