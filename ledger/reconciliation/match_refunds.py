"""Find where books and reports differ. Nothing is stored for a refund on which they agree."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from core.models import Connection
from core.money import Money
from ledger import periods
from ledger.coverage import Coverage
from ledger.models import Break, Entry, SettlementRow
from ledger.reconciliation import sql, suggestions
from ledger.reconciliation.compare import TIMING, Difference, Mirror, Movement, Sides, compare

MARGIN = timedelta(days=3)
"""A new report can make the days beside it certain."""
_ALWAYS = datetime(1970, 1, 1, tzinfo=UTC)

# The two sides of a refund cancel, both in number and in amount. A failure weighs so much more
# than a refund that neither can stand in for the other. No live report is expected to show a test.
_UNEVEN = """
    SELECT reference, MAX(at) AS at FROM (
        SELECT COALESCE(NULLIF(reference, ''), identity) {collate} AS reference, currency,
            amount_minor, CASE kind WHEN 'refund' THEN -1 ELSE -1000000 END AS weight,
            occurred_at AS at, 1 AS due
        FROM ledger_settlementrow
        WHERE connection_id = %(connection)s AND posted_at >= %(since)s AND withdrawn_at IS NULL
            AND kind IN ('refund', 'refund_failure')
        UNION ALL
        SELECT gateway_reference, currency, amount_minor,
            CASE kind WHEN 'reversal' THEN 1000000 WHEN 'rebooking' THEN -1 ELSE 1 END,
            occurred_at, CASE WHEN {due} THEN 1 ELSE 0 END
        FROM ledger_entry
        WHERE merchant_id = %(merchant)s AND posted_at >= %(since)s
            AND connection_id = %(connection)s
            AND kind IN ('refund', 'manual', 'outside_refund', 'reversal', 'rebooking')
            AND (live OR NOT (SELECT c.live FROM core_connection c WHERE c.id = %(connection)s))
        {order}
    ) sides
    GROUP BY reference, currency
    HAVING (SUM(weight) <> 0 OR SUM(amount_minor) <> 0) AND MAX(due) = 1"""
_IN_QUESTION = """
    SELECT reference FROM ledger_break
    WHERE connection_id = %(connection)s AND resolved_at IS NULL AND NOT chargeback
    UNION
    SELECT gateway_reference FROM ledger_entry
    WHERE merchant_id = %(merchant)s AND kind = 'write_off' AND kind <> 'refund'
        AND connection_id = %(connection)s"""


@dataclass(frozen=True)
class Finding:
    reference: str
    difference: Difference | None
    gaps: dict[str, int]
    row: SettlementRow | None = None  # when it names no refund

    @property
    def broken(self) -> Difference | None:
        return self.difference if self.difference and self.difference.kind != TIMING else None


def findings(
    connection: Connection, mirror: Mirror, *, touched: datetime | None = None
) -> Iterator[list[Finding]]:
    """Examine every refund that may differ, and every one that did, in batches.

    Whatever is new lies in an open period, so only those are searched, and from `touched` on.
    """
    coverage = Coverage.of(connection)
    values: dict[str, object] = {"since": searched_since(connection, touched)}
    due = ["FALSE"]
    for n, span in enumerate(coverage.certain):
        values[f"start{n}"], values[f"end{n}"] = span
        due.append(f"(occurred_at >= %(start{n})s AND occurred_at < %(end{n})s)")
    uneven = _uneven(due=" OR ".join(due))
    statement = f"SELECT reference FROM ({uneven}) uneven UNION {_IN_QUESTION}"  # noqa: S608
    for references in sql.batches(
        statement, connection=connection.pk, merchant=connection.merchant_id, **values
    ):
        yield examine(connection, references, coverage, mirror)


def _uneven(*, due: str) -> str:
    """Write the query. PostgreSQL expects few groups and would hash, which is slower for many."""
    if sql.on_postgresql():
        return _UNEVEN.format(due=due, collate='COLLATE "C"', order="ORDER BY 1, 2")
    return _UNEVEN.format(due=due, collate="", order="")


def searched_since(connection: Connection, touched: datetime | None) -> datetime:
    """Return the earliest moment of posting at which something new can differ."""
    since = periods.locked_until(connection.merchant) or _ALWAYS
    return min(since, touched or since) - MARGIN


def timing_differences(connection: Connection, mirror: Mirror) -> Iterator[Finding]:
    """Yield the differences that time will mend, newest first, in locked periods too."""
    coverage = Coverage.of(connection)
    statement = f"""
        SELECT reference FROM ({_uneven(due="TRUE")}) uneven
        GROUP BY reference ORDER BY MAX(at) DESC, reference"""  # noqa: S608
    for references in sql.batches(
        statement, connection=connection.pk, merchant=connection.merchant_id, since=_ALWAYS
    ):
        for finding in examine(connection, references, coverage, mirror):
            if finding.difference and not finding.broken:
                yield finding


def examine(
    connection: Connection, references: Sequence[str], coverage: Coverage, mirror: Mirror
) -> list[Finding]:
    """Compare the books with the reports for each of these refunds."""
    rows = SettlementRow.active(connection).filter(kind__in=SettlementRow.REFUNDS)
    unnamed = {row.identity: row for row in rows.filter(identity__in=references, reference="")}
    offered = suggestions.candidates(connection, list(unnamed.values()))
    sides = _sides(connection, references, mirror)
    found = [
        unnamed_finding(row, offered=bool(offered[row.pk]))
        if (row := unnamed.get(reference))
        else Finding(
            reference, compare(sides[reference], coverage.is_certain), sides[reference].gaps
        )
        for reference in references
    ]
    return _excuse_suggested(connection, found)


def _sides(connection: Connection, references: Sequence[str], mirror: Mirror) -> dict[str, Sides]:
    sides: dict[str, Sides] = defaultdict(Sides)
    entries = Entry.all_merchants.filter(connection=connection, gateway_reference__in=references)
    booked = list(
        entries.values_list(
            "occurred_at", "pk", "gateway_reference", "kind", "amount_minor", "currency", "reverses"
        )
    )
    rebooked = {reverses for *_, kind, _, _, reverses in booked if kind == Entry.Kind.REBOOKING}
    for at, pk, reference, kind, minor, currency, _ in sorted(booked):
        if kind == Entry.Kind.REVERSAL:
            sides[reference].failed.append(Movement(Money(-minor, currency), at))
        elif kind in Entry.ISSUED and pk not in rebooked:
            sides[reference].issued.append(Movement(Money(minor, currency), at))
    rows = SettlementRow.active(connection).filter(reference__in=references)
    for at, reference, kind, minor, currency in sorted(
        rows.values_list("occurred_at", "reference", "kind", "amount_minor", "currency")
    ):
        if kind == SettlementRow.Kind.REFUND:
            sides[reference].paid.append(Movement(Money(-minor, currency), at))
        elif kind == SettlementRow.Kind.REFUND_FAILURE:
            sides[reference].returned.append(Movement(Money(minor, currency), at))
    one_sided = [r for r, both in sides.items() if not (both.issued and both.paid)]
    for reference, seen in mirror(one_sided).items():
        sides[reference].seen = seen
    return sides


def unnamed_finding(row: SettlementRow, *, offered: bool) -> Finding:
    amount = Money(abs(row.amount_minor), row.currency)
    lacking = "refund id" if row.kind in SettlementRow.REFUNDS else "id"
    what = f"The report has a {row.get_kind_display().lower()} of {amount} with no {lacking}"
    if offered:
        kind, detail = Break.Kind.NEEDS_MATCH, f"{what}. Confirm which of ours it is."
    else:
        kind, detail = Break.Kind.UNKNOWN_TO_US, f"{what}, and none of ours fits it."
    difference = Difference(kind, detail, amount, row.occurred_at)
    return Finding(row.identity, difference, {row.currency: row.amount_minor}, row)


def _excuse_suggested(connection: Connection, found: list[Finding]) -> list[Finding]:
    """Count a missing refund as timing while a row that could be it waits for a person."""
    missing = {
        finding.reference: finding.broken
        for finding in found
        if finding.broken and finding.broken.kind == Break.Kind.MISSING_FROM_REPORT
    }
    if not missing:
        return found
    amounts = {sign * each.amount.minor for each in missing.values() for sign in (1, -1)}
    decided = Break.all_merchants.filter(connection=connection, resolution__in=Break.DECIDED)
    rows = (
        SettlementRow.active(connection)
        .filter(reference="", kind__in=SettlementRow.REFUNDS, amount_minor__in=amounts)
        .exclude(pk__in=decided.exclude(row=None).values("row"))
    )
    waiting = defaultdict(list)
    for minor, currency, at in rows.values_list("amount_minor", "currency", "occurred_at"):
        waiting[Money(abs(minor), currency)].append(at)
    detail = "A row with no refund id could be this one, and waits to be confirmed."
    excused = {
        reference: replace(each, kind=TIMING, detail=detail)
        for reference, each in missing.items()
        if any(abs(at - each.at) <= suggestions.NEAR for at in waiting[each.amount])
    }
    return [replace(f, difference=excused.get(f.reference, f.difference)) for f in found]
