"""Keep store credit on a customer's invoice balance, where a credit is a negative amount."""

from typing import Any

from connectors.gateway import CreditAccount, CreditFacts, Instruction
from connectors.stripe import credit_balance
from connectors.stripe.billing_objects import Billed
from connectors.stripe.client import Reader
from connectors.stripe.currencies import from_stripe, to_stripe
from connectors.stripe.facts import CASE_KEY, LEG_KEY
from connectors.stripe.failures import NOT_SHOWN
from connectors.stripe.objects import Adjustment, Listing
from connectors.stripe.payments import find_charge
from connectors.stripe.settings import Settings

PAYMENT_KEY = "refunddesk_payment"


class _Bill(Billed):
    currency: str
    starting_balance: int | None = None


def read_account(reader: Reader, payment: str, settings: Settings) -> CreditAccount | None:
    """Read the payer's credit, or return None if they are deleted or the key may not see them."""
    try:
        reference, customer, currency = _paid_by(reader, payment)
        if customer is None:
            return None
        path = f"customers/{customer}/balance_transactions"
        adjustments = list(reader.all(Listing[Adjustment], path))
    except NOT_SHOWN:
        return None
    credits = tuple(
        CreditFacts(
            reference=each.id,
            amount_minor=from_stripe(-each.amount, each.currency.upper()),
            currency=each.currency.upper(),
            marker=str(each.metadata.get(LEG_KEY) or ""),
        )
        for each in adjustments
        if each.amount < 0 and each.metadata and each.metadata.get(PAYMENT_KEY) == reference
    )
    spendable = (
        settings.store_credit == "on"
        or credit_balance.is_credit_balance(payment)
        or (settings.uses_invoices and _is_billed(reader, customer, currency))
    )
    return CreditAccount(holder=customer, credits=credits, spendable=spendable)


def _is_billed(reader: Reader, customer: str, currency: str) -> bool:
    """Say whether the customer gets invoices that draw on a balance in this currency.

    A subscription's do. A single invoice may be only a checkout's receipt, which does not.
    """
    try:
        bills = reader.page(Listing[_Bill], "invoices", customer=customer).data
    except NOT_SHOWN:
        return False
    own = (bill for bill in bills if bill.currency == currency)
    return any(bill.subscription or bill.starting_balance for bill in own)


def _paid_by(reader: Reader, payment: str) -> tuple[str, str | None, str]:
    """Return the payment's own id, its customer's, and its currency."""
    if credit_balance.is_credit_balance(payment):
        invoice = credit_balance.read_invoice(reader, payment)
        return payment, invoice.customer, invoice.currency
    charge = find_charge(reader, payment)
    return charge.id, charge.customer, charge.currency


def prepare(instruction: Instruction) -> dict[str, Any]:
    return {
        "amount": -to_stripe(instruction.amount_minor, instruction.currency),
        "currency": instruction.currency.lower(),
        "description": f"Store credit ({instruction.case})",
        "metadata": {
            LEG_KEY: instruction.marker,
            CASE_KEY: instruction.case,
            PAYMENT_KEY: instruction.payment,
        },
    }
