"""Look up the invoices and subscriptions that payments paid."""

from collections.abc import Collection, Iterable

from core.batched_reads import Rows
from refunddesk.billing.models import InvoicePayment
from refunds.models import Payment


def select_invoices(payments: Collection[Payment]) -> Rows[InvoicePayment]:
    """Select the invoices that name any of these payments' ids, on whichever account."""
    merchants = {payment.merchant_id for payment in payments}
    names = {name for payment in payments for name in (payment.reference, payment.parent) if name}
    where = "merchant_id IN %s AND payment IN %s"
    return Rows(InvoicePayment, where, merchants, names, related=("connection",))


def invoices_of(
    payments: Iterable[Payment], among: Rows[InvoicePayment] | None = None
) -> dict[int, InvoicePayment]:
    """Return each payment's invoice, by the payment's id. `among` is from `select_invoices`."""
    named = {(p.account, name): p for p in payments for name in (p.reference, p.parent) if name}
    return {
        named[key].pk: row
        for row in (select_invoices(named.values()) if among is None else among)
        if (key := (row.connection.account, row.payment)) in named
    }


def subscriptions_paid_by(payments: list[Payment]) -> set[str]:
    return {row.subscription for row in invoices_of(payments).values()} - {""}


def any_invoice(merchant_id: int) -> Rows[InvoicePayment]:
    where = "merchant_id = %s ORDER BY payment LIMIT 1"  # the order has its index used
    return Rows(InvoicePayment, where, merchant_id, only=("id",))
