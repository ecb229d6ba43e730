"""Take the ledger's locks, each held until its transaction ends, in this order:

1. `connection`, to import, match or resolve anything on one connection;
2. `calendar`, shared by whoever posts, and exclusive to lock a period.

On SQLite every transaction already holds the one write lock.
"""

from django.db import connection as database

from core.models import Connection, Merchant

_CONNECTION, _CALENDAR = 0x4C470001, 0x4C470002


def connection(of: Connection) -> None:
    _take("pg_advisory_xact_lock", _CONNECTION, of.pk)


def calendar(merchant: Merchant, *, exclusive: bool = False) -> None:
    function = "pg_advisory_xact_lock" if exclusive else "pg_advisory_xact_lock_shared"
    _take(function, _CALENDAR, merchant.pk)


def _take(function: str, space: int, key: int) -> None:
    if database.vendor == "postgresql":
        with database.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s, %s)", [space, key])
