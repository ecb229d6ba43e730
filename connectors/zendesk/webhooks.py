"""Check a webhook's signature, and say what we subscribe to."""

import hmac
from base64 import b64encode
from collections.abc import Mapping

from connectors.http import parse_event, require_signature
from connectors.rest_desk.objects import Object
from connectors.rest_desk.webhooks import checked_id
from connectors.zendesk.objects import Webhook

TICKET_EVENT = "zen:event-type:ticket."
EVENTS = ("created", "tags_changed", "comment_added", "custom_field_changed", "status_changed")
CHAT_EVENT = "zen:event-type:messaging_ticket.message_added"


class _Detail(Object):
    id: str = ""


class _Event(Object):
    """Holds an event that is subscribed to, or a trigger's own body."""

    type: str = ""
    detail: _Detail = _Detail()
    ticket_id: str = ""


class _Secret(Object):
    secret: str


class SigningSecret(Object):
    signing_secret: _Secret


class OneWebhook(Object):
    webhook: Webhook


def read_event(secret: str, body: bytes, headers: Mapping[str, str]) -> str:
    at = headers.get("x-zendesk-webhook-signature-timestamp", "").encode(errors="replace")
    require_signature(
        headers.get("x-zendesk-webhook-signature", ""),
        secret,
        sign=lambda key: b64encode(hmac.digest(key, at + body, "sha256")),
    )
    event = parse_event(_Event, body)
    if event.type.startswith((TICKET_EVENT, CHAT_EVENT)):
        return checked_id(event.detail.id)
    return "" if event.type else checked_id(event.ticket_id)


def subscription(url: str) -> dict[str, object]:
    return {
        "webhook": {
            "name": "Refunddesk",
            "status": "active",
            "endpoint": url,
            "http_method": "POST",
            "request_format": "json",
            "subscriptions": [*(TICKET_EVENT + event for event in EVENTS), CHAT_EVENT],
        }
    }
