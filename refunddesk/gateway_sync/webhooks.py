"""A webhook is checked, stored once and answered. All it ever does is prompt a read."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import QuerySet

from connectors.connector import NotFound, Unsupported
from core.models import Connection
from core.prepared import insert, prepared
from core.read_order import next_number
from core.unit_of_work import begin
from refunddesk.gateway_sync import unreadable
from refunddesk.gateway_sync.models import Webhook
from refunds.queries import find_payment
from workflows import job_kinds, outbox
from workflows.confirm import missing_payments, payment_reads
from workflows.connections import gateway_of
from workflows.models import Job

MEMORY = timedelta(days=35)
"""Longer than any gateway goes on repeating a webhook."""
MAX_PRUNED = 5000


def receive(connection: Connection, body: bytes, headers: Mapping[str, str]) -> None:
    event = gateway_of(connection).read_webhook(body, headers)
    if not event.payment:
        return
    with begin(connection.merchant) as uow:
        webhook = Webhook(
            merchant=connection.merchant,
            connection=connection,
            reference=event.reference,
            kind=event.kind,
            payment=event.payment,
            received_at=uow.now,
        )
        if insert([webhook], on_conflict="ON CONFLICT DO NOTHING"):
            # The read that follows a refund of ours may make this one needless, once it has ended.
            prompt_reads(connection, event.payment, at=uow.now + 5 * settings.WEBHOOK_WAIT)


def prompt_reads(connection: Connection, *references: str, at: datetime | None = None) -> None:
    if not references:
        return
    outbox.enqueue(
        connection.merchant,
        job_kinds.READ,
        *(f"{connection.pk}:{reference}" for reference in references),
        at=at,
        through=connection.pk,
        read_number=next_number(),
    )


def read_prompted(job: Job) -> None:
    connection_id, reference = job.subject.split(":", 1)
    (connection,) = _connection(int(connection_id))
    known = find_payment(connection, reference)
    if known and known.read_number > job.read_number:
        return  # a read that began after the prompt has seen all that this one would
    try:
        payment_reads.read(connection, reference)
    except (NotFound, Unsupported):
        unreadable.remember(connection, reference)
        if known and known.read_at and known.connection_id == connection.pk:
            missing_payments.mark_missing(known)
    else:
        unreadable.forget(connection, reference)


@prepared
def _connection(connection_id: int) -> QuerySet[Connection]:
    return Connection.all_merchants.filter(pk=connection_id).select_related("merchant")


def prune(now: datetime) -> None:
    oldest = Webhook.all_merchants.order_by("pk").values("pk")[:MAX_PRUNED]
    Webhook.all_merchants.filter(pk__in=oldest, received_at__lt=now - MEMORY).delete()
