"""Append events to the audit chains, and seal the chains."""

from collections.abc import Sequence

from django.db import connection, transaction
from django.utils import timezone

from core import prepared
from core.models import AuditEvent, AuditHead, AuditSeal, Merchant

SEAL_SIZE = 5000
_BATCH = 2000

Heads = dict[str, tuple[int, str]]  # the last sequence number and hash of each subject


def append(merchant: Merchant, events: Sequence[AuditEvent]) -> None:
    """Chain and store events, inside the transaction that caused them."""
    chains: dict[str, list[AuditEvent]] = {}
    for event in events:
        chains.setdefault(event.subject, []).append(event)
    if not chains:
        return
    subjects = sorted(chains)
    for start in range(0, len(subjects), _BATCH):
        batch = subjects[start : start + _BATCH]
        heads = _put_heads(merchant, dict.fromkeys(batch, (0, "")), "sealed = FALSE")
        for subject in batch:
            sequence, last_hash = heads[subject]
            for event in chains[subject]:
                event.sequence = sequence = sequence + 1
                event.hash = last_hash = event.hash_after(last_hash)
            heads[subject] = sequence, last_hash
        _put_heads(merchant, heads, "sequence = EXCLUDED.sequence, hash = EXCLUDED.hash")
    prepared.insert(events)


def _put_heads(merchant: Merchant, heads: Heads, on_conflict: str) -> Heads:
    """Create or lock heads, in order, and read them. The ORM has no one statement for that."""
    rows = ", ".join(["(%s, %s, %s, %s, FALSE)"] * len(heads))
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO core_audithead (merchant_id, subject, sequence, hash, sealed)"  # noqa: S608
            f" VALUES {rows} ON CONFLICT (merchant_id, subject) DO UPDATE SET {on_conflict}"
            " RETURNING subject, sequence, hash",
            [value for subject, head in heads.items() for value in (merchant.pk, subject, *head)],
        )
        return {subject: (sequence, last) for subject, sequence, last in cursor.fetchall()}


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
