"""Space out background reads, for a gateway that limits them by the month.

Each delay grows while nothing happens, so an idle connection costs a known number of reads.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from connectors.connector import ConnectorError, Unsupported
from connectors.kinds import GATEWAYS
from core.models import Connection
from refunds.models import Payment
from workflows import backoff
from workflows.connections import gateway_of
from workflows.models import Job

DAILY_READS = 10
"""What the daily pass over the lists may cost before it delays the next round."""
EAGER_POLLS = 8
"""These take about an hour. The sync also finds whatever a later poll would."""
MAX_POLL_GAP = timedelta(days=7)
DAY_IN_SWEEPS = 2880


def idle_interval(connection: Connection) -> timedelta | None:
    """Return the time to leave for each idle read, or None where reads need not be saved."""
    kind = GATEWAYS.get(connection.kind)
    return kind.idle_read_interval if kind and not settings.SYNC_IS_FIXED else None


def sync_delay(connection: Connection, *, reads: int, quiet_for: timedelta) -> timedelta:
    """Return the wait after a round: twice the quiet before it, until its `reads` set the pace."""
    usual: timedelta = settings.SYNC
    if (interval := idle_interval(connection)) is None:
        return usual
    return max(usual, 2 * quiet_for if 2 * quiet_for < interval else max(reads, 1) * interval)


def poll_delay(connection: Connection, tries: int) -> timedelta:
    """Return the wait before the next read of something that a person has been told of."""
    if idle_interval(connection) is None:
        return backoff.poll_delay(tries)
    return max(
        backoff.poll_delay(tries), backoff.doubling(tries - EAGER_POLLS, max_sweeps=DAY_IN_SWEEPS)
    )


def is_poll_due(payment: Payment, job: Job, *, now: datetime) -> bool:
    """Say whether this run of a polling job reads the payment. The gaps go on doubling."""
    if job.runs <= EAGER_POLLS or not payment.read_at or not idle_interval(payment.connection):
        return True
    polled_for = (job.runs - EAGER_POLLS + 1) * backoff.poll_delay(job.runs)
    gap = min(polled_for / 2, MAX_POLL_GAP)
    return not timedelta(0) <= now - payment.read_at < gap


def concerns(connection: Connection) -> Iterator[tuple[str, str]]:
    """Say what makes this connection's sync costly or slow, each with its remedy."""
    kind = GATEWAYS.get(connection.kind)
    if kind is None or kind.idle_read_interval is None:
        return
    if settings.SYNC_IS_FIXED:
        yield (
            f"it is synced every {settings.SYNC.total_seconds():g} seconds even when idle,"
            f" and {kind.title} limits an account's reads by the month.",
            "For a live account with few payments, unset REFUNDDESK_SYNC_SECONDS"
            " and REFUNDDESK_SWEEP_SECONDS.",
        )
        return
    try:
        gateway_of(connection).list_events(since=timezone.now(), cursor=None)
    except Unsupported:
        yield (
            "its key cannot read events, so without webhooks a change can go unseen for hours.",
            f"Let the key read Events, in {kind.title}'s dashboard.",
        )
    except ConnectorError as error:
        yield f"its events could not be read. {error}", "Run this again."
