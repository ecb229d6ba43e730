"""Running threads so that they are sure to overlap, with no sleeps and no luck.

Each thread stops before every statement that writes or locks. Once all of them have stopped, have
finished, or wait for one of PostgreSQL's locks, those that stopped take one more step. So whatever
no lock keeps apart is interleaved, and locks that are taken in two orders do deadlock.
"""

import copy
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from django.db import OperationalError, connection
from django.test import Client as HttpClient

GIVE_UP_SECONDS = 120


def on_own_connection(call):
    try:
        return call()
    finally:
        connection.close()


def twin(caller):
    """The same caller with an HTTP client of its own, for another thread."""
    other = copy.copy(caller)
    other.http = HttpClient(**caller.http.defaults)
    other.http.cookies = copy.deepcopy(caller.http.cookies)
    return other


class _Runner:
    def __init__(self, call, changed):
        self.call, self.changed = call, changed
        self.backend, self.stopped, self.done, self.free = None, False, False, False
        self.go = threading.Semaphore(0)
        self.database_errors = []

    def run(self):
        try:
            with connection.execute_wrapper(self.statement):
                return on_own_connection(self.call)
        finally:
            self.done = True
            self.changed.set()

    def statement(self, execute, sql, *rest):
        self.backend = connection.connection.info.backend_pid
        writes = sql.startswith(("INSERT", "UPDATE", "DELETE", "WITH write")) or " FOR " in sql
        if writes and not self.free:
            self.stopped = True
            self.changed.set()
            self.go.acquire()
        try:
            return execute(sql, *rest)
        except OperationalError as error:  # a deadlock, which a retry might otherwise hide
            self.database_errors.append(error)
            raise

    def step(self):
        self.stopped = False
        self.go.release()


def together(*calls, head_start=0):
    """Returns what each call returned. The first takes `head_start` steps before the others."""
    changed = threading.Event()
    runners = [_Runner(call, changed) for call in calls]
    deadline = time.monotonic() + GIVE_UP_SECONDS
    with ThreadPoolExecutor(len(runners)) as pool:
        results = [pool.submit(runner.run) for runner in runners]
        try:
            while not all(runner.done for runner in runners):
                assert time.monotonic() < deadline, "The threads never finished."
                quiet = not changed.wait(0.01)
                changed.clear()
                stopped = [runner for runner in runners if runner.stopped]
                moving = [r for r in runners if not (r in stopped or r.done)]
                if not moving or (quiet and _all_blocked(moving)):
                    alone = head_start > 0 and runners[0] in stopped
                    head_start -= 1
                    for runner in runners[:1] if alone else stopped:
                        runner.step()
        finally:
            for runner in runners:
                runner.free = True
                runner.step()
    assert [error for runner in runners for error in runner.database_errors] == []
    return [result.result() for result in results]


def _all_blocked(runners):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT bool_and(cardinality(pg_blocking_pids(pid)) > 0) FROM unnest(%s::int[]) pid",
            [[runner.backend or 0 for runner in runners]],
        )
        return cursor.fetchone()[0]
