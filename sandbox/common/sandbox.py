"""The base of every simulator, with the controls for faults, time and webhooks."""

import inspect
import json
import secrets
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from math import inf
from random import Random
from typing import Any, ClassVar, Self

from sandbox.common import controls
from sandbox.common.controls import read_only
from sandbox.common.errors import SandboxError, require_choice, require_duration
from sandbox.common.faults import Fault, QueuedFault, Side
from sandbox.common.messages import Json, Reply, Request
from sandbox.common.pipeline import Pipeline
from sandbox.common.records import WriteRecord
from sandbox.common.server import Server
from sandbox.common.state import State
from sandbox.common.webhooks import Event, SignedEvent, WebhookMode, is_url


def _locking(control: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(control)
    def locked(self: "Sandbox", *args: Any, **kwargs: Any) -> Any:
        with self._state.locked():
            return control(self, *args, **kwargs)

    return locked


class Sandbox(Pipeline):
    """Plays one account in memory, and keeps its state and its port from `stop` to `start`.

    Each public method is a control, and is served over HTTP too. A subclass's controls run under
    the lock without asking for it.
    """

    kind: ClassVar[str]
    max_body_bytes: ClassVar[int] = 1024 * 1024

    def __init_subclass__(cls) -> None:
        for name, member in vars(cls).items():
            if inspect.isfunction(member) and controls.is_control(name):
                setattr(cls, name, _locking(member))

    def __init__(
        self,
        state: State | None = None,
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        webhook_url: str | None = None,
    ) -> None:
        super().__init__(state or State())
        self.host, self.port = host, port
        self.account_number = port or 10**9 + secrets.randbelow(10**9)
        """Each sandbox is its own account. One restarted on its chosen port is the same one."""
        self._server: Server | None = None
        self._events_taken = 0
        self._sender = self._state.webhooks
        self._sender.sign = self._sign
        self.set_webhook_url(webhook_url)

    @property
    @abstractmethod
    def settings(self) -> Json:
        """Return what `refunddesk connect` needs to reach this simulator."""

    def _sign(self, event: Event) -> SignedEvent:
        """Write an event as a webhook, outside the lock. By default it carries no signature."""
        return event.signed(json.dumps(event.body).encode(), {})

    def _payment_id(self, reference: str) -> str:
        """Resolve a control's `payment`, under the lock, or raise `SandboxError`."""
        raise SandboxError("This simulator holds no payments.", status=404)

    # Serving

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}"

    def start(self) -> Self:
        """Serve in the background. Raises `OSError` when the port is taken."""
        if self._server is None:
            address = (self.host, self.port)
            self._server = Server(address, self._answer, self._state.tick, self.max_body_bytes)
            self.port = self._server.server_address[1]
            self._sender.start()
        return self

    def stop(self) -> None:
        if self._server is not None:
            self._server.stop()
            self._server = None
            self._sender.stop()
            self.release_hangs()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _answer(self, request: Request) -> Reply | None:
        if f"{request.path}/".startswith("/sandbox/"):
            return controls.handle(self, request)
        return self._handle(request)

    def _owner(self, payment: str | None) -> str | None:
        return None if payment is None else self._payment_id(payment)

    # Faults and time

    def add_fault(
        self,
        fault: Fault | str,
        payment: str | None = None,
        *,
        on: Side = "write",
        times: int | None = 1,
        seconds: float | None = None,
    ) -> None:
        """Queue a fault. Without `seconds`, it lasts until `release_hangs` or `settle`."""
        if fault not in list(Fault):
            raise SandboxError(f"Use one of these faults: {', '.join(Fault)}.")
        require_choice(on, Side)
        if times is not None and times < 1:
            raise SandboxError("times must be at least 1.")
        require_duration(seconds or 0)
        with self._state.locked():
            queued = QueuedFault(Fault(fault), times, seconds)
            self._state.faults.add(queued, on=on, payment=self._owner(payment))

    def clear_faults(self) -> None:
        with self._state.locked():
            self._state.faults.clear()

    def wait_for_hang(self, count: int = 1, *, timeout_seconds: float = 10) -> None:
        if not self._hangs.wait_for(count, require_duration(timeout_seconds)):
            raise SandboxError(f"Fewer than {count} requests are hanging.", status=408)

    def release_hangs(self) -> None:
        self._hangs.release()

    def settle(self) -> None:
        """Do now all the work that faults have put off."""
        with self._state.locked():
            self._state.run_delayed(until=inf)

    def advance_clock(self, seconds: float) -> None:
        with self._state.locked():
            self._state.clock_offset_seconds += require_duration(seconds)
            self._state.run_delayed(until=self._state.now())

    def set_latency(self, seconds: float) -> None:
        self._latency_seconds = require_duration(seconds)

    def set_outage(self, down: bool) -> None:
        self._outage = down

    def set_listing_lag(self, seconds: float, payment: str | None = None) -> None:
        """Keep refunds out of lists until they are this old: all, or those of one payment."""
        with self._state.locked():
            if owner := self._owner(payment):
                self._state.listing_lags[owner] = require_duration(seconds)
            else:
                self._state.listing_lag_seconds = require_duration(seconds)

    def set_key_lifetime(self, seconds: float, payment: str) -> None:
        """Keep the idempotency keys of a payment's later writes only this long."""
        with self._state.locked():
            self._key_lifetimes[self._payment_id(payment)] = require_duration(seconds)

    # What was asked of it

    @read_only
    def request_counts(self) -> dict[str, int]:
        with self._state.locked():
            return dict(self._counts)

    @read_only
    def writes(self, payment: str | None = None) -> list[WriteRecord]:
        with self._state.locked():
            owner = self._owner(payment)
            return [replace(w) for w in self._writes if owner in (None, w.payment)]

    @read_only
    def refunds_left_out(self) -> list[str]:
        """Return the id of each refund that a list has lacked because of the listing lag."""
        with self._state.locked():
            return list(self._state.left_out)

    # Webhooks

    def set_webhook_url(self, url: str | None, *, retry_seconds: float = 1) -> None:
        if url is not None and not is_url(url):
            raise SandboxError("Give an http or https URL.")
        self._sender.retry_seconds = require_duration(retry_seconds)
        self._sender.url = url

    def set_webhook_mode(self, mode: WebhookMode) -> None:
        require_choice(mode, WebhookMode)
        self._sender.mode = mode

    @read_only
    def held_webhooks(self) -> list[SignedEvent]:
        return self._signed(self._sender.held())

    def release_webhooks(
        self, order: Sequence[str] | None = None, *, seed: int | None = None, repeat: int = 1
    ) -> list[SignedEvent]:
        """Send all held events, or those with the ids in `order`, whether held or not."""
        if not 1 <= repeat <= 100:
            raise SandboxError("repeat must be from 1 to 100.")
        with self._state.locked():
            by_id = {event.id: event for event in self._state.events} if order else {}
            if unknown := next((name for name in order or () if name not in by_id), None):
                raise SandboxError(f"No such event: '{unknown}'", status=404)
            events = (self._sender.held() if order is None else [by_id[n] for n in order]) * repeat
            self._sender.unhold(events)
        if seed is not None:
            Random(seed).shuffle(events)  # noqa: S311 (meant to be repeatable)
        self._sender.send(events)
        return self._signed(events)

    def wait_for_webhooks(self, *, timeout_seconds: float = 10) -> None:
        if not self._sender.wait(require_duration(timeout_seconds)):
            raise SandboxError("Some webhooks are still undelivered.", status=408)

    @read_only
    def events(self, payment: str | None = None) -> list[SignedEvent]:
        """Return every event so far, oldest first and freshly signed."""
        with self._state.locked():
            owner = self._owner(payment)
            events = [event for event in self._state.events if owner in (None, event.payment)]
        return self._signed(events)

    def take_events(self) -> list[SignedEvent]:
        """Return the events since the last call, for tests that post them themselves."""
        with self._state.locked():
            events = self._state.events[self._events_taken :]
            self._events_taken += len(events)
        return self._signed(events)

    def _signed(self, events: Sequence[Event]) -> list[SignedEvent]:
        return [self._sign(event) for event in events]
