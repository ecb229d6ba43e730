"""The way of one request through a stand-in: fault, idempotency key, work, reply."""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from sandbox.common.faults import IN_TRANSIT, ON_READS, ON_REFUNDS, ON_WRITES, Fault, Script
from sandbox.common.judge import WriteRecord
from sandbox.common.messages import UNAVAILABLE, Refusal, Reply, Request
from sandbox.common.timeline import Timeline
from sandbox.common.traffic import Traffic

Effect = Literal["read", "refund", "cancel", "other", "aside"]
"""No scripted fault strikes an aside, such as signing in."""
Trouble = Literal["rate_limit", "in_progress", "key_reused", "error", "decline"]

_POSSIBLE: Mapping[Effect, frozenset[Fault]] = {
    "read": ON_READS,
    "refund": ON_REFUNDS,
    "cancel": ON_WRITES,
    "other": ON_WRITES,
    "aside": frozenset(),
}


class Identified(Protocol):
    id: str


@dataclass(kw_only=True)
class Call:
    """A request that has been let in and understood."""

    name: str
    run: Callable[["Call"], Reply]  # under the lock; it raises `Refusal` before changing anything
    effect: Effect = "read"
    payment: Identified | None = None  # whose faults it meets
    parameters: dict[str, Any] = field(default_factory=dict)
    key: str | None = None
    amount: int | None = None
    replay: Callable[[Reply], Reply] = lambda first: first
    script: Script | None = None

    @classmethod
    def aside(cls, name: str, reply: Reply) -> "Call":
        return cls(name=name, effect="aside", run=lambda call: reply)


@dataclass
class _Use:
    request: object
    first_used: int
    reply: Reply | None = None  # None while the work is under way


class Calls(Traffic):
    """A key is kept only for work that was done, so after a refusal it can be used again."""

    def __init__(
        self,
        timeline: Timeline[Any],
        route: Callable[[Request], Call],
        trouble: Callable[[Trouble, Call], Reply],
        *,
        key_seconds: int,
        logged: Collection[Effect],
    ) -> None:
        super().__init__()
        self._timeline, self._route, self._trouble = timeline, route, trouble
        self._key_seconds, self._logged = key_seconds, logged
        self.keys: dict[str, _Use] = {}

    def handle(self, request: Request) -> Reply | None:
        if self.latency_seconds:
            time.sleep(self.latency_seconds)
        try:
            with self._timeline.locked():
                call = self._route(request)
                entry = self._log(call)
        except Refusal as refusal:
            return UNAVAILABLE if self.outage else refusal.reply
        reply = UNAVAILABLE if self.outage else self._serve(call, entry)
        entry.status = reply.status if reply else None
        return reply

    def _log(self, call: Call) -> WriteRecord:
        self.counts[call.name] += 1
        entry = WriteRecord(
            route=call.name,
            payment=call.payment.id if call.payment else None,
            idempotency_key=call.key,
            parameters=call.parameters,
            amount=call.amount,
        )
        if call.effect in self._logged:
            self.writes.append(entry)
        return entry

    def _serve(self, call: Call, entry: WriteRecord) -> Reply | None:
        mine = _Use((call.name, entry.payment, call.parameters), self._timeline.now())
        with self._timeline.locked():
            earlier = self.keys.get(call.key or "")
            if earlier and mine.first_used - earlier.first_used >= self._key_seconds:
                earlier = None
            call.script = script = self.faults.take(
                _POSSIBLE[call.effect] & IN_TRANSIT if earlier else _POSSIBLE[call.effect],
                on="read" if call.effect == "read" else "write",
                payment=entry.payment,
            )
            entry.fault = fault = script.fault if script else None
            if fault in (Fault.DROPPED, Fault.UNAVAILABLE):
                return None if fault is Fault.DROPPED else UNAVAILABLE
            if fault in (Fault.CONFLICT, Fault.RATE_LIMIT):
                return self._trouble(
                    "in_progress" if fault is Fault.CONFLICT else "rate_limit", call
                )
            reply = self._replay(call, earlier, mine, entry) if earlier else None
            if call.key and not earlier:
                self.keys[call.key] = mine
        if script and fault is Fault.HANG_BEFORE:
            self.hangs.hang(script.seconds)
        if reply is None:
            with self._timeline.locked(replying=call.effect != "read"):
                reply = self._execute(call, mine)
        return self.send_back(reply, script)

    def _replay(self, call: Call, earlier: _Use, mine: _Use, entry: WriteRecord) -> Reply:
        if earlier.reply is None:
            return self._trouble("in_progress", call)
        if earlier.request != mine.request:
            return self._trouble("key_reused", call)
        entry.replayed = True
        return call.replay(earlier.reply)

    def _execute(self, call: Call, use: _Use) -> Reply:
        match call.script:
            case Script(Fault.DECLINE | Fault.ERROR_BEFORE as fault):
                self.keys.pop(call.key or "", None)
                return self._trouble("decline" if fault is Fault.DECLINE else "error", call)
            case Script(Fault.ERROR_THEN_COMPLETES, seconds=seconds):
                self._timeline.delay(lambda: self._work(call, use), seconds)
            case Script(Fault.ERROR_AFTER):
                self._work(call, use)
            case _:
                return self._work(call, use)
        return self._trouble("error", call)

    def _work(self, call: Call, use: _Use) -> Reply:
        try:
            use.reply = call.run(call)
        except Refusal as refusal:
            self.keys.pop(call.key or "", None)
            return refusal.reply
        return use.reply
