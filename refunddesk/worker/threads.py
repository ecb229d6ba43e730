"""Runs the jobs and the sweep without Redis, in threads that watch the outbox."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import close_old_connections

from refunddesk.worker import runner, sweep
from refunddesk.worker.fairness import POOLS
from workflows.job_kinds import Queue

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.05


class EmbeddedWorker(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="outbox", daemon=True)
        self._stopping = threading.Event()
        self._threads = ThreadPoolExecutor(sum(queue.threads for queue in Queue) + 1, "outbox")

    def stop(self) -> None:
        """Let the jobs under way finish, and start no more."""
        self._stopping.set()
        self.join()
        self._threads.shutdown()

    def run(self) -> None:
        sweeping, next_sweep = None, 0.0
        while not self._stopping.wait(WATCH_SECONDS):
            if time.monotonic() >= next_sweep and (sweeping is None or sweeping.done()):
                sweeping = self._threads.submit(self._survive, sweep.sweep)
                next_sweep = time.monotonic() + settings.SWEEP.total_seconds()
            self._survive(self._dispatch)

    def _dispatch(self) -> None:
        """Start a thread for each due job that its pool has room for, short queues first."""
        for queue, count in reversed(sweep.count_due().most_common()):
            for _ in range(count):
                if self._stopping.is_set() or not (job := POOLS[queue.pool].lease(queue)):
                    break
                self._threads.submit(self._survive, runner.drain, queue, job, self._stopping)

    def _survive(self, work: Callable[..., object], *arguments: object) -> None:
        try:
            work(*arguments)
        except Exception:
            logger.exception("Background work failed, and will be tried again.")
            close_old_connections()
            self._stopping.wait(1)
