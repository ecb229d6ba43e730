"""Stripe's sandbox, with a way to make something happen at a chosen request."""

from collections.abc import Callable, Collection

from sandbox.common.messages import Reply
from sandbox.common.pipeline import Call
from sandbox.common.records import WriteRecord
from sandbox.stripe import StripeSandbox

LAST_READ, SEND = "GET /v1/disputes", "POST /v1/refunds"


class Gateway(StripeSandbox):
    def __init__(self) -> None:
        super().__init__()
        self.keys_sent: set[str | None] = set()  # one for each refund that has arrived
        self._cues: dict[str | None, tuple[Collection[str], Callable[[], None]]] = {}

    def cue(self, payment: str, routes: Collection[str], action: Callable[[], None]) -> None:
        """Run `action` once, when such a request about the payment is served but not answered."""
        self._cues[payment] = (routes, action)

    def refund_calls(self) -> list[WriteRecord]:
        """List the writes that move money, which a dispute's evidence does not."""
        return [write for write in self.writes() if write.route == SEND]

    def _serve(self, call: Call, entry: WriteRecord) -> Reply | None:
        reply = super()._serve(call, entry)
        if call.name == SEND:
            self.keys_sent.add(call.key)
        cue = self._cues.get(entry.payment)
        if cue and call.name in cue[0] and self._cues.pop(entry.payment, None):
            cue[1]()
        return reply
