"""Moves an installation from its SQLite file into an empty PostgreSQL database."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import DatabaseError, connection, connections, models, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from core import guards
from core.errors import Invalid
from core.models import Actor, Connection, Merchant
from refunddesk.cli import database
from refunds.models import Order

SOURCE = "source"
BATCH = 500


def move_from(path: Path) -> int:
    """Copy every row or none, and return how many. Sending is then halted in the file."""
    if connection.vendor != "postgresql":
        raise Invalid("Set DATABASE_URL to the PostgreSQL database that is to take the data.")
    database.migrate()
    _require_unused()
    tables = [m for m in apps.get_models(include_auto_created=True) if not m._meta.proxy]
    # The file's transaction is the inner one: if it cannot be halted, nothing is moved.
    with _opened(path), transaction.atomic(), transaction.atomic(SOURCE):
        guards.remove()
        with connection.cursor() as cursor:
            cursor.execute(f"TRUNCATE {', '.join(_quoted(m._meta.db_table) for m in tables)}")
            count = sum(_copy(model) for model in tables)
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
        connection.check_constraints()
        guards.install()
        Merchant.objects.using(SOURCE).filter(halted_at=None).update(halted_at=timezone.now())
    return count


def _require_unused() -> None:
    """Raise if the database is in use. A default merchant that a command made does not count."""
    if (
        Actor.all_merchants.exclude(kind=Actor.Kind.SYSTEM).exists()
        or Connection.all_merchants.exclude(kind=Connection.MANUAL).exists()
        or Order.all_merchants.exists()
    ):
        raise Invalid("The PostgreSQL database is already in use. Give an empty one.")


@contextmanager
def _opened(path: Path) -> Iterator[None]:
    if not path.is_file():
        raise Invalid(f"There is no file {path}.")
    options = {"transaction_mode": "IMMEDIATE", "timeout": 20}  # nothing else writes meanwhile
    source = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    connections.settings[SOURCE] = connections.settings["default"] | source
    try:
        try:
            theirs = set(MigrationRecorder(connections[SOURCE]).applied_migrations())
        except DatabaseError:
            theirs = set()
        if not theirs:
            raise Invalid(f"{path} is not a Refunddesk database.")
        if theirs != set(MigrationRecorder(connection).applied_migrations()):
            raise Invalid(
                f"{path} is from another release. Run `refunddesk migrate` on it first, with"
                " DATABASE_URL unset."
            )
        yield
    finally:
        connections[SOURCE].close()
        del connections[SOURCE], connections.settings[SOURCE]


def _copy(model: type[models.Model]) -> int:
    fields = model._meta.concrete_fields
    columns = ", ".join(_quoted(str(field.column)) for field in fields)
    marks = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {_quoted(model._meta.db_table)} ({columns}) VALUES ({marks})"  # noqa: S608
    size = 1 if any(isinstance(field, models.BinaryField) for field in fields) else BATCH
    rows = model._base_manager.using(SOURCE).values_list(*(f.attname for f in fields))
    prepared = (
        [
            field.get_db_prep_save(value, connection)
            for field, value in zip(fields, row, strict=True)
        ]
        for row in rows.iterator(size)
    )
    count = 0
    with connection.cursor() as cursor:
        while batch := list(islice(prepared, size)):
            cursor.executemany(insert, batch)
            count += len(batch)
    return count


def _quoted(name: str) -> str:
    return connection.ops.quote_name(name)
