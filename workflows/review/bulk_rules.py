"""Which cases may be approved in bulk: those that lack nothing but someone's authority."""

from collections.abc import Sequence

from core.models import Actor
from core.money import Money
from policies.results import Check
from refunds.models import Case, Proposal, Verdict
from workflows.assess import holds
from workflows.assess.checks import NO_CLAIMANT


def why_not_in_bulk(case: Case, proposal: Proposal, checks: Sequence[Check]) -> str:
    """Say why a person must open the case by itself, or return ""."""
    if held := holds_against_bulk(case, checks):
        return held[0].detail
    for payment in proposal.preconditions["payments"].values():
        if minor := sum(payment["outside"].values()):
            return f"{Money(minor, payment['paid'][1])} was refunded outside Refunddesk."
        if payment["disputes"]:
            return "Its payment has been disputed."
    if proposal.version > 1 and not _lost_its_authority(case, proposal, checks):
        return " ".join(["It is a new version.", *proposal.assessment.changes])
    return ""


def holds_against_bulk(case: Case, checks: Sequence[Check]) -> list[Check]:
    """Return the failed checks that keep a case out of a bulk approval."""
    by_staff = case.requester.kind == Actor.Kind.PERSON  # in nobody's name, so none can be wrong
    return [c for c in holds.exceptions(checks) if not (by_staff and c.detail == NO_CLAIMANT)]


def _lost_its_authority(case: Case, proposal: Proposal, checks: Sequence[Check]) -> bool:
    """Say whether it was issued, and came back because its client's bounds were narrowed.

    After a restore, the lost records may have held its withdrawal.
    """
    return (
        (case.verdict, proposal.version) == (Verdict.ISSUED, 2)
        and any(not check.passed and check.name in holds.REQUESTER_BOUNDS for check in checks)
        and not case.merchant.restored_since(case.created_at)
    )
