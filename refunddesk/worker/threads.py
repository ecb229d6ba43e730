"""Background work without Redis: threads that watch the outbox and run the same functions."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.conf import settings
from django.db import close_old_connections

from refunddesk.worker import runner
from refunddesk.worker import sweep as worker_sweep
from refunddesk.worker.fairness import POOL_OF, POOLS
from workflows import outbox
from workflows.models import Job

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.05


class EmbeddedWorker(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="outbox", daemon=True)
        self._stopping = threading.Event()
        self._threads = ThreadPoolExecutor(sum(pool.size for pool in POOLS) + 1, "outbox")

    def stop(self) -> None:
        """Let the jobs under way finish, and start no more."""
        self._stopping.set()
        self.join()
        self._threads.shutdown()

    def run(self) -> None:
        sweep, next_sweep = None, 0.0
        while not self._stopping.wait(WATCH_SECONDS):
            if time.monotonic() >= next_sweep and (sweep is None or sweep.done()):
                sweep = self._threads.submit(self._survive, worker_sweep.sweep)
                next_sweep = time.monotonic() + settings.SWEEP.total_seconds()
            self._survive(self._dispatch)

    def _dispatch(self) -> None:
        for lane, count in reversed(worker_sweep.due_by_lane().most_common()):  # short queues first
            for _ in range(count):
                if not (job := self._claim(lane)):
                    break
                self._threads.submit(self._survive, partial(self._drain, lane, job))

    def _drain(self, lane: outbox.Lane, job: Job | None) -> None:
        deadline = time.monotonic() + runner.TURN_SECONDS
        while job:
            runner.run_and_release(job)
            job = self._claim(lane) if time.monotonic() < deadline else None

    def _claim(self, lane: outbox.Lane) -> Job | None:
        return None if self._stopping.is_set() else POOL_OF[lane].claim(lane)

    def _survive(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception:
            logger.exception("Background work failed, and will be tried again.")
            close_old_connections()
            self._stopping.wait(1)
