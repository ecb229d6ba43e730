"""Copies finished cases in SQL. The copies are for timing only: their hashes do not verify."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import psycopg

from benchmarks.bulk_load import bulk_load
from benchmarks.services import Postgres

TABLES = (
    "core_auditevent",  # the largest, so that it starts first
    *("refunds_order", "refunds_payment", "refunds_orderpayment", "refunds_case"),
    *("refunds_statement", "refunds_assessment", "refunds_proposal", "refunds_leg"),
    *("refunds_gatewayrefund", "approvals_approval", "approvals_submission", "approvals_attempt"),
    *("ledger_entry", "ledger_posting", "workflows_message", "core_audithead"),
)
NAMES = {"reference", "reference_key", "parent", "key", "customer", "email", "gateway_reference"}
SHARED = {"merchant_id", "connection_id", "actor_id", "requester_id", "policy_id", "certificate_id"}
STEP = 100_000
"""Between the numbers of one copy and the next."""
SECOND_REQUESTER = "second"

_COLUMNS = """
    SELECT column_name, data_type FROM information_schema.columns
    WHERE table_schema = 'public' AND table_name = %s ORDER BY ordinal_position"""

# Each copy of a case draws three numbers from its id. Goodwill is small, the second requester's
# refunds are large and a refused case has no amount, so a filter's rows lie at one end of a sort.
_DRAWS = """
    hashtextextended({id}, 1) & 1023 AS fate, hashtextextended({id}, 2) & 1023 AS place,
    100 + (hashtextextended({id}, 3) & 32767) AS minor"""
_AMOUNT = "CASE WHEN place % 5 = 0 THEN 9999 ELSE minor END"
_CURRENCY = "CASE WHEN place < 100 THEN 'EUR' ELSE 'USD' END"
_REASON = f"CASE WHEN {_AMOUNT} < 3000 THEN 'goodwill' ELSE 'changed_mind' END"
_VARIED = {
    "refunds_proposal": {"amount_minor": _AMOUNT, "currency": _CURRENCY},
    "refunds_case": {
        "state": """CASE WHEN fate < 80 THEN 'refused' WHEN fate < 110 THEN 'rejected'
            WHEN fate < 120 THEN 'expired' ELSE 'verified' END""",
        "verdict": """CASE WHEN fate < 80 THEN 'refused' WHEN fate < 200 THEN 'held'
            ELSE verdict END""",
        "proposal_id": "CASE WHEN fate >= 80 THEN proposal_id END",
        "proposed_minor": f"CASE WHEN fate >= 80 THEN {_AMOUNT} END",
        "proposed_currency": f"CASE WHEN fate >= 80 THEN {_CURRENCY} ELSE '' END",
        "asked": f"jsonb_set(asked, '{{reason}}', to_jsonb({_REASON}))",
        "asked_reason": _REASON,
        "requester_id": f"""CASE WHEN {_AMOUNT} > 30000
            THEN (SELECT id FROM core_actor WHERE name = '{SECOND_REQUESTER}')
            ELSE requester_id END""",
    },
}


class Copier:
    """Copies the rows that exist when it is made."""

    def __init__(self, postgres: Postgres) -> None:
        self._postgres, self._made = postgres, 0
        with self._connect() as database:
            database.execute("CREATE SCHEMA originals")
            for table in TABLES:
                only = "WHERE subject LIKE 'rf\\_%'" if table.startswith("core_") else ""
                database.execute(f"CREATE TABLE originals.{table} AS SELECT * FROM {table} {only}")
            self._cases: int = next(database.execute("SELECT COUNT(*) FROM refunds_case"))[0]

    def grow_to(self, cases: int) -> None:
        """Add copies, two tables at a time. It restarts PostgreSQL, so stop its clients first."""
        first, self._made = self._made + 1, cases // self._cases
        self._restart(fsync="off")
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(partial(self._copy, first, self._made), TABLES))
        self._restart(fsync="on")
        os.sync()  # or the kernel would still be writing while pages are timed

    def _copy(self, first: int, last: int, table: str) -> None:
        with self._connect() as database:
            rows = _copies(database, table, first, last)
        bulk_load(self._postgres.url, table, rows)

    def _connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(self._postgres.url, autocommit=True)

    def _restart(self, *, fsync: str) -> None:
        self._postgres.settings |= {"wal_level": "minimal", "max_wal_senders": "0", "fsync": fsync}
        self._postgres.restart()


def _copies(database: psycopg.Connection[Any], table: str, first: int, last: int) -> str:
    """Write the query for a table's copies, oldest first."""
    columns = dict(database.execute(_COLUMNS, [table]).fetchall())
    values = ", ".join(f'{_copied(name, kind)} AS "{name}"' for name, kind in columns.items())
    # OFFSET 0 has a subquery's values computed once, however often they are used.
    rows = f"""
        SELECT {values} FROM (
            SELECT n, lpad((99999 - n)::text, 6, '0') AS digits, n * interval '1 hour' AS age
            FROM generate_series({last}, {first}, -1) n OFFSET 0
        ) copies, LATERAL (SELECT * FROM originals.{table} WHERE n > 0 OFFSET 0) original"""
    if table not in _VARIED:
        return rows
    draws = _DRAWS.format(id="id" if table == "refunds_case" else "case_id")
    varied = ", ".join(_VARIED[table].get(name, f'"{name}"') for name in columns)
    return f"SELECT {varied} FROM (SELECT *, {draws} FROM ({rows} OFFSET 0) copied OFFSET 0) drawn"


def _copied(name: str, kind: str) -> str:
    """Write a column's SQL for copy n: n hours older, with negative numbers and lower ids."""
    column, is_id = f'"{name}"', name == "id" or (name.endswith("_id") and name not in SHARED)
    if kind == "uuid":
        return "gen_random_uuid()"
    if kind.startswith("timestamp"):
        return f"{column} - age"
    if is_id and kind == "bigint":
        return f"{column} - n * {STEP}::bigint"
    if is_id or name in ("subject", "marker"):  # in place of the time, so the length stays
        return f"overlay({column} placing digits from strpos({column}, '_') + 1 for 6)"
    if name in NAMES:
        return f"overlay({column} placing digits from 4 for 0)"
    return column
