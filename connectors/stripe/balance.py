"""Read the available balance, and list its transactions as the rows of a settlement report."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from connectors.connector import Unsupported
from connectors.gateway import Page
from connectors.http.objects import convert_supported
from connectors.reports import stripe_kinds
from connectors.reports.rows import Kind, ReportRow
from connectors.stripe.client import Reader
from connectors.stripe.currencies import signed
from connectors.stripe.failures import NOT_SHOWN
from connectors.stripe.objects import Balance, Listing, Movement, Source

_COLLECTIONS = {
    Kind.PAYMENT: "charges",
    Kind.REFUND: "refunds",
    Kind.REFUND_FAILURE: "refunds",
    Kind.DISPUTE: "disputes",
    Kind.DISPUTE_REVERSAL: "disputes",
}


def available(reader: Reader, currency: str) -> int | None:
    """Read a currency's balance. It is None for one that is converted, at a rate unknown to us."""
    with suppress(*NOT_SHOWN):
        for funds in reader.only(Balance, "balance").available:
            if funds.currency.upper() == currency:
                return signed(funds.amount, currency)
    return None


def list_balance(
    reader: Reader, *, since: datetime, until: datetime, cursor: str | None
) -> Page[ReportRow]:
    shape, path = Listing[Movement], "balance_transactions"
    page = reader.page(shape, path, since=since, until=until, cursor=cursor, expand="source")
    return Page(convert_supported(partial(_row, reader), page.data), page.cursor)


def _row(reader: Reader, movement: Movement) -> ReportRow:
    kind, reference = _kind(movement), movement.source or ""
    source = movement.expanded_source
    if source is None and movement.exchange_rate and reference and kind in _COLLECTIONS:
        source = reader.one(Source, _COLLECTIONS[kind], reference)
    settled_currency = movement.currency.upper()
    settled = signed(movement.amount, settled_currency)
    amount, currency = settled, settled_currency
    if source and source.currency and source.currency != movement.currency:
        seen = source.amount_captured or source.amount or 0
        with suppress(Unsupported):  # the balance moved all the same
            amount = signed(-seen if settled < 0 else seen, source.currency.upper())
            currency = source.currency.upper()
    return ReportRow(
        kind=kind,
        entry=movement.id,
        reference=reference,
        payment=reference if kind is Kind.PAYMENT else (source and source.charge) or "",
        at=datetime.fromtimestamp(movement.created, UTC),
        amount_minor=amount,
        currency=currency,
        settled_minor=settled,
        settled_currency=settled_currency,
        fee_minor=signed(movement.fee, settled_currency),
        number=0,
    )


def _kind(movement: Movement) -> Kind:
    if movement.reporting_category:
        return stripe_kinds.BY_CATEGORY.get(movement.reporting_category, Kind.OTHER)
    return stripe_kinds.by_type(movement.type or "", movement.source or "", movement.amount)
