"""Install triggers that repeat our invariants in SQL, on PostgreSQL and SQLite alike.

They are installed after migrations, not by them: SQLite drops a table's triggers whenever a
migration rebuilds it, and refuses to rebuild a table that another table's trigger names.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

from django.apps import apps
from django.db import connection, models

from core.models import MerchantRow


@dataclass(frozen=True)
class Guard:
    table: str
    event: Literal["INSERT", "UPDATE", "DELETE", "TRUNCATE"]
    refuse_when: str  # an SQL condition on NEW and OLD
    message: str

    @property
    def name(self) -> str:
        """Name the trigger after its rule, so that an upgrade replaces an outdated one."""
        rule = hashlib.sha256(f"{self.refuse_when}{self.message}".encode()).hexdigest()[:8]
        return f"guard_{self.table}_{self.event.lower()}_{rule}"

    def statements(self) -> list[str]:
        head = f"CREATE TRIGGER {self.name} BEFORE {self.event} ON {self.table}"
        if connection.vendor == "sqlite":
            body = f"SELECT RAISE(ABORT, '{self.message}')"
            return [f"{head} WHEN {self.refuse_when} BEGIN {body}; END"]
        each = "STATEMENT" if self.event == "TRUNCATE" else "ROW"
        return [
            f"CREATE OR REPLACE FUNCTION {self.name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
            f" IF {self.refuse_when} THEN RAISE integrity_constraint_violation"
            f" USING MESSAGE = '{self.message}'; END IF;"
            f" RETURN {'OLD' if self.event == 'DELETE' else 'NEW'}; END $$",
            f"{head} FOR EACH {each} EXECUTE FUNCTION {self.name}()",
        ]


def expected() -> Iterator[Guard]:
    """Yield the guards that models declare with `append_only`, `fixed_fields` and `guards`."""
    for model in apps.get_models():
        if issubclass(model, MerchantRow):
            yield from _keep_history(model)
            yield from getattr(model, "guards", ())


def _keep_history(model: type[MerchantRow]) -> Iterator[Guard]:
    table = model._meta.db_table
    if model.append_only:
        yield Guard(table, "UPDATE", "TRUE", f"{table} is append-only")
    elif model.fixed_fields:
        differs = "IS NOT" if connection.vendor == "sqlite" else "IS DISTINCT FROM"
        fields = (model._meta.get_field(name) for name in model.fixed_fields)
        columns = [cast("models.Field[object, object]", field).column for field in fields]
        changed = " OR ".join(f'NEW."{c}" {differs} OLD."{c}"' for c in columns)
        yield Guard(table, "UPDATE", changed, f"{table} has fields that never change")
    else:
        return
    yield Guard(table, "DELETE", "TRUE", f"rows of {table} are never deleted")
    if connection.vendor != "sqlite":
        yield Guard(table, "TRUNCATE", "TRUE", f"rows of {table} are never deleted")


def installed() -> set[str]:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        else:
            cursor.execute(
                "SELECT tgname FROM pg_trigger"
                " WHERE tgenabled IN ('O', 'A') AND pg_table_is_visible(tgrelid)"
            )
        return {name for (name,) in cursor.fetchall() if name.startswith("guard_")}


def missing() -> list[Guard]:
    present = installed()
    return [guard for guard in expected() if guard.name not in present]


def are_current() -> bool:
    return installed() == {guard.name for guard in expected()}


def install() -> None:
    _drop(installed() - {guard.name for guard in expected()})
    tables = connection.introspection.table_names()
    wanted = [guard for guard in missing() if guard.table in tables]
    _drop({guard.name for guard in wanted})  # one that was merely disabled
    with connection.cursor() as cursor:
        for guard in wanted:
            for statement in guard.statements():
                cursor.execute(statement)


def remove() -> None:
    _drop(installed())


def _drop(names: set[str]) -> None:
    with connection.cursor() as cursor:
        for name in names:
            if connection.vendor == "sqlite":
                cursor.execute(f"DROP TRIGGER IF EXISTS {name}")
            else:
                cursor.execute(f"DROP FUNCTION IF EXISTS {name} CASCADE")
