"""Keep one bank reference from being used for two payouts. Call these under the case's lock."""

from core.errors import Conflict
from refunds.models import Leg, LegKind, LegState, PayoutReference
from refunds.models.payouts import payout_key
from workflows.case_file import CaseFile


def reserve(file: CaseFile, leg: Leg) -> None:
    """Reserve the leg's reference for its proposal, or refuse it as another's.

    Two cases share no lock, so the table's unique key decides a race between them.
    """
    key, rows = payout_key(leg.gateway_reference), PayoutReference.of(file.uow.merchant)
    holder = rows.filter(key=key).exclude(proposal=leg.proposal_id).first()
    if holder is None:
        ours = {"proposal_id": leg.proposal_id}
        holder, _ = rows.get_or_create(merchant=file.uow.merchant, key=key, defaults=ours)
    if holder.proposal_id != leg.proposal_id:
        raise Conflict(
            f"The reference {leg.gateway_reference} is already recorded for"
            f" {holder.proposal.case_id}. Each payout needs a reference of its own.",
            code="reference_used",
        )


def release_unused(file: CaseFile, leg: Leg) -> None:
    """Give up the references of the leg's proposal that were corrected or taken back."""
    used = [payout_key(each.gateway_reference) for each in _recorded(file, leg)]
    rows = PayoutReference.of(file.uow.merchant).filter(proposal=leg.proposal_id)
    rows.exclude(key__in=used).delete()


def sharing(file: CaseFile, leg: Leg) -> list[Leg]:
    """Return the payouts of the leg's proposal that one transfer made, the leg included."""
    key = payout_key(leg.gateway_reference)
    return [each for each in _recorded(file, leg) if payout_key(each.gateway_reference) == key]


def _recorded(file: CaseFile, leg: Leg) -> list[Leg]:
    return [
        each
        for each in file.legs(LegState.SUBMITTED, LegState.VERIFIED)
        if each.proposal_id == leg.proposal_id
        and each.kind == LegKind.MANUAL
        and each.gateway_reference
    ]
