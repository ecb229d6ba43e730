"""Runs the jobs and the sweep on threads, in a Celery worker or in a web process alike.

Each job has a thread, which holds a database connection only between its network calls.
"""

import gc
import logging
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import OperationalError, connection

from core.db_pool import Pool
from refunddesk.worker import runner
from refunddesk.worker.caps import Caps
from refunddesk.worker.sweep import sweep
from workflows import outbox
from workflows.job_kinds import Queue
from workflows.models import Job

logger = logging.getLogger(__name__)

SWITCH_SECONDS = 0.001
"""How long a busy thread may keep the others waiting. A send waits that after each statement."""

SQLITE_CONNECTIONS = 2


@contextmanager
def _surviving() -> Iterator[None]:
    """Log a failure and carry on. The thread's database connection is given back either way."""
    try:
        try:
            yield
        finally:
            connection.close()
    except OperationalError:
        logger.warning("The database did not answer; the work will be tried again.")
    except Exception:
        logger.exception("Background work failed, and will be tried again.")


def _pool_size(queue: Queue) -> int:
    """Return how many database connections a queue gets.

    On SQLite each costs over a megabyte, and more short jobs would only wait for the one writer.
    """
    if connection.vendor == "sqlite" and queue is not Queue.MAINTENANCE:
        return min(queue.db_connections, SQLITE_CONNECTIONS)
    return queue.db_connections


class Dispatcher(threading.Thread):
    """Leases one queue's jobs when told of them, and starts each on a thread.

    It waits in line with those threads for a database connection, so it leases no faster than
    they work.
    """

    def __init__(self, queue: Queue) -> None:
        super().__init__(name=queue.value, daemon=True)
        self._queue, self._caps, self._pool = queue, Caps(queue), Pool(_pool_size(queue))
        self._threads = ThreadPoolExecutor(sys.maxsize, queue.value, self._pool.serve_this_thread)
        self._changed = threading.Condition()
        self._expected = 0  # how many jobs may be waiting to be leased
        self._passed_over: list[int] = []  # the keys that were full when no job was found
        self._stopping = False
        self._chores: dict[int, Job] = {}  # those under way, which may outlast their leases

    def expect(self, count: int, *, more: bool = True) -> None:
        """Say that `count` more jobs are due, or that `count` are due in all."""
        with self._changed:
            self._expected = self._expected + count if more else max(self._expected, count)
            self._changed.notify()

    def stop(self) -> None:
        with self._changed:
            self._stopping = True
            self._changed.notify()

    def run(self) -> None:
        self._pool.serve_this_thread()
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._expected or self._stopping)
                if self._stopping:
                    break
                expected, self._expected = self._expected, 0
            with _surviving():
                if self._start_one():
                    self.expect(expected - 1)
        self._threads.shutdown()
        self._pool.close()

    def _start_one(self) -> bool:
        connection.ensure_connection()
        with self._changed:
            if self._stopping:
                return False
            full = self._caps.full()
            self._passed_over += set(full) - set(self._passed_over)
        job = outbox.lease(self._queue, passing=full)
        with self._changed:
            if job is None:
                self._passed_over = full
                return False
            if running := self._chores.get(job.pk):  # so its lease has just been renewed
                running.lease_until = job.lease_until
                return True
            if self._queue is Queue.MAINTENANCE:
                self._chores[job.pk] = job
            self._caps.start(job.fairness_key)
        self._threads.submit(self._run, job)
        return True

    def _run(self, job: Job) -> None:
        key, began_at = job.fairness_key, time.monotonic()
        with _surviving():
            runner.run(job)
        with self._changed:
            self._chores.pop(job.pk, None)
            self._caps.end(key, began_at=began_at)
            if key in self._passed_over:
                self.expect(self._caps.room(key), more=False)


class Worker:
    """Runs every queue, and the sweep: once a period by itself, or else whenever it is told to."""

    def __init__(self, *, sweeps_by_itself: bool) -> None:
        self._dispatchers = {queue: Dispatcher(queue) for queue in Queue}
        self._stopping, self._sweep_due = threading.Event(), threading.Event()
        self._told_to_stop = False
        self._sweep_seconds = settings.SWEEP.total_seconds() if sweeps_by_itself else None
        self._threads = [
            *self._dispatchers.values(),
            threading.Thread(target=self._watch, name="watch", daemon=True),
            threading.Thread(target=self._sweep, name="sweep", daemon=True),
        ]
        if sweeps_by_itself:
            self.sweep_soon()

    def start(self) -> None:
        gc.freeze()  # what was imported stays, so no collection need look at it again
        sys.setswitchinterval(SWITCH_SECONDS)
        outbox.wakers.append(self.wake)
        for thread in self._threads:
            thread.start()

    def wake(self, queue: Queue, count: int) -> None:
        self._dispatchers[queue].expect(count)

    def sweep_soon(self) -> None:
        self._sweep_due.set()

    def stop(self) -> None:
        """Start no more jobs. A signal's handler may call this in the middle of another call."""
        if self._told_to_stop:  # that call may hold a lock that this one would wait on for ever
            return
        self._told_to_stop = True
        self._stopping.set()
        self._sweep_due.set()
        for dispatcher in self._dispatchers.values():
            dispatcher.stop()

    def join(self) -> None:
        """Stop, and wait for the jobs under way."""
        self.stop()
        for thread in self._threads:
            thread.join()
        outbox.wakers.remove(self.wake)

    def _watch(self) -> None:
        """Find the jobs of which nobody told us: those put off, and those whose word was lost."""
        (pool := Pool(1)).serve_this_thread()
        period = min(settings.SWEEP / 10, timedelta(seconds=1)).total_seconds()
        while not self._stopping.wait(period):
            with _surviving():
                for queue, count in outbox.count_due().items():
                    self._dispatchers[queue].expect(count, more=False)
        pool.close()

    def _sweep(self) -> None:
        (pool := Pool(1)).serve_this_thread()
        while not self._stopping.is_set():
            self._sweep_due.wait(self._sweep_seconds)
            self._sweep_due.clear()
            if not self._stopping.is_set():
                with _surviving():
                    sweep()
        pool.close()
