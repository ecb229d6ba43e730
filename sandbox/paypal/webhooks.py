"""Makes and signs PayPal's events, and answers the routes that manage and check webhooks.

PayPal signs with a certificate. A receiver that asks PayPal to check cannot tell that this one
uses a secret instead, over the same text.
"""

import hmac
import json
import re
import secrets
import time
import uuid
import zlib
from collections.abc import Callable

from sandbox.common.books import Dispute, Refund, Subject
from sandbox.common.gateway import Change
from sandbox.common.messages import Json, Reply, Request, timestamp
from sandbox.common.webhooks import Event, SignedEvent
from sandbox.paypal import schemas
from sandbox.paypal.schemas import missing, refusal

WEBHOOK_ID = "SANDBOXWEBHOOK"

_CAPTURES = {"succeeded": "COMPLETED", "pending": "PENDING", "failed": "DENIED"}
_REFUNDS = {"succeeded": "PAYMENT.CAPTURE.REFUNDED", "pending": "PAYMENT.REFUND.PENDING"}


def event_for(subject: Subject, change: Change, *, now: int) -> Event:
    if isinstance(subject, Dispute):
        what = "RESOLVED" if subject.ended else change.upper()
        name, kind, resource = f"CUSTOMER.DISPUTE.{what}", "dispute", schemas.dispute(subject)
    elif isinstance(subject, Refund):
        name = _REFUNDS.get(subject.status, "PAYMENT.REFUND.FAILED")
        name = "PAYMENT.CAPTURE.REVERSED" if subject.extra.get("reversal") else name
        kind, resource = "refund", schemas.refund(subject)
    elif "capture" in subject.extra:
        name, kind = f"PAYMENT.CAPTURE.{_CAPTURES[subject.status]}", "capture"
        resource = schemas.capture(subject)
    else:
        kind, resource = "authorization", schemas.authorization(subject)
        name = f"PAYMENT.AUTHORIZATION.{resource['status']}"
    reference = f"WH-{schemas.new_id()}-{schemas.new_id()}"
    body = {
        "id": reference,
        "event_version": "1.0",
        "create_time": timestamp(now),
        "resource_type": kind,
        "event_type": name,
        "resource": resource,
    }
    payment = subject.payment if isinstance(subject, Dispute | Refund) else subject
    return Event(id=reference, type=name, payment=payment.id, body=body)


class Webhooks:
    """Delivers to the last webhook that was registered, or else to the built-in one."""

    def __init__(self, deliver_to: Callable[[str], None]) -> None:
        self.id = WEBHOOK_ID
        self.registered: dict[str, Json] = {}
        self._deliver_to = deliver_to
        self._secret = secrets.token_bytes()
        self.routes = {
            "POST /v1/notifications/verify-webhook-signature": self._verify,
            "GET /v1/notifications/webhooks": self._list,
            "POST /v1/notifications/webhooks": self._create,
            "PATCH /v1/notifications/webhooks/{webhook_id}": self._update,
        }

    def sign(self, event: Event) -> SignedEvent:
        body = json.dumps(event.body, separators=(",", ":")).encode()
        sending, sent_at = str(uuid.uuid4()), timestamp(int(time.time()))
        headers = {
            "paypal-auth-algo": "SHA256withRSA",
            "paypal-cert-url": f"{schemas.API}/v1/notifications/certs/CERT-sandbox",
            "paypal-transmission-id": sending,
            "paypal-transmission-time": sent_at,
            "paypal-transmission-sig": self._signature(sending, sent_at, self.id, body),
        }
        return event.signed(body, headers)

    def _signature(self, sending: str, sent_at: str, webhook: str, body: bytes) -> str:
        text = f"{sending}|{sent_at}|{webhook}|{zlib.crc32(body)}"
        return hmac.new(self._secret, text.encode(), "sha256").hexdigest()

    def _verify(self, request: Request) -> Reply:
        given, text = request.json(), request.body.decode()
        start = re.split(r'"webhook_event"\s*:\s*', text, maxsplit=1)[1]
        raw = start[: json.JSONDecoder().raw_decode(start)[1]].encode()
        expected = self._signature(
            given["transmission_id"], given["transmission_time"], given["webhook_id"], raw
        )
        status = "SUCCESS" if given["transmission_sig"] == expected else "FAILURE"
        return Reply.of({"verification_status": status})

    def _list(self, request: Request) -> Reply:
        return Reply.of({"webhooks": list(self.registered.values())})

    def _create(self, request: Request) -> Reply:
        url, events = request.json()["url"], request.json()["event_types"]
        if any(hook["url"] == url for hook in self.registered.values()):
            raise refusal(400, name="WEBHOOK_URL_ALREADY_EXISTS")
        self._deliver_to(url)
        self.id = schemas.new_id()
        self.registered[self.id] = {"id": self.id, "url": url, "event_types": events}
        return Reply.of(self.registered[self.id], 201)

    def _update(self, request: Request) -> Reply:
        if (hook := self.registered.get(request.ids[0])) is None:
            raise missing()
        changed = hook | {change["path"][1:]: change["value"] for change in request.json()}
        if changed == hook:
            raise refusal(400, name="WEBHOOK_PATCH_REQUEST_NO_CHANGE")
        hook.update(changed)
        return Reply.of(hook)
