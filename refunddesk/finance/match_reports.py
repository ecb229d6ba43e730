"""Match reported rows to the books, and keep the breaks and their follow-up up to date."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from django.conf import settings
from django.db.models import Count, Min

from core.batched_reads import Rows
from core.models import Actor, Connection, Role
from core.roles import role_or_admin
from core.unit_of_work import UnitOfWork, begin
from ledger import locks
from ledger.models import Break, SettlementRow
from ledger.reconciliation import breaks, chargebacks, match_refunds, settlement_entries, sql
from refunddesk.finance.permissions import AUDIT_SUBJECT
from refunddesk.finance.queries import mirror_of
from refunddesk.gateway_sync.reads import prompt_reads
from refunds.models import Dispute
from workflows import backoff, follow_ups, outbox
from workflows.job_kinds import JobKind, Queue
from workflows.models import FollowUp

SETTLE_JOB = JobKind("settle", Queue.MAINTENANCE, backoff.after_failed_read)
MAX_NAMED = 3
MAX_READS = 500
"""Payments of a file that one match asks about, so that the wrong file cannot swamp a gateway."""

_MAY_BE_NEWS = (Break.Kind.UNKNOWN_TO_US, Break.Kind.FAILED_AT_GATEWAY)


@contextmanager
def begin_on_books(connection: Connection, by: Actor | None) -> Iterator[UnitOfWork]:
    """Begin a transaction that holds the lock on a connection's books."""
    with begin(connection.merchant, by) as uow:
        locks.connection(connection)
        sql.make_room()
        yield uow


def match(
    uow: UnitOfWork,
    connection: Connection,
    *,
    touched: datetime | None = None,
    unmatched: Callable[[Sequence[str]], None] | None = None,
) -> None:
    """Open and close breaks. `unmatched` gets batches of the references that do not match."""
    mirror, role = mirror_of(connection), role_or_admin(uow.merchant, Role.FINANCE.value)
    settlement_entries.value_conversions(uow, connection, mirror)
    opened = closed = asked = 0
    for disputed, findings in ((False, match_refunds.findings), (True, chargebacks.findings)):
        for found in findings(connection, mirror, touched=touched):
            new, ended = breaks.update(
                uow, connection, found, chargebacks=disputed, owner_role=role
            )
            opened, closed = opened + len(new), closed + ended
            asked += _ask_gateway(connection, new, limit=max(MAX_READS - asked, 0))
            if unmatched and not disputed:
                unmatched([f.reference for f in found if f.difference and not f.difference.matched])
    if opened or closed:
        uow.record(AUDIT_SUBJECT, "matched", name=connection.name, opened=opened, closed=closed)
        update_follow_up(uow, connection)
    if opened:
        # A refund booked while this transaction ran could not see its break, so look once more.
        later = uow.now + 2 * settings.SWEEP
        outbox.enqueue(uow.merchant, SETTLE_JOB, f"match:{connection.pk}", at=later)


def _ask_gateway(connection: Connection, opened: Sequence[Break], *, limit: int) -> int:
    """Reread the payments behind new breaks, in case the report is only ahead of our copy.

    Returns how many of them came from a file or a dispute, which `limit` bounds.
    """
    references = [each.reference for each in opened if each.chargeback or each.kind in _MAY_BE_NEWS]
    if connection.is_manual or not references:
        return 0
    rows = SettlementRow.active(connection).filter(reference__in=references).exclude(payment="")
    named = list(rows.values_list("payment", "report__pulled"))
    disputes = Dispute.of(connection.merchant).filter(
        payment__connection=connection, reference__in=references
    )
    named += [(payment, False) for payment in disputes.values_list("payment__reference", flat=True)]
    from_files = [payment for payment, pulled in named if not pulled][:limit]
    prompt_reads(connection, *from_files, *(payment for payment, pulled in named if pulled))
    return len(from_files)


def update_follow_up(uow: UnitOfWork, connection: Connection) -> None:
    """Keep one follow-up for all of a connection's open breaks, due with the first of them."""
    still, kind = Break.open_on(connection), FollowUp.Kind.BREAK
    counts = list(still.values_list("kind").annotate(Count("pk"), Min("due_at")).order_by("kind"))
    if not counts:
        follow_ups.close(uow, connection.name, [kind])
        return
    total, due_at = sum(count for _, count, _ in counts), min(due for *_, due in counts)
    kinds = ", ".join(f"{Break.Kind(name).label.lower()} ({count:,})" for name, count, _ in counts)
    first = still.filter(row=None).order_by("pk").values_list("reference", flat=True)[:MAX_NAMED]
    detail = f"{total:,} open {'break' if total == 1 else 'breaks'} on {connection.name}: {kinds}."
    if first:
        detail += f" {'Among them' if total > len(first) else 'See'} {', '.join(first)}."
    follow_ups.raise_for(uow, connection, kind, detail, due_at=due_at)
    raised = follow_ups.still_open(uow.merchant).filter(subject=connection.name, kind=kind)
    raised.update(due_at=due_at)


def prompt_matching(connection: Connection, reference: str) -> None:
    """Queue a match if this refund has an open break, since news of it may close that."""
    where = "connection_id = %s AND reference = %s AND resolved_at IS NULL"
    if reference and Rows(Break, where, connection.pk, reference, only=("id",)):
        outbox.enqueue(connection.merchant, SETTLE_JOB, f"match:{connection.pk}")


def prompt_chargeback_matching(connection: Connection) -> None:
    """Match again if reports have any chargeback, since they may know this one by another id."""
    reported = SettlementRow.active(connection).filter(kind__in=SettlementRow.DISPUTES)
    if reported.exists() or Break.open_on(connection).filter(chargeback=True).exists():
        outbox.enqueue(connection.merchant, SETTLE_JOB, f"match:{connection.pk}")
