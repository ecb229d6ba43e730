"""The periodic sweep: expiry, waking whatever is due, stalls, seals and pruning."""

from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db import IntegrityError
from django.db.models import Count, Max
from django.utils import timezone

from core import audit
from core.models import AuditHead, Merchant
from core.unit_of_work import begin
from refunddesk import heartbeat
from refunddesk.callbacks import deliver
from refunddesk.clients import maintenance
from refunddesk.finance import pull_reports
from refunddesk.gateway_sync.models import Webhook
from refunddesk.reporting import tallies
from refunddesk.restores import detection, suspensions
from refunddesk.worker import clock_repair
from refunds.models import Case
from workflows import follow_ups, job_kinds, outbox
from workflows.job_kinds import Queue
from workflows.models import FollowUp, Job

BATCH = 5000
WEBHOOK_MEMORY = timedelta(days=35)
"""Longer than any gateway goes on repeating one."""


def sweep() -> None:
    """What money and the record rest on comes first. Only a sweep that ends counts as a pulse."""
    now = timezone.now()
    last = heartbeat.last_sweep()
    detection.sweep()
    clock_repair.repair(now, last_sweep=last)
    _expire(now)
    for queue, count in count_due().items():
        for _ in range(min(count, queue.threads)):
            outbox.wake(queue)
    unsealed = AuditHead.all_merchants.filter(sealed=False).values("merchant")
    for merchant in Merchant.objects.filter(pk__in=unsealed):
        audit.seal(merchant)
    _report_stalls(now, woke_just_now=not last or now - last > 3 * settings.SWEEP)
    suspensions.sweep()
    for stage in (maintenance, deliver, pull_reports, tallies):
        stage.sweep(now)
    oldest = Webhook.all_merchants.order_by("pk").values("pk")[:BATCH]
    Webhook.all_merchants.filter(pk__in=oldest, received_at__lt=now - WEBHOOK_MEMORY).delete()
    heartbeat.beat(timezone.now())


def _expire(now: datetime) -> None:
    expired = Case.all_merchants.filter(expires_at__lte=now).order_by("expires_at")
    by_merchant: dict[int, list[str]] = {}
    for merchant_id, case_id in expired.values_list("merchant", "pk")[:BATCH]:
        by_merchant.setdefault(merchant_id, []).append(case_id)
    for merchant in Merchant.objects.filter(pk__in=by_merchant):
        outbox.enqueue(merchant, job_kinds.ADVANCE, *by_merchant[merchant.pk])


def _report_stalls(now: datetime, *, woke_just_now: bool) -> None:
    """One follow-up for each kind of job, however many have stalled, until none has.

    After everything was stopped, waiting jobs say nothing about the workers.
    """
    stalled = Job.all_merchants.filter(failures__gte=heartbeat.STALLED_AFTER).values_list(
        "merchant", "kind"
    )
    details = {
        (merchant_id, kind): f"Background work keeps failing ({kind}: {count:,} waiting). {error}"
        for merchant_id, kind, count, error in stalled.annotate(Count("pk"), Max("error"))
    }
    if not woke_just_now:
        details |= {
            (merchant_id, f"queue {queue}"): f"Background work ({queue}) has waited for a worker"
            f" since {at:%Y-%m-%d %H:%M} UTC. Whoever runs the servers should start one."
            for (merchant_id, queue), at in heartbeat.waiting_since(now).items()
        }
    reported = FollowUp.all_merchants.filter(kind=FollowUp.Kind.STALLED, resolved_at=None)
    for merchant_id, kind in {*details, *reported.values_list("merchant", "subject")}:
        merchant = Merchant.objects.get(pk=merchant_id)
        with suppress(IntegrityError), begin(merchant) as uow:  # another sweep may be first
            if detail := details.get((merchant_id, kind)):
                follow_ups.raise_for(uow, None, FollowUp.Kind.STALLED, detail, subject=kind)
            else:
                follow_ups.close(uow, kind, [FollowUp.Kind.STALLED])


def count_due() -> Counter[Queue]:
    counts = outbox.due(timezone.now()).values_list("queue").annotate(Count("pk"))
    return Counter({Queue(name): count for name, count in counts})
