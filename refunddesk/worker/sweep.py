"""The periodic sweep, which finds whatever has come due without anyone asking."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any

from django.db.models import Count, QuerySet
from django.utils import timezone

from core import audit
from core.models import AuditHead, Merchant
from core.prepared import prepared
from refunddesk import heartbeat
from refunddesk.restores import detection
from refunddesk.worker import clock_repair
from refunddesk.worker.registry import SWEEP_STAGES
from refunds.models import Case
from workflows import job_kinds, outbox
from workflows.job_kinds import Queue

MAX_EXPIRED = 5000


def sweep() -> None:
    """Run what money and the record rest on, then the features' stages, then the heartbeat."""
    now, last = timezone.now(), heartbeat.last_sweep()
    detection.sweep()
    clock_repair.repair(now, last_sweep=last)
    _expire_cases(now)
    for queue, count in count_due().items():
        for _ in range(min(count, queue.threads)):
            outbox.wake(queue)
    for merchant in _unsealed():
        audit.seal(merchant)
    heartbeat.report_stalls(now, last_sweep=last)
    for stage in SWEEP_STAGES:
        stage(now)
    heartbeat.beat(timezone.now())


def count_due() -> Counter[Queue]:
    return Counter({Queue(name): count for name, count in _due_by_queue(timezone.now())})


def _expire_cases(now: datetime) -> None:
    by_merchant = defaultdict(list)
    for merchant_id, case_id in _expired(now):
        by_merchant[merchant_id].append(case_id)
    for merchant_id, cases in by_merchant.items():
        outbox.enqueue(Merchant.objects.get(pk=merchant_id), job_kinds.ADVANCE, *cases)


@prepared
def _expired(now: datetime) -> QuerySet[Case, tuple[int, str]]:
    expired = Case.all_merchants.filter(expires_at__lte=now).order_by("expires_at")
    return expired.values_list("merchant", "pk")[:MAX_EXPIRED]


@prepared
def _due_by_queue(now: datetime) -> QuerySet[Any, Any]:
    return outbox.due(now).values_list("queue").annotate(Count("pk"))


@prepared
def _unsealed() -> QuerySet[Merchant]:
    unsealed = AuditHead.all_merchants.filter(sealed=False).values("merchant")
    return Merchant.objects.filter(pk__in=unsealed)
