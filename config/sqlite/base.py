"""Connects to SQLite, and has writers wait in line.

SQLite's own way of waiting is to sleep and try again, so under steady load an unlucky writer
never gets in and times out. Waiting on a file lock hands the turn over as soon as it is free.
"""

from collections.abc import Callable
from typing import IO, Any

from django.conf import settings
from django.db import OperationalError
from django.db.backends.sqlite3 import base

from config.sqlite.write_lock import write_lock
from core.db_pool import PooledWrapper

WEB_STALL_SECONDS = 5.0
STALL_SECONDS = 600.0  # a job or a command outlasts a large import


class DatabaseWrapper(PooledWrapper, base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turn: IO[str] | None = None
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(
        self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any
    ) -> Any:
        if self._turn or not sql.startswith(("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")):
            return execute(sql, params, many, context)
        for_caller = settings.CALLERS_WAITING and not self.borrows_from  # a job borrows
        seconds = WEB_STALL_SECONDS if for_caller else STALL_SECONDS
        try:
            self._turn = write_lock(str(self.settings_dict["NAME"])).acquire(stall_seconds=seconds)
        except TimeoutError:
            raise OperationalError("database is locked by a long write") from None
        try:
            return execute(sql, params, many, context)
        finally:
            self._pass_turn()

    def in_transaction(self) -> bool:
        return bool(self.connection and self.connection.in_transaction)

    def _pass_turn(self) -> None:
        """Release the write lock, unless a transaction is still open."""
        if self._turn and not self.in_transaction():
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
