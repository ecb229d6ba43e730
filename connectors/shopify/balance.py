"""List Shopify Payments' balance transactions as the rows of a settlement report."""

from contextlib import suppress
from datetime import datetime

from pydantic import AwareDatetime

from connectors.connector import Unsupported
from connectors.gateway import Page
from connectors.http.objects import utc_text
from connectors.reports.rows import Kind, ReportRow
from connectors.shopify import documents
from connectors.shopify.client import Client
from connectors.shopify.objects import Amount, Bag, Nodes, Ref, gid

_KINDS = {
    "CHARGE": Kind.PAYMENT,
    "REFUND": Kind.REFUND,
    "REFUND_FAILURE": Kind.REFUND_FAILURE,
    "DISPUTE_WITHDRAWAL": Kind.DISPUTE,
    "DISPUTE_REVERSAL": Kind.DISPUTE_REVERSAL,
    **dict.fromkeys(("CHARGEBACK_FEE", "CHARGEBACK_FEE_REFUND", "STRIPE_FEE"), Kind.FEE),
    **dict.fromkeys(("TRANSFER", "TRANSFER_CANCEL", "TRANSFER_FAILURE"), Kind.PAYOUT),
}
_SOURCES = {
    **dict.fromkeys((Kind.PAYMENT, Kind.REFUND, Kind.REFUND_FAILURE), "OrderTransaction"),
    **dict.fromkeys((Kind.DISPUTE, Kind.DISPUTE_REVERSAL), "ShopifyPaymentsDispute"),
}


class _Movement(Ref):
    type: str
    transaction_date: AwareDatetime
    source_id: str | None
    source_order_transaction_id: str | None
    amount: Amount
    fee: Amount

    @property
    def kind(self) -> Kind:
        return _KINDS.get(self.type, Kind.OTHER)

    @property
    def reference(self) -> str:
        of_order = _SOURCES.get(self.kind) == "OrderTransaction"
        return (self.source_order_transaction_id if of_order else self.source_id) or ""

    @property
    def source(self) -> str:
        kind = _SOURCES.get(self.kind)
        return gid(kind, self.reference) if kind and self.reference else ""


class _Source(Ref):
    amount_set: Bag | None = None
    disputed: Amount | None = None


def list_balance(
    client: Client, *, since: datetime, until: datetime, cursor: str | None
) -> Page[ReportRow]:
    query = f"processed_at:>='{utc_text(since)}' processed_at:<'{utc_text(until)}'"
    answer = client.ask(documents.BALANCE, query=query, after=cursor)
    page = answer.at("shopifyPaymentsAccount.balanceTransactions", Nodes[_Movement])
    if page is None:
        raise Unsupported(
            "This shop has no Shopify Payments account. Import its gateway's reports."
        )
    movements = [each for each in page.nodes if since <= each.transaction_date < until]
    seen: dict[str, Amount | None] = {}
    if ids := sorted({each.source for each in movements} - {""}):
        sources = client.ask(documents.SOURCES, ids=ids).need("nodes", list[_Source | None])
        for name, source in zip(ids, sources, strict=False):
            if source:
                paid = source.amount_set
                seen[name] = paid.presentment_money if paid else source.disputed
    return Page(tuple(_row(each, seen.get(each.source)) for each in movements), page.cursor)


def _row(movement: _Movement, seen: Amount | None) -> ReportRow:
    """Convert a movement. It is in the payout currency, so its source gives the customer's."""
    settled = movement.amount
    minor, currency = settled.minor, settled.currency_code
    if seen and seen.currency_code != currency:
        with suppress(Unsupported):  # the balance moved all the same
            minor, currency = abs(seen.minor) * (-1 if minor < 0 else 1), seen.currency_code
    return ReportRow(
        kind=movement.kind,
        entry=movement.id,
        reference=movement.reference,
        payment=movement.reference if movement.kind is Kind.PAYMENT else "",
        at=movement.transaction_date,
        amount_minor=minor,
        currency=currency,
        settled_minor=settled.minor,
        settled_currency=settled.currency_code,
        fee_minor=movement.fee.minor,
        number=0,
    )
