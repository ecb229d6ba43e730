"""Append events to the audit chains, and seal the chains."""

from collections.abc import Sequence

from django.db import connection, transaction
from django.utils import timezone

from core.batches import batched
from core.models import AuditEvent, AuditHead, AuditSeal, Merchant
from core.writes import BATCH, Statement, insert_statement, run_together

SEAL_SIZE = 5000

Heads = dict[str, tuple[int, str]]  # the last sequence number and hash of each subject


def append(merchant: Merchant, events: Sequence[AuditEvent]) -> None:
    """Chain and store events, inside the transaction that caused them."""
    heads: Heads = {}
    for subjects in batched(sorted({event.subject for event in events}), BATCH):
        with connection.cursor() as cursor:  # this creates or locks the heads, in order
            sql, values = _put_heads(merchant, dict.fromkeys(subjects, (0, "")), "sealed = FALSE")
            cursor.execute(f"{sql} RETURNING subject, sequence, hash", values)
            heads |= {subject: (sequence, last) for subject, sequence, last in cursor.fetchall()}
    for batch in batched(events, BATCH):
        for event in batch:
            sequence, last_hash = heads[event.subject]
            event.sequence = sequence + 1
            event.hash = event.hash_after(last_hash)
            heads[event.subject] = event.sequence, event.hash
        moved = {event.subject: heads[event.subject] for event in batch}
        run_together(
            _put_heads(merchant, moved, "sequence = EXCLUDED.sequence, hash = EXCLUDED.hash"),
            insert_statement(batch),
        )


def _put_heads(merchant: Merchant, heads: Heads, on_conflict: str) -> Statement:
    rows = ", ".join(["(%s, %s, %s, %s, FALSE)"] * len(heads))
    return (
        "INSERT INTO core_audithead (merchant_id, subject, sequence, hash, sealed)"  # noqa: S608
        f" VALUES {rows} ON CONFLICT (merchant_id, subject) DO UPDATE SET {on_conflict}",
        [value for subject, head in heads.items() for value in (merchant.pk, subject, *head)],
    )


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
