"""What each kind of payout puts in the journal."""

from core.money import Money
from core.steps import Step
from ledger import journal
from ledger.models import Account, Entry
from policies.results import Part
from refunds.models import GatewayRefund, Leg, LegKind, Payment

_DEBITS = {
    "goods": Account.RETURNS,
    "shipping": Account.SHIPPING,
    "goodwill": Account.GOODWILL,
    "tax": Account.TAX,
    "kept_fee": Account.KEPT_FEES,
    "duplicate": Account.DUPLICATE_PAYMENTS,
    "credit_bonus": Account.STORE_CREDIT_BONUS,
    "unallocated": Account.UNALLOCATED_REFUNDS,
}
_CREDITS: dict[str, Account] = {
    LegKind.REFUND: Account.GATEWAY_UNSETTLED,
    LegKind.STORE_CREDIT: Account.STORE_CREDIT,
    LegKind.MANUAL: Account.MANUAL_PAYOUTS,
}


def book_leg(step: Step, leg: Leg, payment: Payment) -> Entry | None:
    """A cancelled authorisation books nothing, since no money had moved."""
    if leg.kind == LegKind.CANCELLATION:
        return None
    paid = Money(leg.amount_minor + leg.bonus_minor, leg.currency)
    parts = [Part(**part) for part in leg.parts]
    return journal.post(
        step,
        key=leg.pk,
        kind=leg.kind,
        subject=leg.case_id,
        connection=payment.connection,
        gateway_reference=leg.gateway_reference,
        paid=paid,
        lines=[
            *(journal.Line(_DEBITS[p.kind], p.amount_minor, p.rate, p.country) for p in parts),
            journal.Line(_CREDITS[leg.kind], -paid.minor),
        ],
    )


def book_outside(step: Step, refund: GatewayRefund, payment: Payment) -> Entry:
    return journal.post(
        step,
        key=f"outside:{refund.pk}",
        kind="outside_refund",
        subject=payment.reference,
        connection=payment.connection,
        gateway_reference=refund.reference,
        paid=refund.amount,
        lines=[
            journal.Line(Account.OUTSIDE_REFUNDS, refund.amount_minor),
            journal.Line(Account.GATEWAY_UNSETTLED, -refund.amount_minor),
        ],
    )


def unbook(step: Step, row: Leg | GatewayRefund) -> None:
    """Reverse the row's entry, if it has one. The caller saves the row."""
    if row.entry:
        journal.reverse(step, row.entry)
        row.entry = None
