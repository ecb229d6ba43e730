"""Keep a circuit breaker for each connection, which opens when its calls go unanswered.

An open breaker refuses no call: the worker only starts fewer jobs for that connection. Sends have
a breaker of their own, since a gateway that times out on refunds may still answer reads. Each
process keeps its own breakers, and starts with all of them closed.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from connectors.connector import ConnectorError, Throttled, Unreachable
from connectors.gateway import Deferred, Outcome, Unknown

OPEN_AFTER = 5
"""Unanswered calls in a row."""


@dataclass(frozen=True)
class _Streak:
    failures: int
    last_at: float  # by the monotonic clock


class Breakers:
    """Holds one breaker for each connection, by its id."""

    def __init__(self) -> None:
        self._streaks: dict[int, _Streak] = {}
        self._lock = threading.Lock()

    def record(self, connection_id: int, error: ConnectorError | None) -> None:
        """Count how a call ended. A refusal is an answer, and being throttled says nothing."""
        if isinstance(error, Throttled):
            return
        with self._lock:
            streak = self._streaks.pop(connection_id, None)
            if isinstance(error, Unreachable):
                failures = streak.failures + 1 if streak else 1
                self._streaks[connection_id] = _Streak(failures, time.monotonic())

    def opened(self) -> dict[int, float]:
        """Return the connections whose breakers are open, each with the time it last failed."""
        with self._lock:
            return {id_: s.last_at for id_, s in self._streaks.items() if s.failures >= OPEN_AFTER}


calls, sends = Breakers(), Breakers()


@contextmanager
def counting(connection_id: int) -> Iterator[None]:
    """Count the block as a call through the connection."""
    try:
        yield
    except ConnectorError as error:
        calls.record(connection_id, error)
        raise
    calls.record(connection_id, None)


def count_send(connection_id: int, outcome: Outcome) -> None:
    error = outcome.error if isinstance(outcome, Deferred) else None
    if isinstance(outcome, Unknown) and outcome.held_for is None:
        error = Unreachable(outcome.message)
    sends.record(connection_id, error)


def opened(*, with_sends: bool) -> dict[int, float]:
    """Return the connections that do not answer, each with the time it last failed."""
    found = calls.opened()
    for connection_id, at in sends.opened().items() if with_sends else ():
        found[connection_id] = max(at, found.get(connection_id, at))
    return found
