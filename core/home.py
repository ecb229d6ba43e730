"""Open the home folder, which holds the embedded database and the secrets made on first run."""

import os
import sqlite3
import tempfile
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import psycopg
from platformdirs import user_data_path

_ANY_MERCHANT = "SELECT 1 FROM core_merchant LIMIT 1"


def open_home() -> Path:
    home = Path(os.environ.get("REFUNDDESK_HOME") or user_data_path("refunddesk")).expanduser()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home.resolve()


def stored_secret(path: Path, new: str) -> str:
    """Read `path`, writing `new` if it is missing. Processes that start together get the same."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(new)
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def load_secrets(
    new: Mapping[Path, str], database: Mapping[str, Any]
) -> tuple[dict[str, str], dict[Path, str]]:
    """Read each secret from its variable or its file, which is made only for an empty database.

    Returns the secrets by name, and the missing files with the unsaved values used for them.
    """
    given = {path: os.environ.get(f"REFUNDDESK_{path.name.upper()}", "") for path in new}
    absent = [path for path in new if not given[path] and not path.exists()]
    refused = absent if absent and not _is_empty(database) else []
    missing = {path: new[path] for path in refused if not path.exists()}  # or just made
    found = {p.name: given[p] or missing.get(p) or stored_secret(p, new[p]) for p in new}
    return found, missing


def _is_empty(database: Mapping[str, Any]) -> bool:
    """Say whether there is no merchant yet. A database that is down may hold one.

    It asks without Django, whose settings are not ready.
    """
    if "sqlite" in database["ENGINE"]:
        if not Path(database["NAME"]).exists():
            return True
        try:
            with closing(sqlite3.connect(database["NAME"])) as file:
                return file.execute(_ANY_MERCHANT).fetchone() is None
        except sqlite3.Error as error:
            return "no such table" in str(error)
    names = {
        "NAME": "dbname",
        "USER": "user",
        "PASSWORD": "password",
        "HOST": "host",
        "PORT": "port",
    }
    known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
    options = {name: value for name, value in database.get("OPTIONS", {}).items() if name in known}
    options |= {theirs: database[ours] for ours, theirs in names.items() if database.get(ours)}
    try:
        with psycopg.connect(**options) as server:
            return server.execute(_ANY_MERCHANT).fetchone() is None
    except psycopg.Error as error:
        return isinstance(error, psycopg.errors.UndefinedTable)
