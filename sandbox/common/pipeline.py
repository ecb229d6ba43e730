"""Takes each API request through authentication, fault, idempotency key, work and reply."""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Protocol

from sandbox.common.errors import Refusal
from sandbox.common.faults import IN_TRANSIT, ON_READS, ON_WRITES, Fault, Hangs
from sandbox.common.messages import Json, Reply, Request
from sandbox.common.records import WriteRecord
from sandbox.common.state import State

Effect = Literal["read", "refund", "cancel", "other", "setup", "exempt"]
"""Decides which faults can strike a call. None strikes an exempt one, such as signing in."""
Trouble = Literal["rate_limit", "in_progress", "key_reused", "error", "decline"]

_POSSIBLE: Mapping[Effect, frozenset[Fault]] = {
    "read": ON_READS,
    "refund": frozenset(Fault),
    "cancel": ON_WRITES,
    "other": ON_WRITES,
    "setup": ON_READS,  # a write, but not one that is declined or finished later
    "exempt": frozenset(),
}
_UNAVAILABLE = Reply(503, b"<h1>Service unavailable</h1>", content_type="text/html")


class Identified(Protocol):
    id: str


@dataclass(kw_only=True)
class Call:
    """Describes a routed request, and carries the work that answers it."""

    name: str
    run: Callable[["Call"], Reply]  # under the lock; it raises `Refusal` before changing anything
    effect: Effect = "read"
    payment: Identified | None = None  # whose faults it meets
    parameters: Json = field(default_factory=dict)
    key: str | None = None
    target: str | None = None  # what a reused key must name again, if that is not the payment
    amount: int | None = None
    replay: Callable[[Reply], Reply] = lambda first: first
    refusal: Reply | None = None  # the answer to a call that is recorded, but goes no further
    fault: Fault | None = None  # the pipeline sets this and the fault's `seconds`
    seconds: float | None = None

    @classmethod
    def exempt(cls, name: str, reply: Reply) -> "Call":
        return cls(name=name, effect="exempt", run=lambda call: reply)


@dataclass
class KeyUse:
    """Remembers the request that first used an idempotency key, and its reply."""

    request: object
    expires: float
    reply: Reply | None = None  # None while the work is under way
    refused: bool = False  # nothing was done, so the key can be used again


class Pipeline(ABC):
    """Answers API requests. A subclass gives the routes and the provider's wording."""

    key_seconds: ClassVar[int] = 0
    """How long an idempotency key is kept."""
    logged: ClassVar[tuple[Effect, ...]] = ("other",)
    """The calls that the `writes` control lists."""

    def __init__(self, state: State) -> None:
        self.exchanges: list[tuple[Request, Reply | None]] | None = None  # a list turns it on
        self._state = state
        self._hangs = Hangs()
        self._latency_seconds = 0.0
        self._outage = False
        self._counts: Counter[str] = Counter()
        self._writes: list[WriteRecord] = []
        self._keys: dict[str, KeyUse] = {}
        self._key_lifetimes: dict[str | None, float] = {}  # of the payments that have their own

    @abstractmethod
    def _route(self, request: Request) -> Call:
        """Check the credentials and the parameters, under the lock, or raise `Refusal`."""

    @abstractmethod
    def _trouble(self, trouble: Trouble, call: Call) -> Reply:
        """Word a failure that a fault or a key brought about, as the provider does."""

    def _handle(self, request: Request) -> Reply | None:
        """Return the API's reply, or None to close the connection without one."""
        if self._latency_seconds:
            time.sleep(self._latency_seconds)
        try:
            with self._state.locked():
                call = self._route(request)
                entry = self._record(call)
        except Refusal as refusal:
            reply: Reply | None = _UNAVAILABLE if self._outage else refusal.reply
        else:
            reply = _UNAVAILABLE if self._outage else call.refusal or self._serve(call, entry)
            entry.status = reply.status if reply else None
        if self.exchanges is not None:
            self.exchanges.append((request, reply))
        return reply

    def _record(self, call: Call) -> WriteRecord:
        self._counts[call.name] += 1
        entry = WriteRecord(
            route=call.name,
            at=self._state.exact_time(),
            payment=call.payment.id if call.payment else None,
            idempotency_key=call.key,
            parameters=call.parameters,
            amount=call.amount,
        )
        if call.effect in self.logged:
            self._writes.append(entry)
        return entry

    def _serve(self, call: Call, entry: WriteRecord) -> Reply | None:
        """Take the next fault, then replay the key's first reply or do the work."""
        with self._state.locked():
            now, earlier = self._state.now(), self._keys.get(call.key or "")
            if earlier and (earlier.refused or earlier.expires <= now):
                earlier = None
            call.fault, call.seconds = self._state.faults.take(
                _POSSIBLE[call.effect] & IN_TRANSIT if earlier else _POSSIBLE[call.effect],
                on="read" if call.effect == "read" else "write",
                payment=entry.payment,
            )
            entry.fault = fault = call.fault
            if fault in (Fault.DROPPED, Fault.UNAVAILABLE):
                return None if fault is Fault.DROPPED else _UNAVAILABLE
            if fault in (Fault.CONFLICT, Fault.RATE_LIMIT):
                busy = fault is Fault.CONFLICT
                return self._trouble("in_progress" if busy else "rate_limit", call)
            request = (call.name, call.target or entry.payment, call.parameters)
            lifetime = self._key_lifetimes.get(entry.payment, self.key_seconds)
            use = KeyUse(request, expires=now + lifetime)
            reply = self._replay(call, earlier, use, entry) if earlier else None
            if call.key and not earlier:
                self._keys[call.key] = use
        if fault is Fault.HANG_BEFORE:
            self._hangs.hang(call.seconds)
        if reply is None:
            with self._state.locked(replying=call.effect != "read"):
                reply = self._execute(call, use)
        if fault is Fault.HANG_AFTER:
            self._hangs.hang(call.seconds)
        if fault is Fault.GARBLED:
            return Reply(200, reply.body[: len(reply.body) // 2])
        return None if fault is Fault.LOST_REPLY else reply

    def _replay(self, call: Call, earlier: KeyUse, use: KeyUse, entry: WriteRecord) -> Reply:
        if earlier.reply is None:
            return self._trouble("in_progress", call)
        if earlier.request != use.request:
            return self._trouble("key_reused", call)
        entry.replayed = True
        return call.replay(earlier.reply)

    def _execute(self, call: Call, use: KeyUse) -> Reply:
        """Do the work now, later or never, as the fault says, and note the result in `use`."""
        match call.fault:
            case Fault.DECLINE | Fault.ERROR_BEFORE:
                use.refused = True
            case Fault.ERROR_THEN_COMPLETES:
                self._state.delay(lambda: _work(call, use), call.seconds)
            case Fault.ERROR_AFTER:
                _work(call, use)
            case _:
                return _work(call, use)
        return self._trouble("decline" if call.fault is Fault.DECLINE else "error", call)


def _work(call: Call, use: KeyUse) -> Reply:
    try:
        use.reply = call.run(call)
    except Refusal as refusal:
        use.reply, use.refused = refusal.reply, True
    return use.reply
