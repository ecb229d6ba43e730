"""Check for room to write: in the home, for temporary files, and in the database."""

import os
import resource
import shutil
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection, transaction

MIN_FREE_BYTES = 2**20
_PROBE_BYTES = 4096
_PROBE_TABLE = """
    CREATE TEMPORARY TABLE room_to_write ON COMMIT DROP
    AS SELECT repeat('x', 1000) FROM generate_series(1, 256)
"""


def folders() -> list[Path]:
    """List the folders that we write to."""
    found = [settings.HOME, Path(tempfile.tempdir or os.environ.get("TMPDIR") or "/tmp")]  # noqa: S108
    if connection.vendor == "sqlite":
        found.append(Path(connection.settings_dict["NAME"]).parent)
    return list(dict.fromkeys(folder for folder in found if folder.is_dir()))


def folder_faults() -> list[str]:
    """Say which folders cannot take more. It needs no database, which may not open by then."""
    return [f"{folder} {fault}" for folder in folders() if (fault := _fault_in(folder))]


def _fault_in(folder: Path) -> str:
    try:
        if shutil.disk_usage(folder).free < MIN_FREE_BYTES:
            return "is on a full disk."
        with tempfile.TemporaryFile(dir=folder) as probe:  # a quota shows only in a write
            probe.write(bytes(_PROBE_BYTES))
    except OSError as error:
        return f"cannot be written to: {error.strerror}."
    return ""


def database_fault() -> str:
    """Say why the database cannot grow, or "". It waits for no writer, and changes no row."""
    if connection.vendor == "sqlite":
        return "" if _room_in_sqlite() >= MIN_FREE_BYTES else "The database is at its size limit."
    try:  # its disk may be on another machine, and a row would fit into a page that it has
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(_PROBE_TABLE)
            transaction.set_rollback(True)
    except DatabaseError as error:
        return f"The database cannot be written to: {str(error).strip().splitlines()[0]}"
    return ""


def _room_in_sqlite() -> int:
    page, pages = _pragma("page_size"), _pragma("page_count")
    limit = _pragma("max_page_count") * page
    if (file_limit := resource.getrlimit(resource.RLIMIT_FSIZE)[0]) != resource.RLIM_INFINITY:
        limit = min(limit, file_limit)
    log = Path(f"{connection.settings_dict['NAME']}-wal")
    log_bytes = log.stat().st_size if log.exists() else 0
    return limit - max((pages - _pragma("freelist_count")) * page, log_bytes)


def _pragma(name: str) -> int:
    with connection.cursor() as cursor:
        return int(cursor.execute(f"PRAGMA {name}").fetchone()[0])
