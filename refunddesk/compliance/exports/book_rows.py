"""Produce the rows of the journal, breaks and audit trail exports."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from django.db.models import QuerySet
from django.utils import timezone

from core.batches import batched
from core.models import AuditEvent
from core.tables.cells import Amount, Cell, without_cards
from ledger import queries
from ledger.models import Break
from refunddesk.compliance.exports.scope import BATCH, ExportScope
from refunddesk.finance.permissions import AUDIT_SUBJECT
from refunddesk.finance.queries import breaks_in_mode
from refunds.modes import modes_of_subjects

JOURNAL = (
    *("date", "entry", "kind", "account_code", "account", "debit", "credit", "amount", "currency"),
    *("tax_rate", "tax_country", "subject", "connection", "gateway_reference"),
    *("posted_at", "occurred_at"),
)
BREAKS = (
    *("date", "break", "kind", "status", "connection", "reference", "amount", "currency", "detail"),
    *("owner", "age_days", "occurred_at", "opened_at", "due_at", "resolved_at", "resolved_by"),
    *("resolution", "note"),
)
AUDIT = ("date", "at", "subject", "sequence", "kind", "actor", "actor_kind", "data", "hash")


def journal(scope: ExportScope) -> Iterator[Sequence[Cell]]:
    """Yield each posting. It reads only what cannot change once a month is locked."""
    code_of = cache(scope.period.chart.code)
    found = queries.postings(scope.merchant, scope.period.start, scope.period.end, scope.mode)
    postings = found.values_list(
        *("entry_id", "entry__kind", "entry__subject", "entry__connection"),
        *("entry__gateway_reference", "entry__posted_at", "entry__occurred_at"),
        *("account", "amount_minor", "currency", "tax_rate", "tax_country", "entry__live"),
    )
    for row in postings.iterator(BATCH):
        entry, kind, subject, connection, reference, posted_at, occurred_at = row[:7]
        account, minor, currency, rate, country, live = row[7:]
        name, posted = scope.connections[connection], scope.local(posted_at)
        yield (
            *(posted.date(), entry, kind),
            *(code_of(account, connection=name, tax_rate=rate, tax_country=country), account),
            *(Amount(max(minor, 0), currency), Amount(max(-minor, 0), currency)),
            *(Amount(minor, currency), currency, rate, country, subject, name, reference),
            *(posted, posted if occurred_at == posted_at else scope.local(occurred_at)),
            *scope.mark(live),
        )


def breaks(scope: ExportScope) -> Iterator[Sequence[Cell]]:
    names, locked_at = scope.actors, scope.locked_at
    shown = breaks_in_mode(scope.merchant, scope.mode)
    found = scope.within(shown, "occurred_at").order_by("occurred_at", "pk")
    now = locked_at or timezone.now()
    for row in _as_locked(found, scope, locked_at) if locked_at else found.iterator(BATCH):
        occurred = scope.local(row.occurred_at)
        yield (
            *(occurred.date(), row.pk, row.kind, "resolved" if row.resolved_at else "open"),
            *(scope.connections[row.connection_id], row.reference),
            *(Amount(row.amount_minor, row.currency), row.currency, row.detail),
            names[row.owner_id].name if row.owner_id else row.owner_role,
            ((row.resolved_at or now) - row.opened_at).days,
            *(occurred, scope.local(row.opened_at), scope.local(row.due_at)),
            scope.local(row.resolved_at) if row.resolved_at else None,
            names[row.resolved_by_id].name if row.resolved_by_id else "",
            *(row.resolution, without_cards(row.note)),
            *scope.mark(row.connection_id in scope.live_connections),
        )


def _as_locked(found: QuerySet[Break], scope: ExportScope, locked_at: datetime) -> Iterator[Break]:
    """Yield the breaks as they were at the lock. They are altered in memory: never save them."""
    later = AuditEvent.of(scope.merchant).filter(
        subject=AUDIT_SUBJECT, kind="break_assigned", at__gt=locked_at
    )
    newest_first = later.order_by("-sequence").values_list("data", flat=True)
    owners = {data["id"]: data["was"] for data in newest_first}
    for row in found.filter(opened_at__lte=locked_at).iterator(BATCH):
        row.owner_id = owners.get(row.pk, row.owner_id)
        if row.resolved_at and row.resolved_at > locked_at:
            row.resolved_at = row.resolved_by_id = None
            row.resolution = row.note = ""
        yield row


def audit(scope: ExportScope) -> Iterator[Sequence[Cell]]:
    """Yield the events in the order written, with the microseconds that their hashes cover.

    The chain of a case or a payment is shown or left out whole, so what is shown can be checked.
    """
    actors = scope.actors
    events = scope.within(AuditEvent.of(scope.merchant), "at").order_by("pk")
    columns = events.values_list("at", "subject", "sequence", "kind", "actor", "data", "hash")
    for batch in batched(columns.iterator(BATCH), BATCH):
        modes = modes_of_subjects(scope.merchant, {row[1] for row in batch})
        for at, subject, sequence, kind, actor, data, event_hash in batch:
            if not scope.mode.shows(modes.get(subject, True)):
                continue
            local, mark = at.astimezone(scope.period.zone), scope.mark(modes.get(subject))
            who = (actors[actor].name, actors[actor].kind) if actor else ("", "system")
            yield local.date(), local, subject, sequence, kind, *who, data, event_hash, *mark
