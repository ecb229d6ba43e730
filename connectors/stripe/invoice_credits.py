"""Find credit given at Stripe for what an invoice billed. No read of a charge shows it."""

from collections.abc import Iterator
from contextlib import suppress

from connectors.stripe.billing_objects import Invoice, Item, Note
from connectors.stripe.client import Reader
from connectors.stripe.currencies import from_stripe
from connectors.stripe.facts import CASE_KEY
from connectors.stripe.failures import NOT_SHOWN
from connectors.stripe.invoices import lines_of
from connectors.stripe.objects import Adjustment, Listing
from core.money import Money


def given_elsewhere(reader: Reader, reference: str) -> list[str]:
    """Describe each such credit. What cannot be seen is said too, since it may hide some."""
    found: list[str] = []
    try:
        invoice = reader.one(Invoice, "invoices", reference)
        found += _notes(reader, invoice)
        found += _prorations(reader, invoice)
        with suppress(*NOT_SHOWN):  # a key need not see customers
            found += _adjustments(reader, invoice)
    except NOT_SHOWN:
        found.append(f"Stripe did not show whether credit was given for the invoice {reference}.")
    return sorted(set(found))


def _notes(reader: Reader, invoice: Invoice) -> Iterator[str]:
    """Describe credit notes, less their refunds, which are among the payment's own."""
    if invoice.post_payment_credit_notes_amount == 0:
        return
    for note in reader.all(Listing[Note], "credit_notes", invoice=invoice.id):
        refunds = (each for each in note.refunds if each.type in ("refund", None))
        rest = note.post_payment_amount - sum(each.amount_refunded for each in refunds)
        if rest > 0 and note.status != "void" and CASE_KEY not in (note.metadata or {}):
            yield (
                f"The credit note {note.number or note.id} gave {_money(rest, invoice)} back,"
                " to the customer's balance or outside Stripe."
            )


def _prorations(reader: Reader, invoice: Invoice) -> Iterator[str]:
    """Describe credits for unused time, which a cancellation or change of plan leaves as items.

    Pending items are read first, so that one which is invoiced meanwhile is not missed.
    """
    periods = (line.period for line in lines_of(reader, invoice) if line.amount > 0)
    paid = [period for period in periods if period and period.end > period.start]
    if not (paid and invoice.customer):
        return
    whose = {"customer": invoice.customer}
    entries: list[Item] = list(reader.all(Listing[Item], "invoiceitems", pending="true", **whose))
    for later in reader.all(
        Listing[Invoice], "invoices", created={"gte": invoice.created}, **whose
    ):
        if later.id != invoice.id and later.status != "void":
            entries += lines_of(reader, later)
    for entry in entries:
        time = entry.period
        overlaps = time and any(time.start < p.end and time.end > p.start for p in paid)
        if entry.amount < 0 and overlaps and entry.subscription in (invoice.subscription, None):
            yield (
                f"Stripe credited {_money(-entry.amount, invoice)} for time that this invoice"
                f" paid for ({entry.origin})."
            )


def _adjustments(reader: Reader, invoice: Invoice) -> Iterator[str]:
    """Describe credits by hand since the invoice. They name none, so any may be for this one."""
    if not invoice.customer:
        return
    path = f"customers/{invoice.customer}/balance_transactions"
    for each in reader.all(Listing[Adjustment], path):  # newest first
        if each.created and each.created < invoice.created:
            return
        by_hand = each.type == "adjustment" and CASE_KEY not in (each.metadata or {})
        if by_hand and each.amount < 0 and each.currency == invoice.currency:
            yield (
                f"The customer's balance was credited {_money(-each.amount, invoice)} since this"
                f" invoice ({each.id})."
            )


def _money(amount: int, invoice: Invoice) -> Money:
    currency = invoice.currency.upper()
    return Money(from_stripe(amount, currency), currency)
