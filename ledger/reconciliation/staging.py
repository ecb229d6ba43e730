"""Stage a report's rows in a temporary table, so that a fault in its last line imports nothing."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from django.db import connection as database
from django.db import transaction

from ledger.reconciliation import sql

Row = tuple[str, str, str, str, datetime, int, str, int, str, int, int]
_COLUMNS = {
    "kind": "text",
    "identity": "text",  # "" when the gateway gives its rows no id
    "reference": "text",
    "payment": "text",
    "occurred_at": "timestamptz",
    "amount_minor": "bigint",
    "currency": "text",
    "settled_minor": "bigint",
    "settled_currency": "text",
    "fee_minor": "bigint",
    "number": "integer",
}
_TABLES = {
    "staged": ", ".join(f"{name} {kind}" for name, kind in _COLUMNS.items()),
    "known": "identity text, id bigint",  # staged rows that we already hold
    "unmatched": "reference text",  # refunds whose rows disagree with our books
}


@dataclass(frozen=True)
class Staged:
    """What the table `staged` holds, once repeats within the report are gone."""

    count: int
    refunds: int
    first_at: datetime | None
    last_at: datetime | None
    has_row_ids: bool
    checksum: str


@contextmanager
def staged(rows: Iterable[Row]) -> Iterator[Staged]:
    """Fill the staging table for the block. It takes no lock, however slowly the rows come."""
    for table, columns in _TABLES.items():
        sql.run(f"CREATE TEMPORARY TABLE {table} ({columns})")
    try:
        identified = (row if row[1] else _with_digest(row) for row in rows)
        if sql.on_postgresql():
            with transaction.atomic():
                _copy(identified)
                sql.make_room()
                sql.analyse("staged (kind, identity, reference)")
                _separate_repeats()
        else:
            _insert(identified)
            sql.run("CREATE INDEX staged_by_identity ON staged (identity)")  # it has no hash join
            _separate_repeats()
        yield _summary()
    finally:
        for table in _TABLES:
            sql.run(f"DROP TABLE {table}")


def _with_digest(row: Row) -> Row:
    """Give a row a digest for its id, timed to the minute since spreadsheets drop the seconds."""
    kind, _, reference, payment, at, minor, currency, *_ = row
    facts = f"{kind}\n{reference}\n{payment}\n{at.timestamp() // 60}\n{minor}\n{currency}"
    return (kind, f"~{hashlib.sha256(facts.encode()).hexdigest()[:24]}", *row[2:])


def _copy(rows: Iterable[Row]) -> None:
    with database.cursor() as cursor, cursor.copy("COPY staged FROM STDIN (FORMAT BINARY)") as copy:
        copy.set_types(list(_COLUMNS.values()))
        for row in rows:
            copy.write_row(row)


def _insert(rows: Iterable[Row]) -> None:
    adapt = database.ops.adapt_datetimefield_value
    values = ((str(row[0]), *row[1:4], adapt(row[4]), *row[5:]) for row in rows)
    statement = f"INSERT INTO staged VALUES ({', '.join(['%s'] * len(_COLUMNS))})"  # noqa: S608
    with database.cursor() as cursor:
        while batch := list(islice(values, 5000)):
            cursor.executemany(statement, batch)


def _separate_repeats() -> None:
    """Drop each line that is repeated with its id, and number other rows that share an identity."""
    repeated = "SELECT identity FROM staged GROUP BY identity HAVING COUNT(*) > 1"
    # Numbers are told apart three times as fast as text. Two that collide only cost the search.
    key = "hashtextextended(identity, 0)" if sql.on_postgresql() else "identity"
    if not sql.one(f"SELECT COUNT(*) - COUNT(DISTINCT {key}) FROM staged")[0]:  # noqa: S608
        return
    place = "ctid" if sql.on_postgresql() else "rowid"
    sql.run(f"""
        DELETE FROM staged WHERE {place} IN (
            SELECT place FROM (
                SELECT {place} AS place, ROW_NUMBER() OVER (
                    PARTITION BY identity, kind, reference, amount_minor, currency ORDER BY number
                ) AS nth
                FROM staged WHERE identity IN ({repeated}) AND SUBSTR(identity, 1, 1) <> '~'
            ) t WHERE nth > 1
        )""")  # noqa: S608
    sql.run(f"""
        UPDATE staged SET identity = staged.identity || '#' || t.nth FROM (
            SELECT {place} AS place, ROW_NUMBER() OVER (
                PARTITION BY identity ORDER BY occurred_at, kind, reference, amount_minor, number
            ) AS nth
            FROM staged WHERE identity IN ({repeated})
        ) t WHERE staged.{place} = t.place AND t.nth > 1""")  # noqa: S608


def _summary() -> Staged:
    count, refunds, without_id, first, last, *sums = sql.one("""
        SELECT COUNT(*), COUNT(*) FILTER (WHERE kind = 'refund'),
            COUNT(*) FILTER (WHERE identity LIKE '~%'), MIN(occurred_at), MAX(occurred_at),
            COUNT(*) FILTER (WHERE reference = ''), MIN(amount_minor), MAX(amount_minor),
            MAX(fee_minor), MAX(currency)
        FROM staged""")
    first_at, last_at = _moment(first), _moment(last)
    read = repr([count, refunds, without_id, str(first_at), str(last_at), *sums])
    checksum = hashlib.sha256(read.encode()).hexdigest()
    return Staged(count, refunds, first_at, last_at, not without_id, checksum)


def _moment(value: datetime | str | None) -> datetime | None:
    if isinstance(value, str):  # SQLite keeps times as text, in UTC
        return datetime.fromisoformat(value).replace(tzinfo=UTC)
    return value.astimezone(UTC) if value else None
