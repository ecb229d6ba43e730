"""Read the rows of several tables in one statement.

A statement costs far more than the few rows that it returns, and the ORM reads one table in each.
So where the path of a refund needs several at one moment, it declares each as `Rows` and loads them
together. They then also come from one snapshot. Everywhere else, use the ORM.
"""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections, models

M = TypeVar("M", bound=models.Model)

_JSON_FUNCTIONS = {
    "postgresql": ("json_agg", "json_build_array", "{}"),
    "sqlite": ("json_group_array", "json_array", "json({})"),
}
"""For each database: gather rows, make one row, and nest a value that is JSON already."""


class Rows(Generic[M]):
    """The rows of a model that meet an SQL condition, in the order of their ids.

    Like a query set, it is read when it is first used, unless `load_together` has read it. `where`
    is constant text, with a `%s` for each value. A list or a set stands after `IN`. The other
    arguments name fields as `select_related`, `only` and `defer` do.
    """

    def __init__(
        self,
        model: type[M],
        where: str,
        *values: object,
        related: tuple[str, ...] = (),
        only: tuple[str, ...] = (),
        defer: tuple[str, ...] = (),
    ) -> None:
        self._model: Any = model
        self._fields = _Fields(related, only, defer)
        self._where, self._values = where, values
        self._rows: list[M] | None = None

    def all(self) -> list[M]:
        load_together(self)
        return cast(list[M], self._rows)

    def first(self) -> M | None:
        return next(iter(self), None)

    def get(self) -> M:
        (row,) = self
        return row

    def __iter__(self) -> Iterator[M]:
        return iter(self.all())

    def __bool__(self) -> bool:
        return bool(self.all())


def load_together(*wanted: Rows[Any]) -> None:
    """Read all that are still unread, in one statement."""
    if not (unread := [rows for rows in wanted if rows._rows is None]):
        return
    connection = connections[DEFAULT_DB_ALIAS]
    gather = _JSON_FUNCTIONS[connection.vendor][0]
    shapes = [_shape(connection.vendor, r._model, r._fields, 0) for r in unread]
    columns: list[str] = []
    parameters: list[Any] = []
    for rows, shape in zip(unread, shapes, strict=True):
        marks = []
        for value in rows._values:
            if isinstance(value, list | set | frozenset):
                marks.append(f"({', '.join(['%s'] * len(value)) or 'NULL'})")
                parameters += map(_to_database, value)
            else:
                marks.append("%s")
                parameters.append(_to_database(value))
        table, where = shape.model._meta.db_table, rows._where % tuple(marks)
        columns.append(
            f"(SELECT CAST({gather}({shape.sql}) AS TEXT)"  # noqa: S608
            f" FROM (SELECT * FROM {table} WHERE {where}) t0)"
        )
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(columns)}", parameters)
        found = cursor.fetchone()
    for rows, shape, text in zip(unread, shapes, found, strict=True):
        built = map(shape.build, json.loads(text or "[]"))
        rows._rows = sorted(built, key=lambda row: row.pk)


class _Fields(NamedTuple):
    related: tuple[str, ...]
    only: tuple[str, ...]
    defer: tuple[str, ...]

    def include(self, field: "models.Field[Any, Any]") -> bool:
        wanted = field.name in self.only if self.only else field.name not in self.defer
        return wanted or field.primary_key

    def below(self, relation: str) -> "_Fields":
        start = f"{relation}__"
        return _Fields(
            *(tuple(p.removeprefix(start) for p in paths if p.startswith(start)) for paths in self)
        )


@dataclass(frozen=True)
class _Shape:
    """How one row and its related rows are written as a JSON array, and read back from it."""

    model: type[models.Model]
    sql: str
    names: list[str]
    parsers: list[tuple[int, Callable[[Any], object]]]
    related: list[tuple[Any, "_Shape"]]

    def build(self, values: list[Any]) -> Any:
        for place, parse in self.parsers:
            if values[place] is not None:
                values[place] = parse(values[place])
        row = self.model.from_db(DEFAULT_DB_ALIAS, self.names, values[: len(self.names)])
        for (relation, shape), other in zip(self.related, values[len(self.names) :], strict=True):
            relation.set_cached_value(row, other := other and shape.build(other))
            if other and relation.one_to_one:
                relation.remote_field.set_cached_value(other, row)
        return row


@cache
def _shape(vendor: str, model: type[models.Model], wanted: _Fields, depth: int) -> _Shape:
    _, array, nest = _JSON_FUNCTIONS[vendor]
    fields = [*filter(wanted.include, model._meta.concrete_fields)]
    values = [
        (nest if isinstance(field, models.JSONField) else "{}").format(f'"{field.column}"')
        for field in fields
    ]
    others = []
    for name in dict.fromkeys(path.partition("__")[0] for path in wanted.related):
        relation: Any = model._meta.get_field(name)
        shape = _shape(vendor, relation.related_model, wanted.below(name), depth + 1)
        ((ours, theirs),) = relation.get_joining_fields()
        values.append(
            nest.format(
                f"(SELECT {shape.sql} FROM {shape.model._meta.db_table} t{depth + 1}"  # noqa: S608
                f" WHERE t{depth + 1}.{theirs.column} = t{depth}.{ours.column})"
            )
        )
        others.append((relation, shape))
    parsers = [(n, parse) for n, field in enumerate(fields) if (parse := _parser(field))]
    names = [field.attname for field in fields]
    return _Shape(model, f"{array}({', '.join(values)})", names, parsers, others)


def _parser(field: "models.Field[Any, Any]") -> Callable[[Any], object] | None:
    """Return what turns a field's JSON value into its own, or None if they are the same."""
    if isinstance(field, models.DateTimeField):
        return _utc_time
    if isinstance(field, models.DateField | models.UUIDField | models.BooleanField):
        return field.to_python
    return None


def _utc_time(text: str) -> datetime:
    """Read a time. Django has both databases give it in UTC, though SQLite does not say so."""
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def _to_database(value: object) -> object:
    if isinstance(value, datetime):
        return connections[DEFAULT_DB_ALIAS].ops.adapt_datetimefield_value(value)
    if isinstance(value, date):
        return connections[DEFAULT_DB_ALIAS].ops.adapt_datefield_value(value)
    return str(value) if isinstance(value, str) else value
