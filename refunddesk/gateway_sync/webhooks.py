"""Store each webhook or listed event once. All that one ever does is prompt a read."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from connectors.gateway import Event, ListedEvent, Page, PaymentStatus
from core.batched_reads import Rows
from core.models import Connection
from core.read_order import Read
from core.unit_of_work import begin
from core.writes import insert
from refunddesk.billing.invoices import prompt_invoice_reads
from refunddesk.connection_setup.models import SyncCursor
from refunddesk.gateway_sync.models import Webhook
from refunddesk.gateway_sync.reads import prompt_reads
from refunds.models import Leg, LegKind, LegState
from refunds.queries import payments_named
from workflows.connections import gateway_of

MEMORY = timedelta(days=35)
"""Longer than any gateway goes on repeating a webhook."""
MAX_PRUNED = 5000
EVENTS = "events"
"""The name of the `SyncCursor` for the list of events."""
_ONCE = "ON CONFLICT DO NOTHING"


def receive(connection: Connection, body: bytes, headers: Mapping[str, str]) -> None:
    event = gateway_of(connection).read_webhook(body, headers)
    if not event.payment:
        return
    webhook = Webhook(
        merchant=connection.merchant,
        connection=connection,
        reference=event.reference,
        kind=event.kind,
        payment=event.payment,
        received_at=timezone.now(),
    )
    if _tells_only_of_our_refunds(connection, event):
        insert([webhook], on_conflict=_ONCE)
        return
    with begin(connection.merchant) as uow:
        if insert([webhook], on_conflict=_ONCE):
            # The read that follows a refund of ours may make this one needless, once it has ended.
            prompt_reads(connection, event.payment, at=uow.now + 5 * settings.WEBHOOK_WAIT)


def _tells_only_of_our_refunds(connection: Connection, event: Event) -> bool:
    """Say whether an event repeats what a read has verified, or what is about to be read back."""
    if not (event.new_refund or event.refunded_minor):
        return False
    legs = Rows(
        Leg,
        "kind = %s AND state IN %s AND payment_id = (SELECT id FROM refunds_payment"
        " WHERE merchant_id = %s AND account = %s AND reference = %s)",
        *(LegKind.REFUND, [LegState.SENDING, LegState.VERIFIED]),
        *(connection.merchant_id, connection.account, event.payment),
    )
    ours = [(leg.pk, leg.amount_minor, leg.gateway_reference) for leg in legs]
    if refund := event.new_refund:  # one that is being sent has no reference yet
        return any((refund.marker, refund.amount_minor, r) in ours for r in ("", refund.reference))
    return event.refunded_minor == sum(amount_minor for _, amount_minor, _ in ours)


def prune(now: datetime) -> None:
    oldest = Webhook.all_merchants.order_by("pk").values("pk")[:MAX_PRUNED]
    Webhook.all_merchants.filter(pk__in=oldest, received_at__lt=now - MEMORY).delete()


def absorb_events(connection: Connection, page: Page[ListedEvent], began: Read) -> None:
    """Prompt a read for each event that is new to us, and make the other lists due."""
    heard = Webhook.all_merchants.filter(
        connection=connection, reference__in=[event.reference for event in page.items]
    )
    known = set(heard.values_list("reference", flat=True))
    news = [event for event in page.items if event.reference not in known]
    if not news:
        return
    merchant = connection.merchant
    rows = [
        Webhook(
            merchant=merchant,
            connection=connection,
            reference=event.reference,
            kind=Webhook.LISTED,
            payment=event.payment,
            received_at=began.at,
        )
        for event in news
    ]
    with begin(merchant):
        insert(rows, on_conflict=_ONCE)
        prompt_reads(connection, *_payments_to_read(connection, news))
        prompt_invoice_reads(connection, *(event.invoice for event in news if event.invoice))
        lists = SyncCursor.all_merchants.filter(connection=connection, began_at=None)
        lists.exclude(name=EVENTS).update(began_at=began.at)


def _payments_to_read(connection: Connection, news: list[ListedEvent]) -> list[str]:
    """List the payments to read. Of sales, only uncaptured ones: their list shows the rest."""
    named = [event for event in news if event.payment]
    sales = payments_named(connection.merchant, *(e.payment for e in named if e.about_sale))
    uncaptured = sales.filter(
        account=connection.account, status__in=(PaymentStatus.PENDING, PaymentStatus.AUTHORISED)
    )
    return [
        *(event.payment for event in named if not event.about_sale),
        *uncaptured.values_list("reference", flat=True),
    ]
