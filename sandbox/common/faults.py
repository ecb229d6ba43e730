"""The ways in which a request can go wrong, and the queues in which they wait."""

import threading
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from sandbox.common.errors import SandboxError
from sandbox.common.judge import RefundStatus

Side = Literal["read", "write"]


class Fault(StrEnum):
    DROPPED = "dropped"
    LOST_REPLY = "lost_reply"
    HANG_BEFORE = "hang_before"
    HANG_AFTER = "hang_after"
    UNAVAILABLE = "unavailable"
    GARBLED = "garbled"
    CONFLICT = "conflict"
    RATE_LIMIT = "rate_limit"
    ERROR_BEFORE = "error_before"
    ERROR_AFTER = "error_after"
    ERROR_THEN_COMPLETES = "error_then_completes"
    DECLINE = "decline"
    PENDING_THEN_SUCCEEDS = "pending_then_succeeds"
    PENDING_THEN_FAILS = "pending_then_fails"
    REQUIRES_ACTION = "requires_action"
    SUCCEEDS_THEN_FAILS = "succeeds_then_fails"


IN_TRANSIT = frozenset(
    {
        Fault.DROPPED,
        Fault.LOST_REPLY,
        Fault.HANG_BEFORE,
        Fault.HANG_AFTER,
        Fault.UNAVAILABLE,
        Fault.GARBLED,
        Fault.CONFLICT,
        Fault.RATE_LIMIT,
    }
)
"""These can strike a replay too. The others wait for a request that does the work."""
ON_READS = IN_TRANSIT | {Fault.ERROR_BEFORE, Fault.ERROR_AFTER}
ON_WRITES = ON_READS | {Fault.ERROR_THEN_COMPLETES, Fault.DECLINE}
ON_REFUNDS = frozenset(Fault)

# The status that a scripted refund starts in, and the one that it reaches later.
COURSES: dict[Fault | None, tuple[RefundStatus, RefundStatus | None]] = {
    Fault.PENDING_THEN_SUCCEEDS: ("pending", "succeeded"),
    Fault.PENDING_THEN_FAILS: ("pending", "failed"),
    Fault.REQUIRES_ACTION: ("requires_action", None),
    Fault.SUCCEEDS_THEN_FAILS: ("succeeded", "failed"),
}


@dataclass
class Script:
    fault: Fault
    times: int | None = 1  # None: every time
    seconds: float | None = None  # of a hang, or until the late part; None: until told


class Faults:
    def __init__(self) -> None:
        self._queues: dict[tuple[Side, str | None], list[Script]] = {}

    def add(self, script: Script, *, on: Side, payment: str | None) -> None:
        if on == "read" and script.fault not in ON_READS:
            raise SandboxError(f"The fault {script.fault} cannot happen to a read.")
        self._queues.setdefault((on, payment), []).append(script)

    def take(self, possible: frozenset[Fault], *, on: Side, payment: str | None) -> Script | None:
        """The first that can happen to this request: the payment's own before the global ones."""
        for owner in (payment, None):
            queue = self._queues.get((on, owner), [])
            for index, script in enumerate(queue):
                if script.fault in possible:
                    if script.times is not None:
                        script.times -= 1
                    if script.times == 0:
                        del queue[index]
                    return script
        return None

    def clear(self) -> None:
        self._queues.clear()


class Hangs:
    """The requests that are being kept waiting."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._hanging = 0
        self._releases = 0

    def hang(self, seconds: float | None) -> None:
        with self._changed:
            releases = self._releases
            self._hanging += 1
            self._changed.notify_all()
            if not self._changed.wait_for(lambda: self._releases != releases, seconds):
                self._hanging -= 1

    def release(self) -> None:
        with self._changed:
            self._releases += 1
            self._hanging = 0
            self._changed.notify_all()

    def wait_for(self, count: int, timeout_seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self._hanging >= count, timeout_seconds)
