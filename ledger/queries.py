"""Read the books. Every span is half-open, and either end may be None."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TypeVar
from zoneinfo import ZoneInfo

from django.db.models import Exists, Model, OuterRef, Prefetch, Q, QuerySet, Sum

from core.models import Connection, Merchant
from core.modes import Mode
from ledger.chart import Chart
from ledger.models import Break, Entry, Period, Posting, SettlementRow
from ledger.periods import Month

M = TypeVar("M", bound=Model)


def posted(rows: QuerySet[M], start: datetime | None, end: datetime | None) -> QuerySet[M]:
    """Filter entries or settlement rows by the period that they count in."""
    bounds = {"posted_at__gte": start, "posted_at__lt": end}
    return rows.filter(**{name: at for name, at in bounds.items() if at})


def postings(
    merchant: Merchant, start: datetime | None, end: datetime | None, mode: Mode = Mode.ALL
) -> QuerySet[Posting]:
    """Return a span's postings, in an order that never changes."""
    bounds = {"entry__posted_at__gte": start, "entry__posted_at__lt": end}
    rows = Posting.all_merchants.filter(
        entry__merchant=merchant, **{name: at for name, at in bounds.items() if at}
    )
    return mode.select(rows, Q(entry__live=False)).order_by("entry__posted_at", "entry_id", "pk")


@dataclass(frozen=True)
class PeriodSlice:
    """Time that one set of account codes and one time zone apply to."""

    start: datetime | None
    end: datetime | None
    zone: ZoneInfo
    chart: Chart
    locked_at: datetime | None
    mode: str = ""  # that its lock froze


def period_slices(
    merchant: Merchant, start: datetime | None, end: datetime | None
) -> Iterator[PeriodSlice]:
    """Cut a span into its locked months, each as it was frozen, and the open time after them."""
    for period in Period.of(merchant).order_by("month"):
        if (start and period.ends_at <= start) or (end and period.starts_at >= end):
            continue
        stop = min(end or period.ends_at, period.ends_at)
        zone, chart = ZoneInfo(period.timezone), Chart.of(merchant, period)
        yield PeriodSlice(start, stop, zone, chart, period.locked_at, period.mode)
        start = stop
    if not (start and end and start >= end):
        yield PeriodSlice(start, end, merchant.zone, Chart.current(merchant), None)


@dataclass(frozen=True)
class Total:
    currency: str
    account: str
    code: str
    tax_rate: str
    tax_country: str
    amount_minor: int  # a debit is positive


def totals(
    merchant: Merchant, start: datetime, end: datetime, chart: Chart, mode: Mode
) -> list[Total]:
    """Sum the movement on each account code. In each currency the sums add up to zero."""
    sums: dict[tuple[str, str, str, str, str], int] = {}
    rows = postings(merchant, start, end, mode).order_by()
    for currency, account, rate, country, name, minor in rows.values_list(
        "currency", "account", "tax_rate", "tax_country", "entry__connection__name"
    ).annotate(Sum("amount_minor")):
        code = chart.code(account, connection=name, tax_rate=rate, tax_country=country)
        key = currency, account, code, rate, country
        sums[key] = sums.get(key, 0) + minor
    return [Total(*key, minor) for key, minor in sorted(sums.items()) if minor]


def rows_of(entry: Entry) -> QuerySet[SettlementRow]:
    """Return the rows that the reports show for an entry's refund or dispute."""
    disputed = entry.kind in (Entry.Kind.DISPUTE, Entry.Kind.DISPUTE_REVERSAL)
    return (
        SettlementRow.active(entry.connection)
        .filter(reference=entry.gateway_reference)
        .filter(kind__in=SettlementRow.DISPUTES if disputed else SettlementRow.REFUNDS)
        .exclude(reference="")
        .order_by("occurred_at", "pk")
    )


def reported() -> Exists:
    """Build the condition, for a query on entries, that a report shows the refund."""
    return Exists(
        SettlementRow.all_merchants.filter(
            connection=OuterRef("connection"),
            reference=OuterRef("gateway_reference"),
            kind=SettlementRow.Kind.REFUND,
            withdrawn_at=None,
        )
    )


def bypassed(merchant: Merchant) -> QuerySet[Entry]:
    """Return reported refunds that nobody approved, unless they failed or proved to be ours."""
    return Entry.of(merchant).filter(reported(), kind=Entry.Kind.OUTSIDE_REFUND, reversal=None)


def entries(
    merchant: Merchant, month: Month | None = None, *, kind: str = "", reference: str = ""
) -> QuerySet[Entry]:
    rows = Entry.of(merchant).select_related("connection")
    if month:
        rows = posted(rows, month.starts_at, month.ends_at)
    if kind:
        rows = rows.filter(kind=kind)
    if reference:
        connections = list(Connection.of(merchant))
        rows = rows.filter(connection__in=connections, gateway_reference=reference)
    return rows.prefetch_related(Prefetch("postings", Posting.all_merchants.order_by("pk")))


def postings_with_codes(
    merchant: Merchant, found: Sequence[Entry]
) -> dict[str, list[tuple[Posting, str]]]:
    """Return each entry's postings by its id, with the account codes of the entry's period."""
    charts = list(period_slices(merchant, None, None))
    lines = {}
    for entry in found:
        chart = next(s.chart for s in charts if s.end is None or entry.posted_at < s.end)
        code = partial(chart.code, connection=entry.connection.name)
        lines[entry.pk] = [
            (p, code(p.account, tax_rate=p.tax_rate, tax_country=p.tax_country))
            for p in entry.postings.all()
        ]
    return lines


def breaks(
    merchant: Merchant, *, still_open: bool, connection: str = "", kind: str = ""
) -> QuerySet[Break]:
    filters = {"connection__name": connection, "kind": kind}
    rows = Break.of(merchant).filter(resolved_at__isnull=still_open)
    rows = rows.filter(**{name: value for name, value in filters.items() if value})
    return rows.select_related("connection", "owner", "resolved_by", "row")
