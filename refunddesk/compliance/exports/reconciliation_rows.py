"""Produce the reconciliation export: what was reported, then what has yet to be."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from core.batches import batched
from core.tables.cells import Amount, Cell
from ledger.models import Break, Entry, SettlementRow
from ledger.reconciliation import chargebacks
from refunddesk.compliance.exports.scope import BATCH, ExportScope

COLUMNS = (
    *("date", "status", "kind", "connection", "reference", "payment", "subject"),
    *("booked_amount", "booked_currency", "reported_amount", "reported_currency"),
    *("settled_amount", "fee", "settled_currency", "break", "report", "row"),
    *("posted_at", "occurred_at"),
)

K = Entry.Kind
_BOOKED_AS: dict[str, Sequence[str]] = {
    SettlementRow.Kind.REFUND: (K.OUTSIDE_REFUND, K.MANUAL, K.REFUND),  # the last one found wins
    SettlementRow.Kind.REFUND_FAILURE: (K.REVERSAL,),
    SettlementRow.Kind.DISPUTE: (K.DISPUTE,),
    SettlementRow.Kind.DISPUTE_REVERSAL: (K.DISPUTE_REVERSAL,),
}
_DISPUTES = SettlementRow.DISPUTES
_MISMATCHES = (Break.Kind.AMOUNT_MISMATCH, Break.Kind.CURRENCY_MISMATCH, Break.Kind.POSTED_TWICE)


def rows(scope: ExportScope) -> Iterator[Sequence[Cell]]:
    for connection in scope.connections:
        side = _Connection(scope, connection)
        if scope.mode.shows(live := connection in scope.live_connections):
            yield from ((*row, *scope.mark(live)) for row in side.reported())
        yield from side.unreported()


class _Connection:
    """Yields one connection's rows. An amount is positive when money left the merchant."""

    def __init__(self, scope: ExportScope, connection: int) -> None:
        self.scope, self.name = scope, scope.connections[connection]
        self.locked_at = scope.locked_at
        self.entries = Entry.all_merchants.filter(connection=connection)
        self.breaks = Break.all_merchants.filter(connection=connection)
        self.rows = SettlementRow.all_merchants.filter(
            self._not_yet("withdrawn_at"), connection=connection
        )
        if self.locked_at:
            self.entries = self.entries.filter(posted_at__lt=scope.period.end)
            self.rows = self.rows.filter(posted_at__lt=scope.period.end)
            self.breaks = self.breaks.filter(opened_at__lte=self.locked_at)

    def reported(self) -> Iterator[Sequence[Cell]]:
        found = (
            self.scope.within(self.rows, "posted_at")
            .filter(kind__in=SettlementRow.BOOKED)
            .order_by("posted_at", "pk")
            .values_list(
                *("kind", "identity", "reference", "payment", "paired_at", "report", "number"),
                *("amount_minor", "currency", "settled_minor", "fee_minor", "settled_currency"),
                *("posted_at", "occurred_at", "pk"),
                named=True,
            )
        )
        any_breaks = self.breaks.exists()
        for batch in batched(found.iterator(BATCH), BATCH):
            disputed = [self._chargebacks[r.pk][0] for r in batch if r.kind in _DISPUTES]
            references = [row.reference for row in batch if row.reference] + disputed
            entries = self._entries_of(references)
            names = references + [row.identity for row in batch]
            breaks = self._breaks_of(names) if any_breaks else {}
            of_chargebacks = self._breaks_of(disputed, chargeback=True) if disputed else {}
            for row in batch:
                own = of_chargebacks if row.kind in _DISPUTES else breaks
                yield self._reported(row, entries, own)

    @cached_property
    def _chargebacks(self) -> dict[int, tuple[str, str]]:
        """Return each chargeback row's name in our books, and how its amounts differ, if so."""
        found: dict[int, tuple[str, str]] = {}
        for name, each in chargebacks.gather(self.entries, self.rows, as_of=self.locked_at).items():
            difference = chargebacks.compare(each, lambda moment: False)
            differs = difference.kind if difference and difference.kind in _MISMATCHES else ""
            found |= dict.fromkeys(each.rows, (name, differs))
        return found

    def unreported(self) -> Iterator[Sequence[Cell]]:
        refunds = self.rows.filter(self._known("paired_at"), kind=SettlementRow.Kind.REFUND)
        shown = refunds.filter(reference=OuterRef("gateway_reference"), withdrawn_at=None)
        # Only active rows have an index, so those withdrawn since the lock are sought apart.
        withdrawn = refunds.exclude(withdrawn_at=None)
        any_withdrawn = bool(self.locked_at) and withdrawn.exists()
        undone = self.entries.filter(reverses=OuterRef("pk")).values("kind")
        found = (
            self.scope.within(self.scope.mode.select(self.entries), "posted_at")
            .filter(~Exists(shown), merchant=self.scope.merchant, kind__in=Entry.ISSUED)
            .annotate(undone=Subquery(undone))
            .order_by("posted_at", "pk")
        )
        for batch in batched(found.iterator(BATCH), BATCH):
            references = [entry.gateway_reference for entry in batch]
            breaks = self._breaks_of(references)
            then = withdrawn.filter(reference__in=references if any_withdrawn else [])
            shown_then = set(then.values_list("reference", flat=True))
            for entry in batch:
                if entry.undone == K.REBOOKING or entry.gateway_reference in shown_then:
                    continue
                usual = "failed" if entry.undone else "not_yet_reported"
                status, number = breaks.get(entry.gateway_reference, (usual, None))
                posted = self.scope.local(entry.posted_at)
                yield (
                    *(posted.date(), status, "refund", self.name, entry.gateway_reference, ""),
                    *(entry.subject, Amount(entry.amount_minor, entry.currency), entry.currency),
                    *(None, "", None, None, "", number, None, None),
                    *(posted, self.scope.local(entry.occurred_at)),
                    *self.scope.mark(entry.live),
                )

    def _reported(
        self, row: Any, entries: dict[tuple[str, str], Any], breaks: dict[str, tuple[str, int]]
    ) -> Sequence[Cell]:
        reference, payment = row.reference, row.payment
        if self._later(row.paired_at):
            reference = payment = ""
        elif self.locked_at and not reference:
            payment = ""  # pairing may fill it in later
        name, differs = self._chargebacks[row.pk] if row.kind in _DISPUTES else (reference, "")
        entry = None
        for kind in _BOOKED_AS.get(row.kind, ()):
            entry = entries.get((name, kind), entry)
        status, number = "fee" if row.kind == SettlementRow.Kind.FEE else "not_yet_booked", None
        if entry:
            status = "bypassed_approval" if entry.kind == K.OUTSIDE_REFUND else "matched"
        if row.kind != SettlementRow.Kind.FEE:  # a month may have been locked with no break for it
            status, number = breaks.get(name or row.identity, (differs or status, None))
        posted = self.scope.local(row.posted_at)
        booked: tuple[Cell, ...] = (
            (entry.subject, Amount(entry.amount_minor, entry.currency), entry.currency)
            if entry
            else ("", None, "")
        )
        return (
            *(posted.date(), status, row.kind, self.name, reference, payment, *booked),
            *(Amount(-row.amount_minor, row.currency), row.currency),
            Amount(-row.settled_minor, row.settled_currency),
            *(Amount(row.fee_minor, row.settled_currency), row.settled_currency),
            *(number, row.report, row.number or None, posted),
            posted if row.occurred_at == row.posted_at else self.scope.local(row.occurred_at),
        )

    def _entries_of(self, references: list[str]) -> dict[tuple[str, str], Any]:
        found = self.entries.filter(gateway_reference__in=references).values_list(
            "gateway_reference", "kind", "subject", "amount_minor", "currency", "pk", named=True
        )
        ordered = sorted(found, key=lambda entry: entry.pk)
        return {(entry.gateway_reference, entry.kind): entry for entry in ordered}

    def _breaks_of(
        self, references: list[str], *, chargeback: bool = False
    ) -> dict[str, tuple[str, int]]:
        """Return each open break's kind, or how a person closed one that still differs."""
        found: QuerySet[Break] = self.breaks.filter(
            reference__in=references, chargeback=chargeback
        ).order_by("pk")
        statuses = {}
        for each in found:
            if each.resolved_at is None or self._later(each.resolved_at):
                statuses[each.reference] = each.kind, each.pk
            elif each.resolution in Break.DECIDED:
                statuses[each.reference] = each.resolution, each.pk
            else:
                statuses.pop(each.reference, None)
        return statuses

    def _later(self, moment: datetime | None) -> bool:
        return bool(moment and self.locked_at and moment > self.locked_at)

    def _not_yet(self, field: str) -> Q:
        never = Q(**{field: None})
        return never | Q(**{f"{field}__gt": self.locked_at}) if self.locked_at else never

    def _known(self, field: str) -> Q:
        return ~Q(**{f"{field}__gt": self.locked_at}) if self.locked_at else Q()
