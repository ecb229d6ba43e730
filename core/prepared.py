"""Compile a query's SQL once, and run it many times.

The ORM takes several times as long to write a statement as PostgreSQL takes to run it. That is
felt only on the way of a refund and in the sweep, so only the queries there are prepared.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache, wraps
from itertools import accumulate
from typing import Any, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import connections, models
from django.db.transaction import TransactionManagementError

P = ParamSpec("P")
Row = TypeVar("Row")

MAX_ITEMS = 8
"""Each length of a list needs SQL of its own, so longer lists are left to the ORM."""
BATCH = 500


def prepared(build: Callable[P, "models.QuerySet[Any, Row]"]) -> Callable[P, list[Row]]:
    """Turn a function that builds a query into one that returns its rows.

    Its arguments are positional: numbers, text, times or lists of them. It is called only once,
    with placeholders, so it must only pass them to filters and must not read the clock.
    """
    statements: dict[tuple[object, ...], _Statement] = {}

    @wraps(build)
    def run(*arguments: P.args, **named: P.kwargs) -> list[Row]:
        lengths = [len(each) if isinstance(each, list) else None for each in arguments]
        values = [v for a in arguments for v in (a if isinstance(a, list) else [a])]
        if named or None in values or max(filter(None, lengths), default=0) > MAX_ITEMS:
            return list(build(*arguments, **named))
        connection = connections["default"]
        if (statement := statements.get(key := (connection.vendor, *lengths))) is None:
            statement = statements[key] = _Statement(build, lengths)
        return statement.run(connection, values)

    return run


def insert(rows: Sequence[models.Model], *, on_conflict: str = "") -> int:
    """Insert rows of one table without reading their ids back, and say how many were written."""
    connection, count = connections["default"], 0
    head, marks, fields = _insertion(type(rows[0]))
    with connection.cursor() as cursor:
        for start in range(0, len(rows), BATCH):
            batch = rows[start : start + BATCH]
            cursor.execute(
                f"{head} {', '.join([marks] * len(batch))} {on_conflict}",
                [
                    f.get_db_prep_save(getattr(r, f.attname), connection)
                    for r in batch
                    for f in fields
                ],
            )
            count += cursor.rowcount
    return count


@cache
def _insertion(model: type[models.Model]) -> tuple[str, str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    head = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES"
    return head, f"({', '.join(['%s'] * len(fields))})", fields


class _Slot(models.Expression):
    """Stands for an argument. As parameters, it gives the places of that argument's values."""

    def __init__(self, first: int, length: int | None) -> None:
        super().__init__(models.Field())
        self.first, self.length = first, length

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        if self.length is None:
            return "%s", [_Place(self.first)]
        places = [_Place(self.first + n) for n in range(self.length)]
        return f"({', '.join(['%s'] * self.length)})", places


@dataclass(frozen=True)
class _Place:
    index: int


class _Statement:
    def __init__(self, build: Callable[..., Any], lengths: list[int | None]) -> None:
        firsts = accumulate((1 if n is None else n for n in lengths), initial=0)
        self._rows = build(
            *([] if n == 0 else _Slot(first, n) for n, first in zip(lengths, firsts, strict=False))
        )
        self._compiler = self._rows.query.get_compiler("default")
        try:
            self._sql, self._parameters = self._compiler.as_sql()
        except EmptyResultSet:
            self._sql = ""
            return
        self._converters = self._compiler.get_converters([c[0] for c in self._compiler.select])

    def run(self, connection: Any, values: list[Any]) -> list[Any]:
        """Have Django run the query and build its rows, with a compiler whose work is done."""
        if not self._sql:
            return []
        if self._rows.query.select_for_update and connection.get_autocommit():
            raise TransactionManagementError("A lock needs a transaction.")
        parameters = [
            _adapt(connection, values[each.index]) if isinstance(each, _Place) else each
            for each in self._parameters
        ]
        compiler, rows = _copy(self._compiler), _copy(self._rows)
        compiler.connection = connection  # each thread has its own
        compiler.as_sql = lambda: (self._sql, parameters)
        compiler.get_converters = lambda _: self._converters
        rows._query = _copy(self._rows.query)
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows._iterable_class(rows))


def _copy(original: object) -> Any:
    """Copy an object shallowly. `copy.copy` is slower, and would run a query set to copy it."""
    copy = object.__new__(type(original))
    vars(copy).update(vars(original))
    return copy


def _adapt(connection: Any, value: object) -> object:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    if isinstance(value, date):
        return connection.ops.adapt_datefield_value(value)
    return str(value) if isinstance(value, str) else value
