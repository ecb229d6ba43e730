"""Copies finished cases in SQL. The copies are for timing only: their hashes do not verify."""

from typing import Any

import psycopg

TABLES = (
    *("refunds_order", "refunds_payment", "refunds_orderpayment", "refunds_case"),
    *("refunds_statement", "refunds_assessment", "refunds_proposal", "refunds_leg"),
    *("refunds_gatewayrefund", "approvals_approval", "approvals_submission", "approvals_attempt"),
    *("ledger_entry", "ledger_posting", "workflows_message", "core_audithead", "core_auditevent"),
)
NAMES = {"reference", "reference_key", "parent", "key", "customer", "email", "gateway_reference"}
SHARED = {"merchant_id", "connection_id", "actor_id", "requester_id", "policy_id", "certificate_id"}
STEP = 100_000
"""Between the numbers of one copy and the next."""


class Copier:
    """Copies the rows that exist when it is made."""

    def __init__(self, database: psycopg.Connection[Any]) -> None:
        self._database, self._made = database, 0
        for table in TABLES:
            only = "WHERE subject LIKE 'rf\\_%'" if table.startswith("core_") else ""
            database.execute(f"CREATE TEMP TABLE first_{table} AS SELECT * FROM {table} {only}")
        self._cases: int = next(database.execute("SELECT COUNT(*) FROM refunds_case"))[0]

    def grow_to(self, cases: int) -> None:
        first, self._made = self._made + 1, cases // self._cases
        self._database.execute("SET session_replication_role = replica")  # no triggers
        for table in TABLES:
            columns = self._database.execute(
                "SELECT column_name, data_type FROM information_schema.columns"
                " WHERE table_name = %s ORDER BY ordinal_position",
                [table],
            )
            values = ", ".join(_copied(name, kind) for name, kind in columns)
            self._database.execute(
                f"INSERT INTO {table} SELECT {values}"
                f" FROM generate_series({first}, {self._made}) n, first_{table}"
            )
        self._database.execute("VACUUM ANALYZE")
        self._database.execute("CHECKPOINT")


def _copied(name: str, kind: str) -> str:
    """Write a column's SQL for copy n: n hours older, with negative numbers and lower ids."""
    column, is_id = f'"{name}"', name == "id" or (name.endswith("_id") and name not in SHARED)
    if kind == "uuid":
        return "gen_random_uuid()"
    if kind.startswith("timestamp"):
        return f"{column} - n * interval '1 hour'"
    if is_id and kind == "bigint":
        return f"{column} - n * {STEP}::bigint"
    number = "lpad((99999 - n)::text, 6, '0')"
    if is_id or name in ("subject", "marker"):  # in place of the time, so the length stays
        return f"overlay({column} placing {number} from strpos({column}, '_') + 1 for 6)"
    if name in NAMES:
        return f"overlay({column} placing {number} from 4 for 0)"
    return column
