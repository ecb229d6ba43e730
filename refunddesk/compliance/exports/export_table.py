"""The five exports. Each is streamed from one snapshot of the database."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from core.errors import Invalid
from core.models import Actor, Merchant
from core.modes import Mode
from core.snapshots import snapshot
from core.tables.cells import Cell, Sheet
from core.tables.writers import FORMATS
from ledger import periods, queries
from ledger.models import Entry
from refunddesk.compliance.downloads import Download
from refunddesk.compliance.exports import book_rows, reconciliation_rows, refund_rows
from refunddesk.compliance.exports.scope import ExportScope
from refunddesk.finance.permissions import require_report_reader
from refunds.modes import default_mode


@dataclass(frozen=True)
class Kind:
    title: str
    holds: str
    columns: Sequence[str]
    rows: Callable[[ExportScope], Iterator[Sequence[Cell]]]


KINDS = {
    "refunds": Kind(
        "Refunds",
        "Each refund and each failure, with its order, payment and approver.",
        refund_rows.COLUMNS,
        refund_rows.rows,
    ),
    "journal": Kind(
        "Journal",
        "Each debit and credit, with your account codes.",
        book_rows.JOURNAL,
        book_rows.journal,
    ),
    "reconciliation": Kind(
        "Reconciliation",
        "What the gateways reported, how it matched, and what they have yet to report.",
        reconciliation_rows.COLUMNS,
        reconciliation_rows.rows,
    ),
    "breaks": Kind(
        "Breaks",
        "Each break, with its age, owner and resolution.",
        book_rows.BREAKS,
        book_rows.breaks,
    ),
    "audit": Kind(
        "Audit trail",
        "Each event on a case, payment, role, policy or setting, with its hash.",
        book_rows.AUDIT,
        book_rows.audit,
    ),
}


def export(
    kind: str,
    *,
    first: date | None,
    last: date | None,
    format: str,
    mode: Mode | None = None,
    by: Actor,
) -> Download:
    """From the start of the `first` day up to, but not including, the midnight after the `last`."""
    require_report_reader(by)
    if kind not in KINDS:
        raise Invalid(f"Choose one of {', '.join(KINDS)}.", field="kind")
    if format not in FORMATS:
        raise Invalid(f"Choose one of {', '.join(FORMATS)}.", field="format")
    for field, day in (("from", first), ("to", last)):
        if day and not 1970 <= day.year < 2200:
            raise Invalid("The year must be from 1970 to 2199.", field=field)
    if first and last and last < first:
        raise Invalid(f"The last day, {last}, is before the first, {first}.", field="to")
    days = (f"-from-{first}" if first else "") + (f"-to-{last}" if last else "")
    return Download(
        f"{by.merchant.slug}-{kind}{days}{'-test' if mode == Mode.TEST else ''}.{format}",
        FORMATS[format].media_type,
        _pieces(by.merchant, kind, first, last, format, mode),
    )


def _pieces(
    merchant: Merchant,
    kind: str,
    first: date | None,
    last: date | None,
    format: str,
    asked: Mode | None,
) -> Iterator[bytes]:
    with snapshot():
        start = _start_of(merchant, first) if first else None
        end = _end_of(merchant, last) if last else None
        spans = _scopes(merchant, list(queries.period_slices(merchant, start, end)), asked)
        columns = [*KINDS[kind].columns, *(["mode"] if any(s.marked for s in spans) else [])]
        rows = (row for span in spans for row in KINDS[kind].rows(span))
        try:
            yield from FORMATS[format].write(Sheet(kind, columns, rows))
        finally:
            rows.close()  # a download that is abandoned must free its cursor inside the snapshot


def _scopes(
    merchant: Merchant, stretches: list[queries.PeriodSlice], asked: Mode | None
) -> list[ExportScope]:
    """Give each stretch its mode. Every row is marked if any of them can be test money.

    Months that were locked with no mode hold all money. By themselves they stay unmarked, so
    that their files stay the same.
    """
    closed, usual = all(stretch.locked_at for stretch in stretches), default_mode(merchant)
    modes = [asked or (Mode(s.mode or Mode.ALL) if s.locked_at else usual) for s in stretches]
    modeless = [s for s in stretches if s.locked_at and not (s.mode or asked)]
    tests = Entry.of(merchant).filter(live=False)
    marked = len(modeless) < len(stretches) and any(
        queries.posted(tests, s.start, s.end).exists() if s in modeless else mode != Mode.LIVE
        for s, mode in zip(stretches, modes, strict=True)
    )
    return [
        ExportScope(merchant, stretch, closed, mode, marked)
        for stretch, mode in zip(stretches, modes, strict=True)
    ]


def _start_of(merchant: Merchant, day: date) -> datetime:
    """A month keeps its own bounds and zone, even if the merchant's zone has changed since."""
    month = periods.month_of(merchant, day)
    return month.starts_at if day.day == 1 else periods.midnight(day, month.zone)


def _end_of(merchant: Merchant, day: date) -> datetime:
    month = periods.month_of(merchant, day)
    following = periods.midnight(day + timedelta(days=1), month.zone)
    return month.ends_at if day == month.last_day else following
