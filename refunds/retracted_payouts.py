"""Manual payouts that a person recorded as paid, and that someone then marked as not paid."""

from refunds.context import RefundContext
from refunds.models import Leg, LegKind, LegState
from refunds.models.payouts import payout_key


def is_retracted(leg: Leg) -> bool:
    """Say whether a leg is a manual payout that was given a reference and then not paid."""
    unpaid = leg.state in (LegState.FAILED, LegState.VOID)
    return leg.kind == LegKind.MANUAL and unpaid and bool(leg.gateway_reference)


def retraction_warnings(context: RefundContext) -> list[str]:
    """Warn of each retracted payout that may have reached the customer, with its reference."""
    return [
        f"A payout of {leg.amount} was recorded as {leg.gateway_reference}, and then marked as"
        " not paid. Check the bank's records for it before anything more is paid."
        for leg in context.legs
        if is_retracted(leg) and not any(_supersedes(other, leg) for other in context.legs)
    ]


def _supersedes(other: Leg, retracted: Leg) -> bool:
    """Say whether a leg is that payout recorded anew, or was paid after people were warned."""
    if (other.case_id, other.payment_id) != (retracted.case_id, retracted.payment_id):
        return False
    same = payout_key(other.gateway_reference) == payout_key(retracted.gateway_reference)
    return other.state == LegState.VERIFIED or (other.state == LegState.SUBMITTED and same)
