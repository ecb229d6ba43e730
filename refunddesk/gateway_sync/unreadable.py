"""Payments that a gateway lists but will not show, which the sync would ask for in every round."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from core.models import Connection
from core.prepared import insert
from refunddesk.gateway_sync.models import UnreadablePayment

SHORTEST_WAIT = timedelta(hours=1)


def remember(connection: Connection, reference: str) -> None:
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


def forget(connection: Connection, reference: str) -> None:
    UnreadablePayment.all_merchants.filter(connection=connection, reference=reference).delete()


def worth_trying(connection: Connection, references: Iterable[str]) -> set[str]:
    """Leave out those that failed lately. Each waits as long as it has been failing."""
    wanted, now = set(references), timezone.now()
    for row in UnreadablePayment.all_merchants.filter(connection=connection, reference__in=wanted):
        wait = max(row.last_tried_at - row.first_tried_at, SHORTEST_WAIT)
        if timedelta(0) <= now - row.last_tried_at < wait:
            wanted.remove(row.reference)
    return wanted
