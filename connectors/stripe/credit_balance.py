"""Read the part of an invoice that the customer's credit balance paid, as a payment of its own.

Stripe has no object for it, so its reference is the invoice's id with a prefix. It is repaid as
store credit is, by a credit to that balance.
"""

from datetime import UTC, datetime

from connectors.connector import NotFound
from connectors.gateway import PaymentFacts, PaymentStatus
from connectors.stripe.billing_objects import Invoice
from connectors.stripe.client import Reader
from connectors.stripe.currencies import from_stripe

_PREFIX = "balance_"


def reference_for(invoice: Invoice) -> str:
    return f"{_PREFIX}{invoice.id}"


def is_credit_balance(reference: str) -> bool:
    return reference.startswith(f"{_PREFIX}in_")


def applied_minor(invoice: Invoice) -> int:
    """Return the credit that a paid invoice used up. Credit is a balance below zero."""
    used = min(invoice.ending_balance or 0, 0) - invoice.starting_balance
    used = min(used, invoice.total - invoice.amount_paid) if invoice.status == "paid" else 0
    return from_stripe(max(used, 0), invoice.currency.upper())


def read_invoice(reader: Reader, reference: str) -> Invoice:
    return reader.one(Invoice, "invoices", reference.removeprefix(_PREFIX))


def read_payment(reader: Reader, reference: str) -> PaymentFacts:
    invoice = read_invoice(reader, reference)
    if not (minor := applied_minor(invoice)):
        raise NotFound("None of this invoice was paid from the customer's balance.")
    return PaymentFacts(
        reference=reference_for(invoice),
        parent="",
        status=PaymentStatus.CAPTURED,
        currency=invoice.currency.upper(),
        authorised_minor=minor,
        captured_minor=minor,
        customer=invoice.customer or "",
        email=invoice.customer_email or "",
        description=f"Paid from the credit balance, for {invoice.number or invoice.id}",
        created_at=datetime.fromtimestamp(invoice.created, UTC),
    )
