"""The exports of the journal, the breaks and the audit trail."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.models import Actor, AuditEvent
from core.tables.cells import Amount, Cell, without_cards
from ledger import queries
from ledger.models import Break
from refunddesk.compliance.exports.scope import BATCH, ExportScope, batches
from refunddesk.finance.permissions import AUDIT_SUBJECT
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


def journal(span: ExportScope) -> Iterator[Sequence[Cell]]:
    """Only what can never change is read: the postings, and the codes that the lock froze."""
    code_of = cache(span.stretch.chart.code)
    found = queries.postings(span.merchant, span.stretch.start, span.stretch.end, span.mode)
    postings = found.values_list(
        *("entry_id", "entry__kind", "entry__subject", "entry__connection"),
        *("entry__gateway_reference", "entry__posted_at", "entry__occurred_at"),
        *("account", "amount_minor", "currency", "tax_rate", "tax_country", "entry__live"),
    )
    for row in postings.iterator(BATCH):
        entry, kind, subject, connection, reference, posted_at, occurred_at = row[:7]
        account, minor, currency, rate, country, live = row[7:]
        name, posted = span.connections[connection], span.local(posted_at)
        yield (
            *(posted.date(), entry, kind),
            *(code_of(account, connection=name, tax_rate=rate, tax_country=country), account),
            *(Amount(max(minor, 0), currency), Amount(max(-minor, 0), currency)),
            *(Amount(minor, currency), currency, rate, country, subject, name, reference),
            *(posted, posted if occurred_at == posted_at else span.local(occurred_at)),
            *span.mark(live),
        )


def breaks(span: ExportScope) -> Iterator[Sequence[Cell]]:
    names, locked_at = _actors(span), span.locked_at
    shown = span.mode.select(Break.of(span.merchant), Q(connection__live=False))
    found = span.within(shown, "occurred_at").order_by("occurred_at", "pk")
    now = locked_at or timezone.now()
    for row in _as_locked(found, span, locked_at) if locked_at else found.iterator(BATCH):
        occurred = span.local(row.occurred_at)
        yield (
            *(occurred.date(), row.pk, row.kind, "resolved" if row.resolved_at else "open"),
            *(span.connections[row.connection_id], row.reference),
            *(Amount(row.amount_minor, row.currency), row.currency, row.detail),
            names[row.owner_id].name if row.owner_id else row.owner_role,
            ((row.resolved_at or now) - row.opened_at).days,
            *(occurred, span.local(row.opened_at), span.local(row.due_at)),
            span.local(row.resolved_at) if row.resolved_at else None,
            names[row.resolved_by_id].name if row.resolved_by_id else "",
            *(row.resolution, without_cards(row.note)),
            *span.mark(row.connection_id in span.live_connections),
        )


def _as_locked(found: QuerySet[Break], span: ExportScope, locked_at: datetime) -> Iterator[Break]:
    """Without what was opened, assigned or resolved after the lock. Never save these."""
    later = AuditEvent.of(span.merchant).filter(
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


def audit(span: ExportScope) -> Iterator[Sequence[Cell]]:
    """In the order written. A time keeps its microseconds, since the hash covers them.

    The chain of a case or a payment is shown or left out whole, so what is shown can be checked.
    """
    actors = _actors(span)
    events = span.within(AuditEvent.of(span.merchant), "at").order_by("pk")
    columns = events.values_list("at", "subject", "sequence", "kind", "actor", "data", "hash")
    for batch in batches(columns.iterator(BATCH)):
        modes = modes_of_subjects(span.merchant, {row[1] for row in batch})
        for at, subject, sequence, kind, actor, data, event_hash in batch:
            if not span.mode.shows(modes.get(subject, True)):
                continue
            local, mark = at.astimezone(span.stretch.zone), span.mark(modes.get(subject))
            who = (actors[actor].name, actors[actor].kind) if actor else ("", "system")
            yield local.date(), local, subject, sequence, kind, *who, data, event_hash, *mark


def _actors(span: ExportScope) -> dict[int, Actor]:
    return Actor.of(span.merchant).in_bulk()
