"""Which invoice a payment paid, and what a refund of it does to the subscription."""

from collections.abc import Iterable

from policies.results import Cancellation
from refunddesk.billing.models import InvoicePayment
from refunds.context import RefundContext
from refunds.models import Payment


def invoices_of(payments: Iterable[Payment]) -> dict[int, InvoicePayment]:
    """By payment id."""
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


def ending(
    context: RefundContext, cancellation: Cancellation | None
) -> dict[str, str | None] | None:
    """What a proposal says of it. With no `subscription`, a person has to cancel it."""
    if cancellation is None:
        return None
    billed = {row.subscription for row in invoices_of(context.paying).values()} - {""}
    return {
        "subscription": billed.pop() if len(billed) == 1 and cancellation.whole else None,
        "at": cancellation.at.isoformat() if cancellation.at else None,
    }
