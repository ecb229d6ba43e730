"""Move a report's rows from staging into the books. The caller holds the connection's lock."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from django.db import IntegrityError, transaction
from django.db import connection as database
from django.db.models import Max

from core.unit_of_work import UnitOfWork
from ledger import periods
from ledger.models import Report, SettlementRow
from ledger.reconciliation import settlement_entries, sql
from ledger.reconciliation.staging import Staged

LARGE = 10_000
"""After this many new rows, PostgreSQL's planner must hear of them before we query them."""

DRIFT = timedelta(days=45)
"""How much earlier than a report's first row we look for the rows that it repeats."""
_EVER = datetime(1900, 1, 1, tzinfo=UTC)


def add_new(uow: UnitOfWork, report: Report, staged: Staged, *, repeat: bool, as_paid: bool) -> int:
    """Add and book the rows that are new, and say how many. A `repeat` restates nothing.

    Unless its amounts are `as_paid` by the customer, the report gives only what was settled.
    """
    if not as_paid:
        _assume_conversions(report)
    since = (staged.first_at or uow.now) - DRIFT
    try:
        with transaction.atomic():
            return _import_since(uow, report, since, repeat=repeat, as_paid=as_paid)
    except IntegrityError:  # we hold a row under a far earlier date, as when day and month swap
        return _import_since(uow, report, None, repeat=repeat, as_paid=as_paid)


def _import_since(
    uow: UnitOfWork, report: Report, since: datetime | None, *, repeat: bool, as_paid: bool
) -> int:
    reports = Report.all_merchants.filter(connection=report.connection, withdrawn_at=None)
    known = _find_known(report, since)
    if reports.filter(has_row_ids=False).exists() and _recognise_without_ids(report):
        known = _find_known(report, since)
    if known:
        if not repeat:
            _restate(uow, report, as_paid=as_paid)
        _share_references(uow)
    last = SettlementRow.all_merchants.aggregate(last=Max("pk", default=0))["last"]
    added = _add(uow, report)
    if added >= LARGE:
        sql.analyse("ledger_settlementrow")
    if added:
        settlement_entries.book(
            uow, report, SettlementRow.all_merchants.filter(pk__gt=last, report=report)
        )
    return added


def withdraw(uow: UnitOfWork, report: Report) -> int:
    """Take a report's rows out of the books again, by reversing entries."""
    rows = SettlementRow.active(report.connection).filter(report=report)
    settlement_entries.book(uow, report, rows, undo=True)
    report.withdrawn_at = uow.now
    report.save(update_fields=["withdrawn_at"])
    return rows.update(withdrawn_at=uow.now)


def note_unmatched(references: Sequence[str]) -> None:
    if references:
        rows = ", ".join(["(%s)"] * len(references))
        with database.cursor() as cursor:
            cursor.execute(f"INSERT INTO unmatched VALUES {rows}", list(references))  # noqa: S608


def count_matched(staged: Staged) -> int:
    """Count the report's refund rows, less those whose refund was noted as unmatched."""
    sql.analyse("unmatched")
    (unmatched,) = sql.one("""
        SELECT COUNT(*) FROM staged WHERE kind = 'refund'
        AND COALESCE(NULLIF(reference, ''), identity) IN (SELECT reference FROM unmatched)""")
    return staged.refunds - int(unmatched)


def _assume_conversions(report: Report) -> None:
    """Take foreign refunds' amounts from our books, for a file with only settled amounts."""
    sql.run(
        """
        UPDATE staged AS s SET currency = e.currency,
            amount_minor = CASE WHEN s.amount_minor < 0 THEN -e.amount_minor ELSE e.amount_minor END
        FROM ledger_entry e
        WHERE e.connection_id = %(connection)s AND e.gateway_reference = s.reference
            AND e.kind IN ('refund', 'manual', 'outside_refund', 'dispute')
            AND s.kind IN ('refund', 'refund_failure', 'dispute', 'dispute_reversal')
            AND e.currency <> %(home)s AND e.currency <> s.currency AND s.reference <> ''""",
        connection=report.connection_id,
        home=report.merchant.currency,
    )


def _find_known(report: Report, since: datetime | None) -> int:
    """Fill the table `known` with the staged rows that we already hold."""
    sql.run("DELETE FROM known")
    count = sql.run(
        """
        INSERT INTO known SELECT identity, id FROM ledger_settlementrow
        WHERE connection_id = %(connection)s AND posted_at >= %(since)s AND withdrawn_at IS NULL
            AND identity IN (SELECT identity FROM staged)""",
        connection=report.connection_id,
        since=since or _EVER,
    )
    sql.analyse("known")
    return count


def _recognise_without_ids(report: Report) -> int:
    """Pair staged rows with held ones by refund, amount and days, where either has no id."""
    if not (report.first_at and report.last_at):
        return 0
    merchant = report.merchant
    nth = "ROW_NUMBER() OVER (PARTITION BY kind, reference, settled_minor ORDER BY occurred_at)"
    return sql.run(
        f"""
        UPDATE staged SET identity = pairs.held FROM (
            SELECT MAX(fresh) AS fresh, MAX(held) AS held FROM (
                SELECT identity AS fresh, NULL AS held, kind, reference, settled_minor, {nth} AS nth
                FROM staged WHERE reference <> '' AND {sql.not_in("known", "staged")}
                UNION ALL
                SELECT NULL, identity, kind, reference, settled_minor, {nth}
                FROM ledger_settlementrow r
                WHERE connection_id = %(connection)s AND withdrawn_at IS NULL AND reference <> ''
                    AND posted_at >= %(start)s AND occurred_at >= %(start)s
                    AND occurred_at < %(end)s AND {sql.not_in("known", "r")}
            ) sides GROUP BY kind, reference, settled_minor, nth HAVING COUNT(*) = 2
        ) pairs
        WHERE staged.identity = pairs.fresh
            AND '~' IN (SUBSTR(pairs.fresh, 1, 1), SUBSTR(pairs.held, 1, 1))""",  # noqa: S608
        connection=report.connection_id,
        start=periods.midnight(merchant.day_of(report.first_at), merchant.zone),
        end=periods.midnight(merchant.day_of(report.last_at) + timedelta(days=1), merchant.zone),
    )


def _restate(uow: UnitOfWork, report: Report, *, as_paid: bool) -> None:
    """Withdraw the held rows that this report states otherwise, unless it only says less."""
    restated = sql.run(
        """
        UPDATE ledger_settlementrow SET withdrawn_at = %(now)s WHERE id IN (
            SELECT r.id FROM staged s JOIN known USING (identity)
                JOIN ledger_settlementrow r ON r.id = known.id
            WHERE (r.kind, r.settled_minor, r.settled_currency)
                    <> (s.kind, s.settled_minor, s.settled_currency)
                OR s.fee_minor NOT IN (0, r.fee_minor)
                OR r.occurred_at < %(too_early)s
                OR (s.kind <> 'payment' AND r.reference <> ''
                    AND s.reference NOT IN ('', r.reference))
                OR (%(as_paid)s AND (r.amount_minor, r.currency) <> (s.amount_minor, s.currency))
        )""",
        now=uow.now,
        as_paid=as_paid,
        too_early=(report.first_at or uow.now) - DRIFT,
    )
    if restated:
        rows = SettlementRow.all_merchants.filter(
            connection=report.connection, withdrawn_at=uow.now
        )
        settlement_entries.book(uow, report, rows, undo=True)
        sql.run("""
            DELETE FROM known WHERE EXISTS (
                SELECT 1 FROM ledger_settlementrow r
                WHERE r.id = known.id AND r.withdrawn_at IS NOT NULL
            )""")


def _share_references(uow: UnitOfWork) -> None:
    """Copy a refund's id between a staged row and its held one, where only one of them has it."""
    sql.run(
        """
        UPDATE ledger_settlementrow AS r SET reference = s.reference, paired_at = %(now)s
        FROM staged s JOIN known USING (identity)
        WHERE r.id = known.id AND r.reference = '' AND s.reference <> ''
        """,
        now=uow.now,
    )
    sql.run("""
        UPDATE staged AS s SET reference = r.reference
        FROM known JOIN ledger_settlementrow r ON r.id = known.id
        WHERE s.identity = known.identity AND s.reference = '' AND r.reference <> ''
        """)


def _add(uow: UnitOfWork, report: Report) -> int:
    floor = periods.locked_until_for_posting(uow.merchant)
    posted_at = "CASE WHEN occurred_at < %(floor)s THEN %(floor)s ELSE occurred_at END"
    in_index_order = 'ORDER BY staged.reference COLLATE "C"' if sql.on_postgresql() else ""
    return sql.run(
        f"""
        INSERT INTO ledger_settlementrow (
            merchant_id, connection_id, report_id, number, identity, kind, reference, payment,
            occurred_at, posted_at, amount_minor, currency, settled_minor, settled_currency,
            fee_minor
        )
        SELECT %(merchant)s, %(connection)s, %(report)s, number, identity, kind,
            CASE WHEN kind = 'payment' AND payment <> '' THEN payment ELSE reference END, payment,
            occurred_at, {posted_at if floor else "occurred_at"}, amount_minor, currency,
            settled_minor, settled_currency, fee_minor
        FROM staged WHERE {sql.not_in("known", "staged")} {in_index_order}""",  # noqa: S608
        merchant=report.merchant_id,
        connection=report.connection_id,
        report=report.pk,
        floor=floor,
    )
