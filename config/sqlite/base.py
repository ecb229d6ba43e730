"""SQLite, with writers waiting in line.

SQLite's own way of waiting is to sleep and try again, so under steady load an unlucky writer
never gets in and times out. Waiting on a file lock hands the turn over as soon as it is free.
"""

import fcntl
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn: IO[str] | None = None
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(
        self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any
    ) -> Any:
        if self._turn or not sql.startswith(("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")):
            return execute(sql, params, many, context)
        self._turn = Path(f"{self.settings_dict['NAME']}.lock").open("a")  # noqa: SIM115
        try:
            fcntl.flock(self._turn, fcntl.LOCK_EX)
            return execute(sql, params, many, context)
        finally:
            self._pass_turn()

    def _pass_turn(self) -> None:
        """A transaction keeps the turn until it ends."""
        if self._turn and not (self.connection and self.connection.in_transaction):
            self._turn.close()
            self._turn = None

    def commit(self) -> None:
        try:
            super().commit()
        finally:
            self._pass_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._pass_turn()

    def close(self) -> None:
        super().close()
        if self._turn:
            self._turn.close()
            self._turn = None
