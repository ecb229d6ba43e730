"""Piece a payment together from its charge, intent, customer, refunds and disputes."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from connectors.connector import NotFound, NotPermitted
from connectors.gateway import DisputeFacts, PaymentFacts, PaymentStatus, RefundFacts
from connectors.stripe.client import Reader
from connectors.stripe.facts import dispute_facts, leg_id_of, payment_facts, refund_facts
from connectors.stripe.failures import NOT_SHOWN, NotServed
from connectors.stripe.objects import (
    BalanceTransaction,
    Charge,
    Contact,
    Dispute,
    Intent,
    Listing,
    Refund,
)


class Emails:
    """Caches customers' emails for one read. A payment is still usable without one."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._known: dict[str, str] = {}
        self._refused = False

    def of(self, customer: str) -> str:
        if customer not in self._known and not self._refused:
            try:
                self._known[customer] = self._reader.one(Contact, "customers", customer).email or ""
            except NotFound:
                self._known[customer] = ""
            except (NotPermitted, NotServed):
                self._refused = True
        return self._known.get(customer, "")


def find_charge(reader: Reader, reference: str, *, expand: str | None = None) -> Charge:
    if not reference.startswith("pi_"):
        return reader.one(Charge, "charges", reference, expand=expand)
    intent = reader.one(Intent, "payment_intents", reference)
    if intent.latest_charge:
        latest = reader.one(Charge, "charges", intent.latest_charge, expand=expand)
        if latest.status != "failed":
            return latest
    for charge in reader.all(Listing[Charge], "charges", payment_intent=reference):
        if charge.payment_intent == reference and charge.status != "failed":
            return charge
    raise NotFound("This payment intent has no successful charge.")


def describe(reader: Reader, charge: Charge, emails: Emails) -> PaymentFacts:
    """Return the payment without its refunds and disputes."""
    facts = payment_facts(charge)
    if facts.status is PaymentStatus.AUTHORISED and facts.parent:
        with suppress(NotFound):
            intent = charge.expanded_intent or reader.one(Intent, "payment_intents", facts.parent)
            if intent.status == "canceled":
                facts = replace(facts, status=PaymentStatus.CANCELLED)
    if facts.customer and not facts.email and charge.expanded_customer is None:
        facts = replace(facts, email=emails.of(facts.customer))
    return facts


def with_intents(charges: list[Charge], list_again: Callable[[], list[Charge]]) -> list[Charge]:
    """Give authorisations their intents in one read, from the same page with those expanded."""
    if sum(not charge.is_captured and charge.status != "failed" for charge in charges) < 2:
        return charges
    intents = {charge.id: charge.expanded_intent for charge in list_again()}
    return [each.model_copy(update={"expanded_intent": intents.get(each.id)}) for each in charges]


def refunds_of(reader: Reader, charge: Charge) -> tuple[RefundFacts, ...]:
    """Return a charge's refunds: those that came with it, unless there may be others."""
    shown = charge.refunds
    whole = shown and not shown.has_more
    refunds = (
        shown.data if shown and whole else reader.all(Listing[Refund], "refunds", charge=charge.id)
    )
    return tuple(
        refund_facts(refund, payment=charge.id)
        for refund in refunds
        if refund.charge in (charge.id, None) and not is_release(reader, refund, charge)
    )


def disputes_of(
    reader: Reader, charge: Charge, refunds: tuple[RefundFacts, ...]
) -> tuple[DisputeFacts, ...]:
    """Read a charge's disputes. A refused list is excused only if the charge hints at none."""
    try:
        disputes = list(reader.all(Listing[Dispute], "disputes", charge=charge.id))
    except (NotPermitted, NotServed):
        if charge.disputed and not charge.dispute:
            raise
        disputes = [reader.one(Dispute, "disputes", charge.dispute)] if charge.dispute else []
    return tuple(
        dispute_facts(dispute, payment=charge.id, refunds=refunds)
        for dispute in disputes
        if dispute.charge in (charge.id, None)
    )


def is_release(reader: Reader, refund: Refund, charge: Charge) -> bool:
    """Say whether a "refund" only gave back an authorisation, as before API version basil.

    A real refund can have the same amount as the uncaptured remainder, so the balance decides.
    In doubt it counts as a refund, which can only lower what we would pay.
    """
    if leg_id_of(refund):
        return False
    if not charge.is_captured:
        return True
    if not charge.collected or refund.amount != charge.amount - charge.collected:
        return False
    if refund.balance_transaction is None:
        return False
    try:
        debit = reader.one(BalanceTransaction, "balance_transactions", refund.balance_transaction)
    except NOT_SHOWN:
        return False
    return debit.reporting_category == "partial_capture_reversal"
