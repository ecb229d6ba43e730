"""Book settlements in the journal, as one entry for each report, day and currency.

Every refund that a report shows is settled, matched or not, because the money did move. So the
unsettled account always holds exactly the timing differences and the breaks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime

from django.db.models import F, Max, Min, QuerySet, Sum
from django.db.models.functions import TruncDate

from core.models import Connection
from core.money import Money, share
from core.unit_of_work import UnitOfWork
from ledger import journal
from ledger.models import Account, Entry, Report, SettlementRow
from ledger.reconciliation import sql
from ledger.reconciliation.compare import Mirror

Kind = SettlementRow.Kind


@dataclass
class _Day:
    """One entry in the making."""

    first_row: int
    at: datetime
    debits: Counter[str] = field(default_factory=Counter)


def book(
    uow: UnitOfWork, report: Report, rows: QuerySet[SettlementRow], *, undo: bool = False
) -> None:
    """Post the rows' sums by day and currency, or with `undo` their opposites."""
    connection, sign = report.connection, -1 if undo else 1
    groups = (
        rows.filter(kind__in=SettlementRow.BOOKED)
        .annotate(day=TruncDate("occurred_at", tzinfo=uow.merchant.zone))
        .values_list("day", "kind", "currency", "settled_currency")
        .annotate(
            Min("pk"),
            Max("occurred_at"),
            *(Sum(name) for name in ("amount_minor", "settled_minor", "fee_minor")),
            Sum("exchange_minor"),
        )
        .order_by()
    )
    days: dict[tuple[date, str], _Day] = {}
    for day, kind, currency, settled_currency, first, at, *sums in sql.few_groups(groups):
        for where, account, minor in _debits(connection, kind, currency, settled_currency, *sums):
            entry = days.setdefault((day, where), _Day(first, at))
            entry.first_row, entry.at = min(entry.first_row, first), max(entry.at, at)
            entry.debits[account] += sign * minor
    for (_, currency), entry in sorted(days.items()):
        if any(entry.debits.values()):
            journal.post(
                uow,
                key=f"{'unsettled' if undo else 'settled'}:{entry.first_row}:{currency}",
                kind=Entry.Kind.SETTLEMENT,
                subject=f"report:{report.pk}",
                connection=connection,
                gateway_reference="",
                paid=Money(-entry.debits[Account.GATEWAY_BALANCE], currency),
                lines=[journal.Line(*debit) for debit in entry.debits.most_common()],
                occurred_at=entry.at,
            )


def _debits(
    connection: Connection,
    kind: str,
    currency: str,
    settled_currency: str,
    amount_minor: int,
    settled_minor: int,
    fee_minor: int,
    exchange_minor: int | None,
) -> Iterator[tuple[str, Account, int]]:
    yield settled_currency, Account.GATEWAY_BALANCE, settled_minor - fee_minor
    yield settled_currency, Account.GATEWAY_FEES, fee_minor
    if kind == Kind.FEE:
        yield settled_currency, Account.GATEWAY_FEES, -settled_minor
        return
    disputed = kind in SettlementRow.DISPUTES
    owed = Account.DISPUTES_UNSETTLED if disputed else journal.unsettled_account(connection)
    yield currency, owed, -amount_minor
    if currency == settled_currency:
        yield currency, Account.EXCHANGE_DIFFERENCES, amount_minor - settled_minor
        return
    yield currency, Account.CONVERSIONS, amount_minor
    yield settled_currency, Account.CONVERSIONS, -settled_minor - (exchange_minor or 0)
    yield settled_currency, Account.EXCHANGE_DIFFERENCES, exchange_minor or 0


def value_conversions(uow: UnitOfWork, connection: Connection, mirror: Mirror) -> None:
    """Book what a converted refund cost beyond its payment's own rate, once a report has both."""
    # Written as a range, the connection stays in the order, which only `row_to_value` then gives.
    # Otherwise PostgreSQL takes nearly every row to be converted, and walks them all by id.
    waiting = (
        SettlementRow.all_merchants.filter(connection__gte=connection, connection__lte=connection)
        .filter(withdrawn_at=None, exchange_minor=None)
        .filter(kind__in=[*SettlementRow.REFUNDS, *SettlementRow.DISPUTES])
        .exclude(currency=F("settled_currency"))
        .order_by("connection_id", "pk")
    )
    days: dict[tuple[date, str], _Day] = {}
    last = 0
    while rows := list(waiting.filter(pk__gt=last)[: sql.BATCH]):
        last, valued = rows[-1].pk, list(_valued(connection, rows, mirror))
        SettlementRow.all_merchants.bulk_update(valued, ["exchange_minor"])
        for row in valued:
            key = uow.merchant.day_of(row.occurred_at), row.settled_currency
            entry = days.setdefault(key, _Day(row.pk, row.occurred_at))
            entry.debits[Account.EXCHANGE_DIFFERENCES] += row.exchange_minor or 0
    for (_, currency), entry in sorted(days.items()):
        if loss_minor := entry.debits.total():
            journal.post(
                uow,
                key=f"exchange:{entry.first_row}",
                kind=Entry.Kind.EXCHANGE,
                subject=connection.name,
                connection=connection,
                gateway_reference="",
                paid=Money(loss_minor, currency),
                lines=[
                    journal.Line(Account.EXCHANGE_DIFFERENCES, loss_minor),
                    journal.Line(Account.CONVERSIONS, -loss_minor),
                ],
                occurred_at=entry.at,
            )


def _valued(
    connection: Connection, rows: list[SettlementRow], mirror: Mirror
) -> Iterator[SettlementRow]:
    seen = mirror([row.reference for row in rows])
    payments = {
        row.pk: seen[row.reference].payment if row.reference in seen else row.payment
        for row in rows
    }
    sales = defaultdict(list)
    for sale in SettlementRow.active(connection).filter(
        kind=Kind.PAYMENT, reference__in={*payments.values()} - {""}
    ):
        sales[sale.reference, sale.settled_currency].append(sale)
    for row in rows:
        sold = sales[payments[row.pk], row.settled_currency]
        paid_minor = sum(sale.amount_minor for sale in sold if sale.currency == row.currency)
        if sold and not paid_minor and row.reference in seen:  # that file had only what settled
            paid_minor = seen[row.reference].captured_minor
        settled_minor = sum(sale.settled_minor for sale in sold)
        if paid_minor > 0 and settled_minor > 0:
            basis_minor = share(settled_minor, abs(row.amount_minor), of=paid_minor)
            loss_minor = abs(row.settled_minor) - basis_minor
            row.exchange_minor = loss_minor if row.amount_minor < 0 else -loss_minor
            yield row
