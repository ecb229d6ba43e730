"""Queue and run reads of single payments, and back off from those that a gateway will not show."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from connectors.connector import NotFound, Unsupported
from core.models import Connection
from core.read_order import next_number
from core.writes import insert
from refunddesk.gateway_sync.models import UnreadablePayment
from refunds.queries import find_payment
from workflows import job_kinds, outbox
from workflows.confirm import missing_payments, payment_reads
from workflows.connections import subject_of
from workflows.models import Job

MIN_WAIT = timedelta(hours=1)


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
    connection, reference = subject_of(job)
    known = find_payment(connection, reference)
    if known and known.read_number > job.read_number:
        return  # a read that began after the prompt has seen all that this one would
    try:
        payment_reads.read(connection, reference)
    except (NotFound, Unsupported):
        _remember_unreadable(connection, reference)
        if known and known.read_at and known.connection_id == connection.pk:
            missing_payments.mark_missing(known)
    else:
        UnreadablePayment.all_merchants.filter(connection=connection, reference=reference).delete()


def _remember_unreadable(connection: Connection, reference: str) -> None:
    now = timezone.now()
    row = UnreadablePayment(
        merchant_id=connection.merchant_id,
        connection=connection,
        reference=reference,
        first_tried_at=now,
        last_tried_at=now,
    )
    again = "DO UPDATE SET last_tried_at = EXCLUDED.last_tried_at"
    insert([row], on_conflict=f"ON CONFLICT (connection_id, reference) {again}")


def worth_trying(connection: Connection, references: Iterable[str]) -> set[str]:
    """Leave out those that failed lately. Each waits as long as it has been failing."""
    wanted, now = set(references), timezone.now()
    for row in UnreadablePayment.all_merchants.filter(connection=connection, reference__in=wanted):
        wait = max(row.last_tried_at - row.first_tried_at, MIN_WAIT)
        if timedelta(0) <= now - row.last_tried_at < wait:
            wanted.remove(row.reference)
    return wanted
