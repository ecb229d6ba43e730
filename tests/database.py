"""Emptying the test database, and putting back rows that were slow to make."""

from contextlib import contextmanager
from copy import deepcopy

from django.db import connection, transaction
from django.test import TestCase

from core import guards

KEPT = {"django_content_type", "auth_permission"}
"""No test changes these tables, and a snapshot refers to their ids."""


def _tables():
    return sorted({*connection.introspection.django_table_names(only_existing=True)} - KEPT)


def _filled_tables(cursor):
    each = (f"SELECT '{table}' WHERE EXISTS (SELECT 1 FROM {table})" for table in _tables())
    return [table for (table,) in cursor.execute(" UNION ALL ".join(each)).fetchall()]


def empty_tables():
    """Delete what a test committed, which is exactly what the triggers forbid."""
    with transaction.atomic(), connection.cursor() as cursor:
        tables = _filled_tables(cursor)
        deletions = [f"DELETE FROM {table}" for table in tables]
        if connection.vendor == "sqlite":
            guards.remove()
            for statement in deletions:
                cursor.execute(statement)
            guards.install()
            return
        for statement in (
            *(f"ALTER TABLE {table} DISABLE TRIGGER USER" for table in tables),
            *deletions,
            "SET CONSTRAINTS ALL IMMEDIATE",  # no table with checks pending can be altered
            *(f"ALTER TABLE {table} ENABLE TRIGGER USER" for table in tables),
        ):
            cursor.execute(statement)


@contextmanager
def rolled_back():
    """Undo whatever the block writes. It may itself be inside a test's transaction."""
    atomics = TestCase._enter_atomics()
    try:
        yield
    finally:
        TestCase._rollback_atomics(atomics)


class Snapshot:
    """The rows that `build` leaves in an empty database, and the object that it returns."""

    def __init__(self, build):
        with rolled_back(), connection.cursor() as cursor:
            self._built = build()
            self._inserts = [self._insert(cursor, table) for table in _filled_tables(cursor)]

    @staticmethod
    def _insert(cursor, table):
        if connection.vendor == "postgresql":
            (rows,) = cursor.execute(f"SELECT json_agg(t)::text FROM {table} t").fetchone()
            source = f"json_populate_recordset(NULL::{table}, %s::json)"
            return f"INSERT INTO {table} SELECT * FROM {source}", [rows]
        rows = cursor.execute(f"SELECT * FROM {table}").fetchall()
        marks = f"({', '.join(['%s'] * len(rows[0]))})"
        values = [value for row in rows for value in row]
        return f"INSERT INTO {table} VALUES {', '.join([marks] * len(rows))}", values

    def restore(self):
        """Write the rows again, and return a copy of the object."""
        with transaction.atomic(), connection.cursor() as cursor:
            for insert in self._inserts:
                cursor.execute(*insert)
        return deepcopy(self._built)
