"""Connects to PostgreSQL, with room to keep every statement on a refund's path prepared."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.db.backends.postgresql import base
from psycopg.pq import TransactionStatus

from core.db_pool import PooledWrapper

WEB_LOCK_SECONDS = 10
MAX_PARAMETERS = 65_535
"""The protocol's limit on one statement. Django does not keep within it."""


class DatabaseWrapper(PooledWrapper, base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._within_limit)

    def _within_limit(
        self, execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any
    ) -> Any:
        """Run a statement. If it has too many values to bind, have psycopg quote them into it."""
        if params and not many and len(params) > MAX_PARAMETERS:
            sql, params = self.ops.compose_sql(sql, params), None
        return execute(sql, params, many, context)

    def in_transaction(self) -> bool:
        return bool(self.connection.info.transaction_status == TransactionStatus.INTRANS)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.prepared_max = 250  # psycopg keeps 100, which pages and jobs together exceed
        if settings.CALLERS_WAITING and not self.borrows_from:
            connection.execute(f"SET lock_timeout = '{WEB_LOCK_SECONDS}s'")
            connection.commit()
        return connection
