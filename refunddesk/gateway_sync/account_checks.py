"""Check that a connection's key still opens the account whose payments we hold.

A gateway's lists show only what it has, so the sync alone would never miss a payment.
"""

from contextlib import suppress
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from connectors.connector import Unreachable
from connectors.gateway import Gateway
from core.models import Connection
from refunddesk.connection_setup.gateway_accounts import reserve_account
from refunddesk.gateway_sync.reads import prompt_reads
from refunds.models import Payment
from workflows import connections, follow_ups
from workflows.confirm import missing_payments, payment_reads

PERIOD = timedelta(days=1)
MAX_READS = 5000


def check_daily(connection: Connection) -> None:
    checked_at = connection.checked_at
    if checked_at is None or not timedelta(0) <= timezone.now() - checked_at < PERIOD:
        check(connection)


def check(connection: Connection) -> None:
    """Learn the account's id if it was never asked for, then read one refunded payment.

    Raises `Paused` if another connection turns out to hold the account.
    """
    with connections.use_gateway(connection) as gateway:
        if connection.checked_at is None and not connection.account_id:
            reserve_account(connection, gateway, gateway.check())
        with suppress(Unreachable):  # one unreadable payment must not stop the sync
            _read_least_recent(connection, gateway)
    connection.checked_at = timezone.now()
    Connection.all_merchants.filter(pk=connection.pk).update(checked_at=connection.checked_at)


def _read_least_recent(connection: Connection, gateway: Gateway) -> None:
    """Read the refunded payment that was read longest ago. If it is gone, read all the others."""
    payments = Payment.of(connection.merchant).filter(connection=connection)
    refunds = missing_payments.paid_by_gateway().filter(merchant=connection.merchant)
    since = timezone.now() - gateway.late_failure_window
    open_to_failure = refunds.filter(changed_at__gte=since)
    refunded = payments.filter(pk__in=open_to_failure.values("payment"), not_found=False)
    oldest = refunded.order_by("read_number", "read_at").first()
    told = follow_ups.still_open(connection.merchant).filter(kind=missing_payments.KIND)
    followed_up = refunds.filter(case__in=told.values("case")).values("payment")
    untold = missing_payments.unowned().filter(merchant=connection.merchant).values("payment")
    doubtful = payments.filter(Q(pk__in=followed_up) | Q(pk__in=untold))
    if oldest and not payment_reads.refresh(oldest):
        doubtful |= refunded
    prompt_reads(connection, *doubtful.values_list("reference", flat=True)[:MAX_READS])
