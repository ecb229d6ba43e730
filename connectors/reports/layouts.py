"""Tell from its header which report a file is, and read it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import tzinfo
from functools import partial
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from connectors.reports import paypal, stripe
from connectors.reports.mapped import MappedReader, column_names
from connectors.reports.mapping import STARTERS, ColumnMapping
from connectors.reports.rows import Report, ReportRow
from connectors.reports.sheet import Sheet
from core.errors import Invalid
from core.tables.files import open_table
from core.tables.notation import Notation
from core.tables.table import Table
from core.tables.text import DEFAULT_ENCODING

_ENOUGH = 0.6
"""With this share of a layout's columns a file is taken for it, and a missing one is named."""
_HOW_TO_MAP = "For another gateway's report, say which column is which with --mapping."
_ITEMISED = "Download an itemised balance or payout reconciliation report."


class _Layout(NamedTuple):
    provider: str
    name: str
    columns: Sequence[str]
    read: Callable[[Sheet], Iterator[ReportRow]] | ColumnMapping


_LAYOUTS = (
    _Layout("stripe", "Stripe's itemised report", stripe.ITEMISED, stripe.read_itemised),
    _Layout("stripe", "Stripe's balance history", stripe.HISTORY, stripe.read_history),
    _Layout("paypal", "PayPal's settlement report", paypal.REPORT, paypal.read_report),
    _Layout("paypal", "PayPal's activity download", paypal.ACTIVITY, paypal.read_activity),
    *(
        _Layout(provider, name, column_names(STARTERS[provider]), STARTERS[provider])
        for provider, name in (
            ("adyen", "Adyen's settlement details report"),
            ("square", "Square's transactions export"),
        )
    ),
)
_LOOKALIKES = {
    ("Amount Refunded", "Amount"): f"Stripe's list of payments, with no refund ids. {_ITEMISED}",
    ("reporting_category", "count"): f"Stripe's summary, with only totals. {_ITEMISED}",
    ("Lineitem name",): "a shop's orders, which import_orders reads.",
    ("quantity", "unit_price"): "a table of order lines, which import_orders reads.",
}
_KNOWN = [
    *(name for layout in _LAYOUTS for name in layout.columns),
    *(name for names in _LOOKALIKES for name in names),
]


@contextmanager
def read_report(
    path: Path,
    *,
    zone: tzinfo,
    currency: str,
    mapping: ColumnMapping | None = None,
    date_order: str | None = None,
    decimal_mark: str | None = None,
    encoding: str = DEFAULT_ENCODING,
) -> Iterator[Report]:
    """Open a settlement report. `zone` and `currency` apply where the file states none.

    `Invalid` can come from any row, so store nothing for good until the last is read.
    """
    expected = column_names(mapping) if mapping else _KNOWN
    reopen = partial(open_table, path, expected=expected, encoding=encoding)
    with ExitStack() as stack:
        try:
            table = stack.enter_context(reopen())
        except Invalid as problem:
            if problem.code != "no_header" or mapping:
                raise
            message = f"This is no settlement report that we know. {problem.message} {_HOW_TO_MAP}"
            raise Invalid(message, code="unknown_layout") from None
        layout = _Layout("", "a mapped report", (), mapping) if mapping else _recognise(table)
        if mapping:
            zone = ZoneInfo(mapping.timezone) if mapping.timezone else zone
            date_order = date_order or mapping.date_order
            decimal_mark = decimal_mark or mapping.decimal_mark
        report = Report(provider=layout.provider, layout=layout.name)
        notation = Notation(zone, date_order=date_order, decimal_mark=decimal_mark)
        sheet = Sheet(table, report, notation, reopen)
        if isinstance(layout.read, ColumnMapping):
            report.rows = MappedReader(sheet, layout.read, currency=currency).rows()
        else:
            report.rows = layout.read(sheet)
        yield report


def header_names(path: Path, *, encoding: str = DEFAULT_ENCODING) -> list[str]:
    """Return the columns to choose a mapping from."""
    with open_table(path, expected=(), encoding=encoding) as table:
        return [name for name in table.names if name]


def _recognise(table: Table) -> _Layout:
    def share(layout: _Layout) -> float:
        return sum(map(table.has, layout.columns)) / len(layout.columns)

    best = max(_LAYOUTS, key=share)
    for names, what in _LOOKALIKES.items():
        if all(map(table.has, names)) and share(best) < 1:
            raise Invalid(f"This is not a settlement report. It is {what}", code="not_a_report")
    if table.has("reporting_category") or table.has("balance_transaction_id"):
        return _LAYOUTS[0]
    if share(best) < _ENOUGH:
        raise Invalid(
            f"This is no settlement report that we know. {_HOW_TO_MAP}", code="unknown_layout"
        )
    return best
