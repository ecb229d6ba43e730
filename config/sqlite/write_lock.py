"""Shares the turn to write among all processes, through a lock on a file.

`flock` hands the turn over as soon as it is free, but takes no timeout. So a helper thread does
the waiting, and a writer can give up on it.
"""

import fcntl
import threading
import time
from concurrent.futures import Future, InvalidStateError
from functools import cache
from pathlib import Path
from typing import IO


class WriteLock:
    def __init__(self, path: Path) -> None:
        self._path, self._counting = path, threading.Lock()
        self._waiting = 0  # helpers, including those that were given up on
        self._moved_at = 0.0

    def acquire(self, *, stall_seconds: float) -> IO[str]:
        """Wait while the line moves, and return a file to close when done.

        Raises `TimeoutError` once nobody in this process has had a turn for `stall_seconds`,
        which for a writer who arrives later is at once.
        """
        file = self._path.open("a")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return self._queue(file, stall_seconds)
        return file

    def _queue(self, file: IO[str], stall_seconds: float) -> IO[str]:
        with self._counting:
            if not self._waiting:
                self._moved_at = time.monotonic()
            elif time.monotonic() > self._moved_at + stall_seconds:
                file.close()
                raise TimeoutError
            self._waiting += 1
        turn: Future[IO[str]] = Future()
        threading.Thread(target=self._wait, args=[file, turn], daemon=True).start()
        while True:
            try:
                return turn.result(self._moved_at + stall_seconds - time.monotonic())
            except TimeoutError:
                if time.monotonic() > self._moved_at + stall_seconds and turn.cancel():
                    raise

    def _wait(self, file: IO[str], turn: Future[IO[str]]) -> None:
        fcntl.flock(file, fcntl.LOCK_EX)
        with self._counting:
            self._waiting, self._moved_at = self._waiting - 1, time.monotonic()
        try:
            turn.set_result(file)
        except InvalidStateError:  # its writer has given up
            file.close()


@cache
def write_lock(database: str) -> WriteLock:
    return WriteLock(Path(f"{database}.lock"))
