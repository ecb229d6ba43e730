"""Check a webhook's signature, find its payment, and register our address."""

import hmac
import uuid
from base64 import b64encode
from collections.abc import Mapping

from connectors.connector import BadWebhook, Unreachable, Unsupported
from connectors.gateway import Event
from connectors.http import Http, require_signature
from connectors.square import objects
from connectors.square.client import API_VERSION, pages
from connectors.square.settings import Settings

PATH = "/v2/webhooks/subscriptions"
EVENTS = (
    *("refund.created", "refund.updated", "payment.updated"),
    *("dispute.created", "dispute.state.updated"),
)


def read_event(body: bytes, headers: Mapping[str, str], settings: Settings) -> Event:
    signed = settings.webhook_url.encode() + body
    require_signature(
        headers.get("x-square-hmacsha256-signature", ""),
        settings.webhook_secret,
        sign=lambda key: b64encode(hmac.digest(key, signed, "sha256")),
    )
    try:
        event = objects.Event.model_validate_json(body)
        payment = _payment(event)
    except ValueError:
        raise BadWebhook("The body is not a Square event.") from None
    return Event(
        reference=event.event_id, kind=event.type, payment=payment if objects.is_id(payment) else ""
    )


def _payment(event: objects.Event) -> str:
    if event.type not in EVENTS:
        return ""
    # Square's specification calls a dispute "object" here, and its examples "dispute".
    kind, held = event.type.partition(".")[0], event.data.object
    subject = objects.Subject.model_validate(held.get(kind) or held.get("object") or {})
    if kind == "payment":  # each sale brings several of these, and the sync lists sales anyway
        return subject.id if subject.status == "CANCELED" else ""
    return subject.payment_id or subject.disputed_payment.payment_id


def register(http: Http, url: str, settings: Settings) -> str:
    """Create or update our subscription, and return its signature key."""
    if settings.application_id:
        raise Unsupported(
            "Square lets only a personal access token add webhooks. Add it in the Developer"
            " Console, and give its signature key and address here."
        )
    wanted = {"name": "Refunddesk", "enabled": True, "event_types": EVENTS, "notification_url": url}
    listed = (s for page in pages(http, PATH, include_disabled="true") for s in page.subscriptions)
    if known := next((each for each in listed if each.notification_url == url), None):
        http.call("PUT", f"{PATH}/{known.id}", json={"subscription": wanted}).require_ok()
        reply = http.call("GET", f"{PATH}/{known.id}")
    else:
        subscription = wanted | {"api_version": API_VERSION}
        request = {"idempotency_key": str(uuid.uuid4()), "subscription": subscription}
        reply = http.call("POST", PATH, json=request)
    if reply.status == 400:
        raise Unsupported("Square refused the address. It needs a public https one.")
    if not (key := reply.expect(objects.OneSubscription).subscription.signature_key):
        raise Unreachable("Square did not give the webhook's signature key.")
    return key
