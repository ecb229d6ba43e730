"""Check a webhook's signature, find what it is about, and register our address."""

import hashlib
import hmac
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from connectors.connector import Unsupported
from connectors.gateway import Event
from connectors.http import parse_event, require_signature
from connectors.shopify import documents
from connectors.shopify.client import Client
from connectors.shopify.objects import NUMBER, Nodes, Object, Payload, gid
from connectors.shopify.settings import Settings

RETURN_EVENTS = ("request", "approve", "decline", "cancel", "close", "reopen", "update")
ORDER_TOPICS = ("orders/create", "orders/updated", *(f"returns/{e}" for e in RETURN_EVENTS))
MONEY_TOPICS = ("order_transactions/create", "refunds/create", "disputes/create", "disputes/update")

_Number = Annotated[int, Field(gt=0, lt=10**20)]


class _Record(BaseModel):
    id: _Number
    kind: str = ""


class _Body(_Record):
    transactions: list[_Record] = []


class _Return(BaseModel):
    """Holds a return's webhook. `returns/update` has only the first field."""

    admin_graphql_api_id: Annotated[str, Field(pattern=f"^{gid('Return', NUMBER)}$")] = ""
    order: _Record | None = None
    order_id: _Number | None = None


class _Subscription(Object):
    topic: str


@dataclass(frozen=True)
class Subjects:
    event: Event
    order: str


def read_webhook(body: bytes, headers: Mapping[str, str], settings: Settings) -> Subjects:
    """Check and read a webhook. Only the body is signed, but a header can only prompt a read."""
    require_signature(
        headers.get("x-shopify-hmac-sha256", ""),
        settings.webhook_secret,
        settings.client_secret,
        sign=lambda key: b64encode(hmac.digest(key, body, "sha256")),
    )
    topic, payment, order = headers.get("x-shopify-topic", "")[:100], "", ""
    if topic in ORDER_TOPICS and topic.startswith("returns/"):
        named = parse_event(_Return, body)
        order = str(named.order.id if named.order else named.order_id or named.admin_graphql_api_id)
    elif topic in (*ORDER_TOPICS, *MONEY_TOPICS):
        payment, order = _subjects(topic, parse_event(_Body, body))
    reference = headers.get("x-shopify-webhook-id", "")[:200] or hashlib.sha256(body).hexdigest()
    return Subjects(Event(reference=reference, kind=topic, payment=payment), order)


def _subjects(topic: str, body: _Body) -> tuple[str, str]:
    """Return the payment and the order to read. A transaction's id leads to its payment."""
    match topic.partition("/")[0]:
        case "orders":
            return "", str(body.id)
        case "disputes":
            return gid("ShopifyPaymentsDispute", str(body.id)), ""
        case "refunds":
            return str(body.transactions[0].id) if body.transactions else "", ""
    # Every sale brings one of these, and the sync lists sales anyway.
    return "" if body.kind in ("sale", "authorization") else str(body.id), ""


def register(client: Client, url: str, settings: Settings) -> str:
    """Subscribe to each topic that is missing, and return the secret that signs the webhooks."""
    if not settings.client_secret:
        raise Unsupported("Give the app's client secret first: Shopify signs webhooks with it.")
    answer = client.ask(documents.SUBSCRIPTIONS, uri=url)
    known = {each.topic for each in answer.need("webhookSubscriptions", Nodes[_Subscription]).nodes}
    for topic in (name.replace("/", "_").upper() for name in (*ORDER_TOPICS, *MONEY_TOPICS)):
        if topic in known:
            continue
        wanted: dict[str, object] = {"uri": url, "format": "JSON"}
        if topic.startswith("ORDERS_"):  # the rest is the customer's details, which we would drop
            wanted["includeFields"] = ["id", "updated_at"]
        answer = client.ask(documents.SUBSCRIBE, topic=topic, subscription=wanted)
        if answer.need("webhookSubscriptionCreate", Payload).user_errors:
            raise Unsupported(
                f"Shopify refused the webhook {topic}. It needs a public https address, and an"
                " app with access to customer data."
            )
    return settings.client_secret
