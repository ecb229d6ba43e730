"""What every simulator remembers, behind one lock."""

import heapq
import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from math import inf

from sandbox.common.errors import SandboxError
from sandbox.common.faults import FaultQueue
from sandbox.common.webhooks import Event, WebhookSender

Clock = Callable[[], datetime]


class State:
    """Holds an account's clock, delayed work, queued faults and events."""

    def __init__(self, clock: Clock | None = None) -> None:
        self.clock = clock or (lambda: datetime.now(UTC))
        self.clock_offset_seconds = 0.0
        self.listing_lag_seconds = 0.0
        self.listing_lags: dict[str, float] = {}  # of the payments that have their own
        self.left_out: dict[str, None] = {}  # the refunds that a list has lacked, in order
        self.faults = FaultQueue()
        self.events: list[Event] = []
        self.webhooks = WebhookSender()
        self._lock = threading.Lock()
        self._holder: int | None = None  # the thread that has the lock
        self._serials = itertools.count()
        self._delayed: list[tuple[float, int, Callable[[], object]]] = []

    @contextmanager
    def locked(self, *, replying: bool = False) -> Iterator[None]:
        """Catch up on delayed work, run the block alone, then publish its events unlocked.

        A block inside another is part of the outer one.
        """
        if self._holder == threading.get_ident():
            yield
            return
        self._lock.acquire()
        self._holder, known = threading.get_ident(), len(self.events)
        try:
            self.run_delayed(until=self.now())
            yield
        finally:
            self._holder, fresh = None, self.events[known:]
            self._lock.release()
            if fresh:
                self.webhooks.publish(fresh, replying)

    def now(self) -> int:
        return int(self.exact_time())

    def exact_time(self) -> float:
        return self.clock().timestamp() + self.clock_offset_seconds

    def lists(self, refund: str, *, payment: str, created: int) -> bool:
        """Say whether a refund is old enough to appear in a list, and note it if not."""
        lag = self.listing_lags.get(payment, self.listing_lag_seconds)
        if lag and self.now() - created < lag:
            self.left_out[refund] = None
            return False
        return True

    def delay(self, work: Callable[[], object], seconds: float | None) -> None:
        """Put work off for `seconds`, or without them until the `settle` control."""
        due = inf if seconds is None else self.now() + seconds
        heapq.heappush(self._delayed, (due, next(self._serials), work))

    def run_delayed(self, *, until: float) -> None:
        while self._delayed and self._delayed[0][0] <= until:
            with suppress(SandboxError):  # overtaken by events, and nobody is left to tell
                heapq.heappop(self._delayed)[2]()

    def tick(self) -> None:
        """Run the delayed work that is due, and send its webhooks, while nobody is asking."""
        if self._delayed:
            with self.locked():
                pass
