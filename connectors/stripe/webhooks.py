"""Register and check Stripe's webhook, and list its events, each reduced to a payment to read."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import stripe

from connectors.connector import BadWebhook, ConnectorError, NotPermitted, Unreachable, Unsupported
from connectors.gateway import Event, ListedEvent, Page
from connectors.stripe import objects
from connectors.stripe.client import API_VERSION, Reader, Writer
from connectors.stripe.facts import payment_facts, refund_facts
from connectors.stripe.failures import NotServed
from connectors.stripe.settings import Settings

TOLERANCE_SECONDS = 300
EVENTS = (
    *("refund.created", "refund.updated", "refund.failed"),
    *("charge.captured", "charge.expired", "charge.failed", "charge.refunded"),
    *("charge.dispute.created", "charge.dispute.updated", "charge.dispute.closed"),
    *("charge.dispute.funds_withdrawn", "charge.dispute.funds_reinstated"),
    *("payment_intent.canceled", "invoice.paid"),
)

_INTENT_EVENTS = ("payment_intent.canceled",)
_IGNORED_EVENTS = ("charge.succeeded", "charge.pending", "charge.updated")
"""Each would cost three reads. The sync lists new payments a hundred to a call."""
_SALE_EVENTS = (
    *("charge.succeeded", "charge.pending", "charge.failed"),
    *("charge.captured", "charge.expired", "payment_intent.canceled"),
)
_LISTED_EVENTS = sorted({*EVENTS, *_SALE_EVENTS})
"""Stripe takes twenty at most."""


def register(reader: Reader, writer: Writer, url: str) -> str:
    """Register a new endpoint in place of the old, and return its secret, which shows only once."""
    collection = "webhook_endpoints"
    old = [e.id for e in reader.all(objects.Listing[objects.Endpoint], collection) if e.url == url]
    new = writer.post(
        objects.Endpoint,
        collection,
        url=url,
        enabled_events=list(EVENTS),
        api_version=API_VERSION,
        description="Refunddesk",
    )
    if not new.secret:
        raise Unreachable("Stripe did not give the webhook's signing secret.")
    for reference in old:
        writer.delete(objects.Resource, f"{collection}/{reference}")
    return new.secret


def read_event(body: bytes, signature: str | None, settings: Settings) -> Event:
    if not settings.webhook_secret:
        raise BadWebhook("This connection has no webhook secret.")
    try:
        stripe.WebhookSignature.verify_header(
            body, signature, settings.webhook_secret, tolerance=TOLERANCE_SECONDS
        )
    except (stripe.SignatureVerificationError, ValueError, TypeError):
        # The SDK's message can quote the end of the secret.
        raise BadWebhook("The signature is missing, wrong or too old.") from None
    try:
        event = objects.Event.model_validate_json(body)
        ours = event.account is None and event.livemode in (None, settings.live)
        payment, invoice = (_payment_of(event), _invoice_of(event)) if ours else ("", "")
        plain = Event(reference=event.id, kind=event.type, payment=payment, invoice=invoice)
    except ValueError:
        raise BadWebhook("The body is not a Stripe event.") from None
    return _with_refund(plain, event.data.object) if payment and event.data else plain


def _with_refund(event: Event, subject: object) -> Event:
    """Add what the two events that every refund causes say of it, if they can be read."""
    with suppress(ValueError, ConnectorError):
        if event.kind == "refund.created":
            refund = objects.Refund.model_validate(subject)
            return replace(event, new_refund=refund_facts(refund, payment=event.payment))
        if event.kind == "charge.refunded":
            total_minor = payment_facts(objects.Charge.model_validate(subject)).refunded_minor
            return replace(event, refunded_minor=total_minor or 0)
    return event


def _invoice_of(event: objects.Event) -> str:
    if event.type != "invoice.paid" or event.data is None:
        return ""
    return objects.Subject.model_validate(event.data.object).id or ""


def _payment_of(event: objects.Event) -> str:
    wanted = event.type.startswith(("charge.", "refund.")) or event.type in _INTENT_EVENTS
    if not wanted or event.type in _IGNORED_EVENTS or event.data is None:
        return ""
    subject = objects.Subject.model_validate(event.data.object)
    if event.type in _INTENT_EVENTS:
        # An intent from an old API version has no `latest_charge` field at all.
        knows_charge = "latest_charge" in subject.model_fields_set
        return (subject.latest_charge if knows_charge else subject.id) or ""
    if event.type.startswith(("refund.", "charge.refund.", "charge.dispute.")):
        return subject.charge or subject.payment_intent or ""
    return subject.id or ""


def list_events(reader: Reader, *, since: datetime, cursor: str | None) -> Page[ListedEvent]:
    try:
        found = reader.page(
            objects.Listing[objects.PastEvent],
            "events",
            cursor=cursor,
            since=since,
            types=_LISTED_EVENTS,
        )
    except (NotPermitted, NotServed):
        raise Unsupported("The Stripe API key cannot read events.") from None
    items = tuple(_listed_event(event) for event in found.data if event.type in _LISTED_EVENTS)
    return Page(items, found.cursor)


def _listed_event(event: objects.PastEvent) -> ListedEvent:
    """Convert an event. One in a shape that we cannot read still says that something happened."""
    try:
        payment, invoice = _payment_of(event), _invoice_of(event)
        if event.data and event.type.startswith("charge.") and event.type in _SALE_EVENTS:
            payment = objects.Subject.model_validate(event.data.object).id or ""
    except ValueError:
        payment = invoice = ""
    return ListedEvent(
        reference=event.id,
        payment=payment,
        invoice=invoice,
        about_sale=event.type in _SALE_EVENTS,
        created_at=datetime.fromtimestamp(event.created, UTC),
    )
