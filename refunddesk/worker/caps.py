"""Caps how many of a queue's jobs run at once for each connection or merchant.

No total is shared out, so however many connections hang, one that answers can start a job.
"""

import time
from collections import Counter

from django.conf import settings

from workflows import breakers, connections
from workflows.job_kinds import Queue

CROWDED = 256
"""Jobs under way in one queue. Beyond this the low cap applies, which bounds the memory."""
LOW_CAP = 4
PROBES_PER_SWEEP = 6


class Caps:
    """Counts one queue's running jobs by fairness key. The caller holds a lock."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._running: Counter[int] = Counter()
        self._probe_at: dict[int, float] = {}

    def start(self, key: int) -> None:
        self._running[key] += 1

    def end(self, key: int, *, began_at: float) -> None:
        """Count a job as over. If it met an open breaker's failure, put off the next probe."""
        self._running -= Counter([key])
        if self._opened().get(key, began_at) > began_at:
            pause = settings.SWEEP.total_seconds() / PROBES_PER_SWEEP
            self._probe_at[key] = time.monotonic() + pause

    def room(self, key: int) -> int:
        """Return how many more jobs may start for this key."""
        if key in self._opened():
            cap = int(time.monotonic() >= self._probe_at.get(key, 0))
        elif self._running.total() >= CROWDED or connections.is_at_its_pace(key):
            cap = min(LOW_CAP, self._queue.cap)
        else:
            cap = self._queue.cap
        return max(cap - self._running[key], 0)

    def full(self) -> list[int]:
        """List the keys for which no job may start."""
        return [key for key in {*self._running, *self._opened()} if not self.room(key)]

    def _opened(self) -> dict[int, float]:
        return breakers.opened(with_sends=self._queue is Queue.SENDING)
