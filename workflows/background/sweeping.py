"""The periodic sweep: expiry, seals, pruning, and waking whatever is due."""

from collections import Counter
from datetime import timedelta

from django.db.models import Count
from django.utils import timezone

from core import audit
from core.models import AuditHead, Merchant
from refunds.models import Case
from workflows import outbox
from workflows.models import Job, Webhook

BATCH = 5000
WEBHOOK_MEMORY = timedelta(days=35)
"""Longer than any gateway goes on repeating one."""


def sweep() -> None:
    now = timezone.now()
    expired = Case.all_merchants.filter(expires_at__lte=now).order_by("expires_at")
    by_merchant: dict[int, list[str]] = {}
    for merchant_id, case_id in expired.values_list("merchant", "pk")[:BATCH]:
        by_merchant.setdefault(merchant_id, []).append(case_id)
    for merchant in Merchant.objects.filter(pk__in=by_merchant):
        outbox.enqueue(merchant, Job.Kind.ADVANCE, *by_merchant[merchant.pk])

    for lane, count in due_by_lane().items():
        for _ in range(min(count, outbox.WIDTH[lane])):
            outbox.wake(lane)

    unsealed = AuditHead.all_merchants.filter(sealed=False).values("merchant")
    for merchant in Merchant.objects.filter(pk__in=unsealed):
        audit.seal(merchant)

    oldest = Webhook.all_merchants.order_by("pk").values("pk")[:BATCH]
    Webhook.all_merchants.filter(pk__in=oldest, received_at__lt=now - WEBHOOK_MEMORY).delete()


def due_by_lane() -> Counter[outbox.Lane]:
    counts: Counter[outbox.Lane] = Counter()
    for kind, count in outbox.due(timezone.now()).values_list("kind").annotate(Count("pk")):
        counts[outbox.LANE_OF[kind]] += count
    return counts
