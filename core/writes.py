"""Write rows in plain SQL, where the ORM lacks a way or costs too much.

The ORM has no conditional `ON CONFLICT`, and no write to several tables. It also takes longer to
build a statement than PostgreSQL takes to run it, which is felt only on the path of a refund.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

from core.batches import batched

BATCH = 500

Statement = tuple[str, list[Any]]


def execute(sql: str, *values: Any) -> int:
    """Run a statement, and say how many rows it wrote."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return int(cursor.rowcount)


def update(row: models.Model, *names: str, **still: object) -> bool:
    """Store these fields of a row, if its other fields `still` have these values. Say if so."""
    connection, meta = connections[DEFAULT_DB_ALIAS], row._meta
    written: list[Any] = [*map(meta.get_field, names)]
    matched: list[Any] = [meta.pk, *map(meta.get_field, still)]
    values = [*(getattr(row, field.attname) for field in written), row.pk, *still.values()]
    changes = ", ".join(f'"{field.column}" = %s' for field in written)
    where = " AND ".join(f'"{field.column}" = %s' for field in matched)
    pairs = zip([*written, *matched], values, strict=True)
    stored = (field.get_db_prep_save(value, connection) for field, value in pairs)
    return bool(execute(f"UPDATE {meta.db_table} SET {changes} WHERE {where}", *stored))  # noqa: S608


def insert(rows: Sequence[models.Model], *, on_conflict: str = "") -> int:
    """Insert rows of one table without reading their ids back, and say how many were written."""
    statements = map(insert_statement, batched(rows, BATCH))
    return sum(execute(f"{sql} {on_conflict}", *values) for sql, values in statements)


def run_together(*statements: Statement) -> None:
    """Run writes that do not depend on each other. On PostgreSQL they are one statement.

    Foreign keys are checked at the commit, but a trigger does not see what the others write.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor == "postgresql" and len(statements) > 1:
        *others, (last, _) = statements
        first = ", ".join(f"write_{n} AS ({sql})" for n, (sql, _) in enumerate(others))
        statements = ((f"WITH {first} {last}", [v for _, values in statements for v in values]),)
    for sql, values in statements:
        execute(sql, *values)


def insert_statement(rows: Sequence[models.Model]) -> Statement:
    """Return the SQL and values that insert rows of one table, and mark those as stored."""
    connection = connections[DEFAULT_DB_ALIAS]
    head, marks, fields = _insertion(type(rows[0]))
    for row in rows:
        row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    values = [f.get_db_prep_save(getattr(r, f.attname), connection) for r in rows for f in fields]
    return f"{head} {', '.join([marks] * len(rows))}", values


@cache
def _insertion(model: type[models.Model]) -> tuple[str, str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    head = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES"
    return head, f"({', '.join(['%s'] * len(fields))})", fields
