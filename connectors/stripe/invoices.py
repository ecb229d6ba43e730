"""Find paid invoices. A key or a server that shows none is no fault: many bill elsewhere."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from connectors.billing import InvoiceFacts
from connectors.connector import Unsupported
from connectors.gateway import Page
from connectors.shop import MAX_ORDERS
from connectors.stripe import credit_balance
from connectors.stripe.billing_objects import Invoice, InvoicePayment, Line, Tax, TaxRate
from connectors.stripe.client import Reader
from connectors.stripe.currencies import from_stripe
from connectors.stripe.failures import NOT_SHOWN
from connectors.stripe.invoice_orders import order_of
from connectors.stripe.objects import Listing, Resource, is_id

MAX_CUSTOMERS = 3
"""With one email, in one lookup."""

_OUTSIDE = ""


def is_invoice_id(reference: str) -> bool:
    return reference.startswith("in_") and is_id(reference)


def lines_of(reader: Reader, invoice: Invoice) -> list[Line]:
    if invoice.lines.has_more:
        return list(reader.all(Listing[Line], f"invoices/{invoice.id}/lines"))
    return invoice.lines.data


class Invoices:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._labels: dict[str, dict[str, str]] = {}  # a tax rate's percentage never changes

    def page(self, *, since: datetime, cursor: str | None) -> Page[InvoiceFacts]:
        try:
            page = self._listed("invoices", cursor=cursor, status="paid", since=since)
            items = tuple(filter(None, map(self._facts, page.data)))
        except NOT_SHOWN:
            return Page((), None)
        return Page(items, page.cursor)

    def find(self, *, reference: str, email: str, payment: str) -> list[InvoiceFacts]:
        try:
            found = islice(self._matching(reference, email, payment), MAX_ORDERS)
            return list(filter(None, map(self._facts, found)))
        except NOT_SHOWN:
            return []

    def _matching(self, reference: str, email: str, payment: str) -> Iterator[Invoice]:
        reader = self._reader
        if is_invoice_id(reference):
            yield reader.one(Invoice, "invoices", reference)
        elif re.fullmatch(r"[A-Za-z0-9 #./_-]{1,50}", reference):  # nothing that ends the quotes
            page = self._listed("invoices/search", query=f'number:"{reference}"', limit=1)
            yield from (each for each in page.data if each.number == reference)
        elif email:
            customers = reader.page(Listing[Resource], "customers", email=email).data
            for customer in customers[:MAX_CUSTOMERS]:
                filters = {"customer": customer.id, "status": "paid", "limit": MAX_ORDERS}
                yield from self._listed("invoices", **filters).data
        elif credit_balance.is_credit_balance(payment):
            yield credit_balance.read_invoice(reader, payment)
        elif payment.startswith("pi_"):
            named = {"type": "payment_intent", "payment_intent": payment}
            for paid in reader.page(
                Listing[InvoicePayment], "invoice_payments", payment=named
            ).data:
                if paid.invoice and paid.payment.payment_intent == payment:
                    yield reader.one(Invoice, "invoices", paid.invoice)

    def _listed(self, collection: str, **filters: Any) -> Listing[Invoice]:
        return self._reader.page(Listing[Invoice], collection, expand="payments", **filters)

    def _facts(self, invoice: Invoice) -> InvoiceFacts | None:
        if invoice.status != "paid":
            return None
        try:
            payments = self._payments(invoice) if invoice.amount_paid else Counter[str]()
            if credit_minor := credit_balance.applied_minor(invoice):
                payments[credit_balance.reference_for(invoice)] = credit_minor
        except Unsupported:
            return None
        outside_minor = payments.pop(_OUTSIDE, 0)
        if not payments:
            return None
        lines, order = lines_of(self._reader, invoice), None
        with suppress(Unsupported):
            order = order_of(invoice, lines, self._label)
        return InvoiceFacts(
            reference=invoice.id,
            subscription=invoice.subscription or "",
            payments=dict(payments),
            paid_outside_minor=outside_minor,
            order=order,
            created_at=datetime.fromtimestamp(invoice.created, UTC),
        )

    def _payments(self, invoice: Invoice) -> Counter[str]:
        """Sum what was paid by each payment's id, and under `_OUTSIDE` what Stripe only noted."""
        if invoice.payments and not invoice.payments.has_more:
            found = invoice.payments.data
        else:
            shape = Listing[InvoicePayment]
            found = list(self._reader.all(shape, "invoice_payments", invoice=invoice.id))
        paid: Counter[str] = Counter()
        for each in found:
            if each.status == "paid" and each.amount_paid and each.invoice in (invoice.id, None):
                reference = each.payment.payment_intent or each.payment.charge or _OUTSIDE
                paid[reference] += from_stripe(each.amount_paid, invoice.currency.upper())
        return paid

    def _label(self, tax: Tax) -> dict[str, str]:
        reference = tax.tax_rate_details.tax_rate if tax.tax_rate_details else None
        if reference and reference not in self._labels:
            label = {}
            with suppress(*NOT_SHOWN):
                rate = self._reader.one(TaxRate, "tax_rates", reference)
                label = {"rate": f"{rate.effective_percentage or rate.percentage:g}%"}
                label |= {"country": rate.country} if rate.country else {}
            self._labels[reference] = label
        return self._labels.get(reference or "", {})
