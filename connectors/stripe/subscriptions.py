"""Follow up the refund of an invoice: issue its credit note, and end its subscription."""

from datetime import datetime
from typing import Any

from connectors.billing import CreditNote, Ending
from connectors.connector import Unsupported
from connectors.stripe.billing_objects import Note, Subscription
from connectors.stripe.client import Reader, Writer
from connectors.stripe.currencies import to_stripe
from connectors.stripe.facts import CASE_KEY
from connectors.stripe.objects import Listing

_OVER = ("canceled", "incomplete_expired")


def issue_credit_note(reader: Reader, writer: Writer, note: CreditNote, *, key: str) -> str:
    """Issue a note once, without `refund_amount` or `credit_amount`, which would repay again."""
    for known in reader.all(Listing[Note], "credit_notes", invoice=note.invoice):
        linked = {each.refund for each in known.refunds} & note.refunds.keys()
        if known.status == "void":
            continue
        whole = linked and linked == note.refunds.keys() and not note.other_minor
        if whole or (known.metadata or {}).get(CASE_KEY) == note.case:
            return known.number or known.id
        if linked:
            raise Unsupported(f"The credit note {known.number} already covers part of this.")
    refunds = {refund: to_stripe(minor, note.currency) for refund, minor in note.refunds.items()}
    other = to_stripe(note.other_minor, note.currency)
    covered: dict[str, Any] = {"out_of_band_amount": other} if other else {}
    if refunds:
        covered["refunds"] = [{"refund": r, "amount_refunded": n} for r, n in refunds.items()]
    made = writer.post(
        Note,
        "credit_notes",
        invoice=note.invoice,
        amount=sum(refunds.values()) + other,
        metadata={CASE_KEY: note.case},
        idempotency_key=key,
        **covered,
    )
    return made.number or made.id


def end(
    reader: Reader, writer: Writer, reference: str, *, invoice: str, at: datetime | None
) -> Ending:
    """End a subscription with no proration, since the refund has already paid for unused time."""
    subscription = reader.one(Subscription, "subscriptions", reference)
    path = f"subscriptions/{subscription.id}"
    if subscription.status in _OVER:
        return Ending.ENDED
    if subscription.latest_invoice not in (invoice, None):
        if not (subscription.cancel_at or subscription.cancel_at_period_end):
            writer.post(Subscription, path, cancel_at_period_end=True, proration_behavior="none")
        return Ending.BILLED_SINCE
    if at is None:
        writer.delete(Subscription, path, prorate=False, invoice_now=False)
        return Ending.ENDED
    seconds = int(at.timestamp())
    if not subscription.cancel_at or subscription.cancel_at > seconds:
        writer.post(Subscription, path, cancel_at=seconds, proration_behavior="none")
    return Ending.SCHEDULED
