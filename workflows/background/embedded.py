"""Background work without Redis: threads that watch the outbox and run the same functions."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from django.conf import settings
from django.db import close_old_connections

from workflows import outbox
from workflows.background import running, sweeping

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.05


class EmbeddedWorker(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="outbox", daemon=True)
        self._stopping = threading.Event()
        self._busy: dict[outbox.Lane, list[Future[None]]] = {lane: [] for lane in outbox.Lane}
        self._pool = ThreadPoolExecutor(sum(outbox.WIDTH.values()) + 1, "outbox")

    def stop(self) -> None:
        """Let the jobs under way finish, and start no more."""
        self._stopping.set()
        self.join()
        self._pool.shutdown()

    def run(self) -> None:
        sweep, next_sweep = None, 0.0
        while not self._stopping.wait(WATCH_SECONDS):
            if time.monotonic() >= next_sweep and (sweep is None or sweep.done()):
                sweep = self._pool.submit(self._survive, sweeping.sweep)
                next_sweep = time.monotonic() + settings.SWEEP.total_seconds()
            self._survive(self._dispatch)

    def _dispatch(self) -> None:
        for lane, count in sweeping.due_by_lane().items():
            busy = self._busy[lane] = [turn for turn in self._busy[lane] if not turn.done()]
            for _ in range(min(count, outbox.WIDTH[lane] - len(busy))):
                busy.append(self._pool.submit(self._survive, partial(self._drain, lane)))

    def _drain(self, lane: outbox.Lane) -> None:
        while not self._stopping.is_set() and (job := outbox.claim(lane)):
            running.run(job)

    def _survive(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception:
            logger.exception("Background work failed, and will be tried again.")
            close_old_connections()
            self._stopping.wait(1)
