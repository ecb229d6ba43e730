"""Delivering events, faithfully or otherwise."""

import heapq
import itertools
import re
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Generic, Literal, Protocol, TypeVar
from urllib.parse import urlsplit

Mode = Literal["deliver", "ahead", "hold", "drop"]

MAX_ATTEMPTS = 8
TIMEOUT_SECONDS = 10


def is_url(url: str) -> bool:
    return re.fullmatch(r"https?://[\w.:\[\]-]+(/[!-~]*)?", url) is not None


@dataclass(frozen=True, kw_only=True)
class SignedEvent:
    id: str
    type: str
    payment: str
    body: bytes
    headers: dict[str, str]  # with names in lower case


class Named(Protocol):
    id: str
    payment: str


E = TypeVar("E", bound=Named)


class Courier(Generic[E]):
    """One thread delivers in order, and tries a failure again after a doubling delay."""

    def __init__(self, sign: Callable[[E], SignedEvent]) -> None:
        self.sign = sign
        self.url: str | None = None
        self.mode: Mode = "deliver"
        self.retry_seconds = 1.0
        self._changed = threading.Condition()
        self._held: list[E] = []
        self._queue: list[tuple[float, int, int, E]] = []  # due, serial, attempts made
        self._serials = itertools.count()
        self._unfinished = 0
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        self._thread = threading.Thread(target=self._run, name="sandbox-webhooks", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._thread = None
            self._changed.notify_all()

    def publish(self, events: Sequence[E], replying: bool) -> None:
        """`replying` says that the caller still owes an API reply, which `ahead` keeps waiting."""
        mode = self.mode
        if mode == "hold":
            with self._changed:
                self._held += events
        elif mode == "ahead" and replying:
            self.send([event for event in events if not self._post(event)])
        elif mode != "drop":
            self.send(events)

    def send(self, events: Sequence[E]) -> None:
        if self.url is not None:
            for event in events:
                self._enqueue(event, attempts=0, delay_seconds=0)

    def held(self) -> list[E]:
        with self._changed:
            return list(self._held)

    def unhold(self, events: Sequence[E]) -> None:
        released = {event.id for event in events}
        with self._changed:
            self._held = [event for event in self._held if event.id not in released]

    def wait(self, timeout_seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._unfinished, timeout_seconds)

    def _enqueue(self, event: E, *, attempts: int, delay_seconds: float) -> None:
        with self._changed:
            due = time.monotonic() + delay_seconds
            heapq.heappush(self._queue, (due, next(self._serials), attempts, event))
            self._unfinished += 1
            self._changed.notify_all()

    def _run(self) -> None:
        while due := self._next():
            attempts, event = due
            if not self._post(event) and attempts + 1 < MAX_ATTEMPTS:
                delay_seconds = self.retry_seconds * 2**attempts
                self._enqueue(event, attempts=attempts + 1, delay_seconds=delay_seconds)
            with self._changed:
                self._unfinished -= 1
                self._changed.notify_all()

    def _next(self) -> tuple[int, E] | None:
        with self._changed:
            while self._thread is threading.current_thread():
                wait_seconds = self._queue[0][0] - time.monotonic() if self._queue else None
                if wait_seconds is not None and wait_seconds <= 0:
                    return heapq.heappop(self._queue)[2:]
                self._changed.wait(wait_seconds)
        return None

    def _post(self, event: E) -> bool:
        """Whether the event needs no further attempt. A redirect is a failure."""
        if (address := self.url) is None:
            return True
        url, signed = urlsplit(address), self.sign(event)
        connect = HTTPSConnection if url.scheme == "https" else HTTPConnection
        target = (url.path or "/") + (f"?{url.query}" if url.query else "")
        try:
            with closing(connect(url.netloc, timeout=TIMEOUT_SECONDS)) as connection:
                connection.request("POST", target, signed.body, signed.headers)
                return 200 <= connection.getresponse().status < 300
        except (OSError, HTTPException, ValueError):
            return False
