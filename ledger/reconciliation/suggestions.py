"""Suggest which refund or chargeback a row without an id could be. Only a person confirms one."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta

from django.db.models import Exists, OuterRef

from core.models import Connection
from core.money import Money
from ledger.models import Entry, SettlementRow
from ledger.reconciliation.compare import Mirror

NEAR = timedelta(days=5)
MAX_SUGGESTIONS = 5

Kind = SettlementRow.Kind
_COUNTERPARTS = {
    Kind.REFUND: Entry.ISSUED,
    Kind.REFUND_FAILURE: (Entry.Kind.REVERSAL,),
    Kind.DISPUTE: (Entry.Kind.DISPUTE,),
    Kind.DISPUTE_REVERSAL: (Entry.Kind.DISPUTE_REVERSAL,),
}


def candidates(connection: Connection, rows: Sequence[SettlementRow]) -> dict[int, list[Entry]]:
    """Return, by row, the entries for its amount, within days of it, that no row has claimed."""
    found: dict[int, list[Entry]] = {}
    for kind, entry_kinds in _COUNTERPARTS.items():
        if not (these := [row for row in rows if row.kind == kind]):
            continue
        start = min(row.occurred_at for row in these) - NEAR
        claimed = SettlementRow.active(connection).filter(
            reference=OuterRef("gateway_reference"), kind=kind
        )
        entries = Entry.of(connection.merchant).filter(
            ~Exists(claimed),
            connection=connection,
            kind__in=entry_kinds,
            posted_at__gte=start,
            occurred_at__range=(start, max(row.occurred_at for row in these) + NEAR),
            amount_minor__in={-row.amount_minor for row in these},
        )
        by_amount: dict[Money, dict[str, Entry]] = defaultdict(dict)
        for entry in entries:
            by_amount[Money(-entry.amount_minor, entry.currency)][entry.gateway_reference] = entry
        for row in these:
            alike = by_amount[row.amount].values()
            found[row.pk] = [e for e in alike if abs(e.occurred_at - row.occurred_at) <= NEAR]
    return found


def suggestions(
    connection: Connection, rows: Sequence[SettlementRow], mirror: Mirror
) -> dict[int, list[Entry]]:
    """Rank each row's candidates: those on the payment that it names, then the nearest in time."""
    found = candidates(connection, rows)
    seen = mirror([entry.gateway_reference for entries in found.values() for entry in entries])

    def unlikeliness(row: SettlementRow, entry: Entry) -> tuple[bool, timedelta]:
        known = seen.get(entry.gateway_reference)
        return not known or known.payment != row.payment, abs(entry.occurred_at - row.occurred_at)

    return {
        row.pk: sorted(found[row.pk], key=lambda entry: unlikeliness(row, entry))[:MAX_SUGGESTIONS]
        for row in rows
    }
