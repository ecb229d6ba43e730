"""Have PayPal vouch for a webhook, find its payment, and register our address."""

import json
import threading
from collections.abc import Mapping

from connectors.connector import BadWebhook, ConnectorError, Unsupported
from connectors.gateway import Event
from connectors.http import Http
from connectors.paypal import objects
from core.errors import Unavailable

PATH = "/v1/notifications/webhooks"
CHECKS_AT_ONCE = 4

_OF_A_REFUND = ("PAYMENT.CAPTURE.REFUNDED", "PAYMENT.REFUND.PENDING", "PAYMENT.REFUND.FAILED")
# A reversal is read by its own id, in case the order does not show it.
_BY_OWN_ID = (
    *("PAYMENT.CAPTURE.COMPLETED", "PAYMENT.CAPTURE.DENIED"),
    *("PAYMENT.CAPTURE.REVERSED", "PAYMENT.AUTHORIZATION.VOIDED"),
)
_OF_A_DISPUTE = tuple(f"CUSTOMER.DISPUTE.{what}" for what in ("CREATED", "UPDATED", "RESOLVED"))
EVENTS = (*_OF_A_REFUND, *_BY_OWN_ID, *_OF_A_DISPUTE)
_PROOF = ("auth_algo", "cert_url", "transmission_id", "transmission_sig", "transmission_time")


class Webhooks:
    """Checks webhooks outside the pace, so that strangers' posts take no turns from refunds."""

    def __init__(self, unpaced: Http, webhook_id: str) -> None:
        self._http, self._webhook_id = unpaced, webhook_id
        self._checking = threading.BoundedSemaphore(CHECKS_AT_ONCE)

    def read(self, body: bytes, headers: Mapping[str, str]) -> Event:
        if not self._webhook_id:
            raise BadWebhook("This connection has no webhook ID.")
        proof = {name: headers.get(f"paypal-{name.replace('_', '-')}", "") for name in _PROOF}
        if not all(0 < len(value) <= 500 for value in proof.values()):
            raise BadWebhook("The signature is missing.")
        try:  # first, since only a whole JSON object is safe to splice into our request
            event = objects.Event.model_validate_json(body)
            payment = _payment(event)
        except ValueError:
            raise BadWebhook("The body is not a PayPal event.") from None
        if not self._is_genuine(body, proof):
            raise BadWebhook("The signature is wrong.")
        return Event(reference=event.id, kind=event.event_type, payment=payment)

    def _is_genuine(self, body: bytes, proof: dict[str, str]) -> bool:
        """Ask PayPal to check the signature. It covers the exact bytes, which go back unparsed."""
        opening = json.dumps(proof | {"webhook_id": self._webhook_id}).removesuffix("}")
        if not self._checking.acquire(blocking=False):
            raise Unavailable("Too many webhooks are being checked. Send it again.")
        try:
            reply = self._http.call(
                "POST",
                "/v1/notifications/verify-webhook-signature",
                data=b'%s, "webhook_event": %s}' % (opening.encode(), body),
                headers={"Content-Type": "application/json"},
            )
            if reply.status == 400:
                return False
            return reply.expect(objects.Verification).verification_status == "SUCCESS"
        except ConnectorError:
            raise Unavailable("PayPal could not check the signature. Send it again.") from None
        finally:
            self._checking.release()


def _payment(event: objects.Event) -> str:
    if event.event_type not in EVENTS:
        return ""
    subject = objects.Subject.model_validate(event.resource)
    if event.event_type in _OF_A_DISPUTE:
        sales = (sale.seller_transaction_id for sale in subject.disputed_transactions)
        return next(filter(None, sales), "")
    return subject.above("captures") if event.event_type in _OF_A_REFUND else subject.id or ""


def register(http: Http, url: str) -> str:
    """Create or update our webhook, and return its id."""
    events = [{"name": name} for name in EVENTS]
    known = [hook for hook in http.get(objects.WebhookList, PATH).webhooks if hook.url == url]
    if known:
        change = [{"op": "replace", "path": "/event_types", "value": events}]
        reply = http.call("PATCH", f"{PATH}/{known[0].id}", json=change)
        if (
            reply.status != 400
            or reply.parse(objects.Error).name != "WEBHOOK_PATCH_REQUEST_NO_CHANGE"
        ):
            reply.require_ok()
        return known[0].id
    reply = http.call("POST", PATH, json={"url": url, "event_types": events})
    if reply.status == 400:
        raise Unsupported("PayPal needs a public https address, and takes ten webhooks for an app.")
    return reply.expect(objects.Webhook).id
