"""Shares a process's threads, so that a connection or merchant whose calls hang cannot hold all.

Each job's fairness key is counted in each queue by itself. A key may take another thread only
while it holds fewer than `GREED` times as many as would be left free. So alone it gets three
quarters of a pool, several shrink each other's share, and the last thread is kept for a key that
has none.
"""

import threading
from collections import Counter

from workflows import outbox
from workflows.job_kinds import Queue
from workflows.models import Job

GREED = 3


class Pool:
    def __init__(self, name: str) -> None:
        self.queues = [queue for queue in Queue if queue.pool == name]
        self.size = sum(queue.threads for queue in self.queues)
        self._held: Counter[tuple[str, int]] = Counter()
        self._lock = threading.Lock()

    def lease(self, queue: Queue) -> Job | None:
        """Lease the next job that may have a thread. It holds that thread until it is released."""
        with self._lock:  # or every thread could lease for one key at the same moment
            if (left := self.size - self._held.total() - 1) < 0:
                return None
            share = GREED * left
            full = [key for (its, key), n in self._held.items() if its == queue and n >= share]
            if job := outbox.lease(queue, passing=full):
                self._held[job.queue, job.fairness_key] += 1
            return job

    def release(self, job: Job) -> None:
        with self._lock:
            self._held -= Counter([(job.queue, job.fairness_key)])


POOLS = {queue.pool: Pool(queue.pool) for queue in Queue}
