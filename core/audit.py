"""Appending to the audit chains, and sealing them."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from core.models import AuditEvent, AuditHead, AuditSeal, Merchant

SEAL_SIZE = 5000


def append(merchant: Merchant, events: Sequence[AuditEvent]) -> None:
    """Chain and store events, inside the transaction that caused them."""
    if not events:
        return
    heads = _lock_heads(merchant, sorted({event.subject for event in events}))
    for event in events:
        head = heads[event.subject]
        head.sequence = event.sequence = head.sequence + 1
        head.hash = event.hash = event.hash_after(head.hash)
    AuditEvent.all_merchants.bulk_create(events)
    AuditHead.all_merchants.bulk_create(
        [
            AuditHead(merchant=merchant, subject=subject, sequence=head.sequence, hash=head.hash)
            for subject, head in heads.items()
        ],
        update_conflicts=True,
        unique_fields=["merchant", "subject"],
        update_fields=["sequence", "hash", "sealed"],
    )


def _lock_heads(merchant: Merchant, subjects: list[str]) -> dict[str, AuditHead]:
    AuditHead.all_merchants.bulk_create(
        [AuditHead(merchant=merchant, subject=subject) for subject in subjects],
        ignore_conflicts=True,
    )
    heads = AuditHead.of(merchant).filter(subject__in=subjects).order_by("subject")
    return {head.subject: head for head in heads.select_for_update()}


def seal(merchant: Merchant) -> int:
    """Seal one batch of grown chains, and say how many. Chains being written are left for later."""
    with transaction.atomic():
        Merchant.objects.select_for_update(no_key=True).get(pk=merchant.pk)
        unsealed = AuditHead.of(merchant).filter(sealed=False)
        heads = list(unsealed.select_for_update(skip_locked=True)[:SEAL_SIZE])
        if not heads:
            return 0
        last = AuditSeal.of(merchant).defer("heads").order_by("number").last()
        new = AuditSeal(
            merchant=merchant,
            number=last.number + 1 if last else 1,
            at=timezone.now(),
            heads=sorted([head.subject, head.sequence, head.hash] for head in heads),
        )
        new.hash = new.hash_after(last.hash if last else "")
        new.save()
        return AuditHead.of(merchant).filter(pk__in=[h.pk for h in heads]).update(sealed=True)
