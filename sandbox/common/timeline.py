"""An account's clock, its delayed work, its events, and the one lock that guards its records."""

import heapq
import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from math import inf
from typing import Generic

from sandbox.common.courier import E
from sandbox.common.errors import SandboxError


class Timeline(Generic[E]):
    def __init__(
        self, clock: Callable[[], datetime], publish: Callable[[Sequence[E], bool], None]
    ) -> None:
        self.clock = clock
        self.clock_offset_seconds = 0.0
        self.listing_lag_seconds = 0.0
        self.events: list[E] = []
        self._publish = publish
        self._lock = threading.Lock()
        self._serials = itertools.count()
        self._delayed: list[tuple[float, int, Callable[[], object]]] = []

    @contextmanager
    def locked(self, *, replying: bool = False) -> Iterator[None]:
        """Catch up on delayed work, run the block alone, then publish its events unlocked."""
        fresh: list[E] = []
        try:
            with self._lock:
                known = len(self.events)
                try:
                    self.run_delayed(until=self.now())
                    yield
                finally:
                    fresh = self.events[known:]
        finally:
            if fresh:
                self._publish(fresh, replying)

    def now(self) -> int:
        return int(self.clock().timestamp() + self.clock_offset_seconds)

    def delay(self, work: Callable[[], object], seconds: float | None) -> None:
        due = inf if seconds is None else self.now() + seconds
        heapq.heappush(self._delayed, (due, next(self._serials), work))

    def run_delayed(self, *, until: float) -> None:
        while self._delayed and self._delayed[0][0] <= until:
            with suppress(SandboxError):  # overtaken by events, and nobody is left to tell
                heapq.heappop(self._delayed)[2]()


def timestamp(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
