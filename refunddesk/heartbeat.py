"""Tells whether background work is keeping up."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, models
from django.db.models import Count, Max, Min, QuerySet

from core.models import Connection, Merchant
from core.unit_of_work import begin
from workflows import breakers, follow_ups, outbox
from workflows.job_kinds import Queue
from workflows.models import FollowUp, Job

STALLED_AFTER = 5
"""Failures in a row. The job is still tried again after that, but a person is told."""


class Heartbeat(models.Model):
    """One row: when the sweep last ran. A stopped worker cannot report itself; this goes stale."""

    swept_at = models.DateTimeField()

    class Meta:
        db_table = "workflows_pulse"


def patience() -> timedelta:
    """Return how long a silence or a wait may last and still be a busy spell."""
    return max(10 * settings.SWEEP, timedelta(minutes=5))


def beat(now: datetime) -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(pk=1, swept_at=now)],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["swept_at"],
    )


def last_sweep() -> datetime | None:
    return Heartbeat.objects.values_list("swept_at", flat=True).first()


def silent_since(now: datetime) -> datetime | None:
    """Return when the sweep last ran, if that is too long ago. A time to come proves no life."""
    last = last_sweep()
    return last if last and abs(now - last) > patience() else None


def late_queues(due_by: datetime) -> QuerySet[Any, Any]:
    """Return the merchant, queue and oldest due time of the jobs that have waited since then."""
    return outbox.due(due_by).values_list("merchant", "queue").annotate(Min("due_at"))


def report_stalls(now: datetime, *, last_sweep: datetime | None) -> None:
    """Keep one follow-up open for each kind of job that keeps failing, and for each late queue.

    Just after everything was stopped, waiting jobs say nothing about the workers.
    """
    details = {
        (merchant_id, kind): f"Background work keeps failing ({kind}: {count:,} waiting). {error}"
        for merchant_id, kind, count, error in _failing()
    }
    if last_sweep and now - last_sweep <= 3 * settings.SWEEP:
        details |= {
            (merchant_id, f"queue {queue}"): _why_late(merchant_id, queue, at, now - patience())
            for merchant_id, queue, at in late_queues(now - patience())
        }
    reported = FollowUp.all_merchants.filter(kind=FollowUp.Kind.STALLED, resolved_at=None)
    for merchant_id, subject in {*details, *reported.values_list("merchant", "subject")}:
        merchant = Merchant.objects.get(pk=merchant_id)
        with suppress(IntegrityError), begin(merchant) as uow:  # another sweep may be first
            if detail := details.get((merchant_id, subject)):
                follow_ups.raise_for(uow, None, FollowUp.Kind.STALLED, detail, subject=subject)
            else:
                follow_ups.close(uow, subject, [FollowUp.Kind.STALLED])


def _why_late(merchant_id: int, queue: str, since: datetime, due_by: datetime) -> str:
    """Name the connections whose open breakers hold the late jobs, or else ask for a worker."""
    opened = breakers.opened(with_sends=queue == Queue.SENDING)
    held = outbox.due(due_by).filter(merchant=merchant_id, queue=queue, fairness_key__in=opened)
    silent = Connection.all_merchants.filter(pk__in=held.values("fairness_key")).order_by("name")
    when = f"since {since:%Y-%m-%d %H:%M} UTC"
    if names := ", ".join(silent.values_list("name", flat=True)):
        return (
            f"Background work ({queue}) has waited {when}, as calls to {names} go unanswered."
            " One job at a time keeps trying, and the rest follow once it gets an answer."
        )
    return (
        f"Background work ({queue}) has waited for a worker {when}."
        " Whoever runs the servers should start one."
    )


def _failing() -> QuerySet[Any, Any]:
    stalled = Job.all_merchants.filter(failures__gte=STALLED_AFTER)
    return stalled.values_list("merchant", "kind").annotate(Count("pk"), Max("error"))
