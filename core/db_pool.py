"""Share a few database connections among many threads that mostly wait on the network.

A thread takes a connection at its first query, and gives it back before each network call.
Django's own pool is one for the whole process, and for PostgreSQL only.
"""

import threading
import time
from collections import deque
from queue import SimpleQueue
from typing import Any, NamedTuple, cast

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

from core import bulkhead

TRUSTED_SECONDS = 1.0
"""A connection that was idle for longer is tested before it is used."""


class _Slot(NamedTuple):
    connection: Any = None  # the driver's, if one is open
    idle_since: float = 0.0


class Pool:
    """Lends up to `size` connections, first come first served, and opens only those it needs."""

    def __init__(self, size: int) -> None:
        self._free = [_Slot()] * size
        self._waiting: deque[SimpleQueue[_Slot]] = deque()
        self._lock = threading.Lock()

    def serve_this_thread(self) -> None:
        _wrapper().borrows_from = self
        bulkhead.call_before_each_wait(give_back)

    def take(self) -> _Slot:
        with self._lock:
            if self._free:
                return self._free.pop()
            self._waiting.append(turn := SimpleQueue[_Slot]())
        return turn.get()

    def put(self, connection: Any) -> None:
        slot = _Slot(connection, time.monotonic())
        with self._lock:
            if self._waiting:
                self._waiting.popleft().put(slot)
            else:
                self._free.append(slot)

    def close(self) -> None:
        """Close the connections, once no thread uses the pool."""
        for slot in self._free:
            if slot.connection:
                slot.connection.close()


class PooledWrapper(BaseDatabaseWrapper):
    """Makes a database backend borrow and give back, on a thread that a pool serves."""

    borrows_from: Pool | None = None
    pinned = False

    def in_transaction(self) -> bool:
        """Say whether the driver has a transaction open, even one that Django did not begin."""
        raise NotImplementedError

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if self.borrows_from is None:
            return super().get_new_connection(conn_params)
        self.connection, idle_since = self.borrows_from.take()
        try:
            if self.connection:
                if time.monotonic() - idle_since < TRUSTED_SECONDS or self.is_usable():
                    return self.connection
                self.connection.close()
            self.connection = None
            return super().get_new_connection(conn_params)
        except BaseException:
            self.connection = None
            self.borrows_from.put(None)
            raise

    def _close(self) -> None:
        pool, self.pinned = self.borrows_from, False
        if pool and self.autocommit and (not self.errors_occurred or self.is_usable()):
            pool.put(self.connection)
            return
        try:
            super()._close()  # type: ignore[misc]
        finally:
            if pool:
                pool.put(None)

    def chunked_cursor(self) -> Any:
        """Open the cursor of a `QuerySet.iterator`, which needs its connection to the end."""
        self.pinned = True
        return super().chunked_cursor()


def _wrapper() -> PooledWrapper:
    return cast(PooledWrapper, connections["default"])


def give_back() -> None:
    """Return this thread's connection to its pool, unless a cursor or a transaction needs it."""
    wrapper = _wrapper()
    if (
        wrapper.borrows_from
        and wrapper.connection
        and not (wrapper.pinned or wrapper.in_atomic_block or wrapper.in_transaction())
    ):
        wrapper.close()
