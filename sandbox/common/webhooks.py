"""Delivers events as webhooks: on time, early, late or never."""

import heapq
import itertools
import re
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Literal
from urllib.parse import urlsplit

from sandbox.common.messages import Json

WebhookMode = Literal["deliver", "ahead", "hold", "drop"]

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


@dataclass(kw_only=True, slots=True)
class Event:
    id: str
    type: str
    payment: str = ""  # or the ticket, at a help desk
    body: Json = field(default_factory=dict)  # as things stood when it happened

    def signed(self, body: bytes, headers: dict[str, str]) -> SignedEvent:
        headers = {"content-type": "application/json", **headers}
        return SignedEvent(
            id=self.id, type=self.type, payment=self.payment, body=body, headers=headers
        )


class WebhookSender:
    """Posts events in order from one thread, and retries a failure after a doubling delay."""

    sign: Callable[[Event], SignedEvent]  # the simulator sets it

    def __init__(self) -> None:
        self.types = ["*"]  # those that the endpoint asked for
        self.url: str | None = None
        self.mode: WebhookMode = "deliver"
        self.retry_seconds = 1.0
        self._changed = threading.Condition()
        self._held: list[Event] = []
        self._queue: list[tuple[float, int, int, Event]] = []  # due, serial, attempts made
        self._serials = itertools.count()
        self._unfinished = 0
        self._running = False
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        with self._changed:
            self._running = True
            self._wake()

    def stop(self) -> None:
        with self._changed:
            self._running, self._thread = False, None
            self._changed.notify_all()

    def _wake(self) -> None:
        """Wake the thread, which is started only once there is something to send."""
        if self._running and self._queue and self._thread is None:
            self._thread = threading.Thread(target=self._run, name="sandbox-webhooks", daemon=True)
            self._thread.start()
        self._changed.notify_all()

    def publish(self, events: Sequence[Event], replying: bool) -> None:
        """Send, hold or drop new events. In mode `ahead`, post them now if a reply is owed."""
        mode, events = self.mode, [e for e in events if "*" in self.types or e.type in self.types]
        if mode == "hold":
            with self._changed:
                self._held += events
        elif mode == "ahead" and replying:
            self.send([event for event in events if not self._post(event)])
        elif mode != "drop":
            self.send(events)

    def send(self, events: Sequence[Event]) -> None:
        if self.url is not None:
            for event in events:
                self._enqueue(event, attempts=0, delay_seconds=0)

    def held(self) -> list[Event]:
        with self._changed:
            return list(self._held)

    def unhold(self, events: Sequence[Event]) -> None:
        released = {event.id for event in events}
        with self._changed:
            self._held = [event for event in self._held if event.id not in released]

    def wait(self, timeout_seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._unfinished, timeout_seconds)

    def _enqueue(self, event: Event, *, attempts: int, delay_seconds: float) -> None:
        with self._changed:
            due = time.monotonic() + delay_seconds
            heapq.heappush(self._queue, (due, next(self._serials), attempts, event))
            self._unfinished += 1
            self._wake()

    def _run(self) -> None:
        while due := self._next():
            attempts, event = due
            if not self._post(event) and attempts + 1 < MAX_ATTEMPTS:
                delay_seconds = self.retry_seconds * 2**attempts
                self._enqueue(event, attempts=attempts + 1, delay_seconds=delay_seconds)
            with self._changed:
                self._unfinished -= 1
                self._changed.notify_all()

    def _next(self) -> tuple[int, Event] | None:
        with self._changed:
            while self._thread is threading.current_thread():
                wait_seconds = self._queue[0][0] - time.monotonic() if self._queue else None
                if wait_seconds is not None and wait_seconds <= 0:
                    return heapq.heappop(self._queue)[2:]
                self._changed.wait(wait_seconds)
        return None

    def _post(self, event: Event) -> bool:
        """Post the event, and say whether it needs no further attempt. A redirect fails."""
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
