"""Make one attempt at a callback, and report what came of it."""

import re
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel

from core import network
from core.transactions import require_no_transaction
from refunddesk.callbacks import signatures
from refunddesk.callbacks.models import Delivery, Endpoint
from refunddesk.presentation import case_schemas

TIMEOUT = timedelta(seconds=15)
MAX_REPLY_BYTES = 64 * 1024
MAX_RETRY_AFTER = timedelta(hours=1)

_OVERLOADED = {429, 502, 503, 504}
_RUN_FINISHED = re.compile(rb"execution .{1,80} has finished already")
"""In n8n's 409. It gives the same status for a run that has yet to wait, or that failed."""


class Change(BaseModel):
    id: str
    state: str  # what the case moved to
    case: case_schemas.Case  # as it stands when this is sent


class Event(BaseModel):
    type: str
    timestamp: datetime
    data: Change


@dataclass(frozen=True)
class Outcome:
    at: datetime
    milliseconds: int
    status: int | None
    words: str
    retry_after: timedelta = timedelta()
    needless: bool = False  # the workflow that asked for it has run to its end

    @property
    def delivered(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def gone(self) -> bool:
        return self.status == 410

    @property
    def down(self) -> bool:
        """Say whether the whole endpoint is failing, and not only this callback."""
        return self.status is None or self.status in _OVERLOADED


def body_of(delivery: Delivery, case: case_schemas.Case) -> str:
    if delivery.url:
        return case.model_dump_json()
    change = Change(id=case.id, state=delivery.state, case=case)
    return Event(type=delivery.event, timestamp=delivery.created_at, data=change).model_dump_json()


def post(endpoint: Endpoint, delivery: Delivery) -> Outcome:
    """Post one signed callback. It uses no database, so that several can run in threads."""
    require_no_transaction()
    now, began = timezone.now(), time.monotonic()
    own = endpoint.client if delivery.url else None
    by_operator = own.callback_prefix_by_operator if own else endpoint.by_operator
    try:
        reply = network.call(
            "POST",
            network.Url.parse(delivery.url or endpoint.url),
            reach=network.AddressPolicy(settings.PRIVATE_NETWORKS, by_operator),
            headers=signatures.headers(endpoint, delivery.pk, delivery.body, now=now),
            body=delivery.body.encode(),
            seconds=min(TIMEOUT, settings.GATEWAY_TIMEOUT).total_seconds(),
            max_bytes=MAX_REPLY_BYTES,
        )
    except network.Unreachable as error:
        return Outcome(now, _since(began), None, error.message[:300])
    if delivery.url and reply.status == 409 and _RUN_FINISHED.search(reply.body):
        words = "It answered 409: the workflow that asked has already finished."
        return Outcome(now, _since(began), reply.status, words, needless=True)
    redirect = " Redirects are not followed." if 300 <= reply.status < 400 else ""
    words = f"It answered {reply.status}.{redirect}"
    return Outcome(now, _since(began), reply.status, words, _retry_after(reply))


def _since(began: float) -> int:
    return round((time.monotonic() - began) * 1000)


def _retry_after(reply: network.Reply) -> timedelta:
    text = reply.headers.get("retry-after", "")
    seconds = int(text) if text.isdecimal() and len(text) < 10 else 0
    return min(timedelta(seconds=seconds), MAX_RETRY_AFTER)
