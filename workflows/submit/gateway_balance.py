"""Watch a gateway's balance, so that finance hears of a shortfall before refunds meet it.

It never stops a refund: many accounts are paid out daily, and their gateways advance the money.
Each refund is subtracted from the last reading, so workers share about one read a minute.
"""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import connection as database
from django.db.models import Q, Sum
from django.utils import timezone

from connectors.connector import ConnectorError
from connectors.gateway import AWAITING_FUNDS, RefundStatus
from core.money import Money
from core.unit_of_work import begin
from core.writes import execute
from refunds.models import GatewayRefund, Leg, LegKind
from workflows import backoff, follow_ups, job_kinds, outbox
from workflows.confirm import read_budget
from workflows.connections import gateway_of
from workflows.models import FollowUp, GatewayBalance, Job

FRESH_SWEEPS = 2
MAX_SWEEPS = 720
"""Between two reads of a low balance, where reads are limited by the month."""


def watch(leg: Leg) -> None:
    """Count a refund against the balance before it is sent, reading that anew if old or too low.

    Never call it inside a transaction.
    """
    connection, now = leg.payment.connection, timezone.now()
    fresh_after = now - FRESH_SWEEPS * settings.SWEEP
    if execute(
        "UPDATE workflows_funds SET left_minor = left_minor - %s WHERE connection_id = %s"
        " AND currency = %s AND (left_minor IS NULL OR left_minor >= %s) AND read_at > %s",
        *(leg.amount_minor, connection.pk, leg.currency, leg.amount_minor),
        database.ops.adapt_datetimefield_value(fresh_after),
    ):
        return
    balance, new = GatewayBalance.all_merchants.get_or_create(
        connection=connection,
        currency=leg.currency,
        defaults={"merchant": connection.merchant, "read_at": now},
    )
    # Whoever wins this update reads for all. A shortfall that is known needs no second read.
    unsure = Q(read_at__lte=fresh_after) | Q(left_minor__gte=0)
    row = GatewayBalance.all_merchants.filter(unsure, pk=balance.pk)
    if new or row.update(read_at=now, left_minor=None):
        with suppress(ConnectorError):
            if _is_short(balance):
                outbox.enqueue(
                    balance.merchant, job_kinds.FUNDS, str(balance.pk), at=now + settings.SYNC
                )


def recheck(job: Job) -> timedelta | None:
    """Read a low balance again, for as long as it is too low."""
    balance = GatewayBalance.of(job.merchant).get(pk=job.subject)
    if not _is_short(balance):
        return None
    usual: timedelta = settings.SYNC
    saving = read_budget.idle_interval(balance.connection)
    return max(usual, backoff.doubling(job.runs, max_sweeps=MAX_SWEEPS)) if saving else usual


def _is_short(balance: GatewayBalance) -> bool:
    """Read the balance, open or close its follow-up, and say whether it is too low.

    A key that may not read the balance does not pause the connection, so refunds go on.
    """
    connection, needed_minor = balance.connection, _in_flight_minor(balance)
    available_minor = gateway_of(connection).read_available(balance.currency)
    left_minor = None if available_minor is None else available_minor - needed_minor
    subject, kind = f"{connection.name} {balance.currency}", FollowUp.Kind.LOW_BALANCE
    with begin(balance.merchant) as uow:
        GatewayBalance.all_merchants.filter(pk=balance.pk).update(
            left_minor=left_minor, read_at=uow.now
        )
        if left_minor is None or left_minor >= 0:
            follow_ups.close(uow, subject, [kind])
            return False
        available, needed, lacking = (
            Money(minor, balance.currency)
            for minor in (left_minor + needed_minor, needed_minor, -left_minor)
        )
        detail = (
            f"{connection.name} has {available} available, and refunds in flight need {needed}."
            f" Add at least {lacking}. Until then, refunds may stay pending or fail."
        )
        follow_ups.raise_for(uow, connection, kind, detail, subject=subject)
    return True


def _in_flight_minor(balance: GatewayBalance) -> int:
    """Sum what has not left the balance: refunds still to send, and those waiting for funds."""
    sending = Job.all_merchants.filter(kind=job_kinds.SEND.name).values("subject")
    unsent = Leg.of(balance.merchant).filter(
        pk__in=sending, state__in=Leg.TO_SEND, kind=LegKind.REFUND
    )
    waiting = GatewayRefund.of(balance.merchant).filter(
        status=RefundStatus.PENDING, detail=AWAITING_FUNDS
    )
    here = Q(payment__account=balance.connection.account, currency=balance.currency)
    totals = (rows.filter(here).aggregate(n=Sum("amount_minor"))["n"] for rows in (unsent, waiting))
    return sum(total or 0 for total in totals)
