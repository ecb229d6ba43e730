"""Sharing a process's threads, so that a party whose calls hang cannot hold them all.

A party is a gateway's connection, or else a merchant, and is counted in each lane by itself. It may
take another thread only while it holds fewer than `GREED` times as many as would be left free. So
alone it gets three quarters of a pool, several shrink each other's share, and the last thread is
kept for a party that has none.
"""

import threading
from collections import Counter

from workflows import outbox
from workflows.models import Job
from workflows.outbox import Lane

GREED = 3


class Pool:
    def __init__(self, *lanes: Lane) -> None:
        self.lanes = lanes
        self.size = sum(outbox.WIDTH[lane] for lane in lanes)
        self._held: Counter[tuple[str, int]] = Counter()
        self._lock = threading.Lock()

    def claim(self, lane: Lane) -> Job | None:
        """The job holds a thread until it is released."""
        with self._lock:  # or every thread could claim for one party at the same moment
            if (left := self.size - self._held.total() - 1) < 0:
                return None
            share = GREED * left
            full = [party for (its, party), n in self._held.items() if its == lane and n >= share]
            if job := outbox.claim(lane, passing=full):
                self._held[job.lane, job.party] += 1
            return job

    def release(self, job: Job) -> None:
        with self._lock:
            self._held -= Counter([(job.lane, job.party)])


POOLS = (
    Pool(Lane.SENDING),
    Pool(Lane.FOLLOWING),
    Pool(Lane.MAIL, Lane.CALLBACKS, Lane.ERRANDS, Lane.CHORES),
)
"""With Celery each is a worker process, so that slow work never delays sending."""
POOL_OF = {str(lane): pool for pool in POOLS for lane in pool.lanes}
