"""The ways in which a request can go wrong, and the queues in which they wait."""

import threading
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from sandbox.common.errors import SandboxError
from sandbox.common.records import RefundStatus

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
    {Fault.DROPPED, Fault.UNAVAILABLE, Fault.CONFLICT, Fault.RATE_LIMIT}  # stop the request
    | {Fault.HANG_BEFORE, Fault.HANG_AFTER}  # delay it
    | {Fault.LOST_REPLY, Fault.GARBLED}  # spoil the reply
)
"""The faults that can strike a replay too. The others wait for a request that does the work."""
ON_READS = IN_TRANSIT | {Fault.ERROR_BEFORE, Fault.ERROR_AFTER}
ON_WRITES = ON_READS | {Fault.ERROR_THEN_COMPLETES, Fault.DECLINE}

# The status that a scripted refund starts in, and the one that it reaches later.
REFUND_STATUSES: dict[Fault | None, tuple[RefundStatus, RefundStatus | None]] = {
    Fault.PENDING_THEN_SUCCEEDS: ("pending", "succeeded"),
    Fault.PENDING_THEN_FAILS: ("pending", "failed"),
    Fault.REQUIRES_ACTION: ("requires_action", None),
    Fault.SUCCEEDS_THEN_FAILS: ("succeeded", "failed"),
}


@dataclass
class QueuedFault:
    fault: Fault
    times: int | None = 1  # None: every time
    seconds: float | None = None  # of a hang, or until the late part; None: until told


class FaultQueue:
    def __init__(self) -> None:
        self._queues: dict[tuple[Side, str | None], list[QueuedFault]] = {}

    def add(self, queued: QueuedFault, *, on: Side, payment: str | None) -> None:
        if on == "read" and queued.fault not in ON_READS:
            raise SandboxError(f"The fault {queued.fault} cannot happen to a read.")
        self._queues.setdefault((on, payment), []).append(queued)

    def take(
        self, possible: frozenset[Fault], *, on: Side, payment: str | None
    ) -> tuple[Fault | None, float | None]:
        """Use up the first possible fault and give its seconds. The payment's own come first."""
        for owner in (payment, None):
            queue = self._queues.get((on, owner), [])
            for index, queued in enumerate(queue):
                if queued.fault in possible:
                    if queued.times is not None:
                        queued.times -= 1
                    if queued.times == 0:
                        del queue[index]
                    return queued.fault, queued.seconds
        return None, None

    def clear(self) -> None:
        self._queues.clear()


class Hangs:
    """Keeps requests waiting until their time is up or they are released."""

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
