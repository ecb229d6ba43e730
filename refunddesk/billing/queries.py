"""Look up the invoices and subscriptions that payments paid."""

from collections.abc import Iterable

from refunddesk.billing.models import InvoicePayment
from refunds.models import Payment


def invoices_of(payments: Iterable[Payment]) -> dict[int, InvoicePayment]:
    """Return each payment's invoice, by the payment's id."""
    named = {(p.account, name): p for p in payments for name in (p.reference, p.parent) if name}
    rows = InvoicePayment.all_merchants.filter(
        merchant__in={payment.merchant_id for payment in named.values()},
        payment__in=[name for _, name in named],
    )
    return {
        named[key].pk: row
        for row in rows.select_related("connection")
        if (key := (row.connection.account, row.payment)) in named
    }


def subscriptions_paid_by(payments: list[Payment]) -> set[str]:
    return {row.subscription for row in invoices_of(payments).values()} - {""}
