"""Adds millions of rows to a table of a throwaway PostgreSQL, as its superuser."""

from collections.abc import Mapping

import psycopg

_OPTIONS = "-c session_replication_role=replica -c maintenance_work_mem=1GB -c jit=off"
_PRIMARY_KEY = "SELECT conname FROM pg_constraint WHERE conrelid = %s::regclass AND contype = 'p'"
_READY = "UPDATE pg_index SET indisready = %s WHERE indrelid = %s::regclass"


def bulk_load(url: str, table: str, rows: str, values: Mapping[str, object] | None = None) -> None:
    """Run `INSERT INTO table rows` with no triggers or indexes, then index and vacuum the table."""
    with psycopg.connect(url, autocommit=True, options=_OPTIONS) as database:
        with database.transaction():
            # This gives the table a new file, which skips the log if `wal_level` is minimal.
            (key,) = next(database.execute(_PRIMARY_KEY, [table]))
            database.execute(f"CLUSTER {table} USING {key}")
            database.execute(_READY, [False, table])
            database.execute(f"INSERT INTO {table} {rows}", values)
            database.execute(_READY, [True, table])
            database.execute(f"REINDEX TABLE {table}")
        database.execute(f"VACUUM ANALYZE {table}")
