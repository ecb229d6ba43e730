"""Tell people that an approval of theirs will pay nothing, and why.

It is worked out from where a case has moved to, so that no way of lapsing can be left out.
"""

from collections.abc import Collection

from django.db.models import QuerySet

from approvals.models import Decision
from core.models import Actor
from core.unit_of_work import UnitOfWork
from refunds.models import Case, CaseState, Leg, LegState
from workflows import job_kinds, outbox
from workflows.events import CaseChanged
from workflows.models import LapsedApproval

NOT_SENT = "It was not sent."
"""How the failure begins of a leg that we held back ourselves."""

_APPROVED_STATES = {CaseState.APPROVED, CaseState.SUBMITTED, CaseState.VERIFIED}
_UNPAID = "It could not be paid, and a new attempt needs a new approval."
_NO_AUTHORITY = "Your role or your limit does not cover it any more, so someone else must approve."


def record_lapses(change: CaseChanged) -> None:
    """Record each approval that this move of the case has ended."""
    case = change.case
    if case.proposal is None or case.state in _APPROVED_STATES:
        return
    if case.state in Case.UNDECIDED and case.proposal.version == 1:
        return
    votes = case.decisions.filter(vote=Decision.Vote.APPROVE).exclude(lapses__final=True)
    legs = change.legs
    for vote in votes.select_related("person", "proposal"):
        newest = vote.proposal_id == case.proposal_id
        if why := _why_ended(case, legs) if newest else _why_replaced(change.uow, case, vote):
            _record(change.uow, vote, why, final=True)


def record_lost_authority(
    uow: UnitOfWork, votes: Collection[Decision], *, lapsed: Collection[Decision]
) -> None:
    """Record which votes on an undecided version have stopped counting, or count again."""
    if not votes:
        return
    rows = LapsedApproval.of(uow.merchant).filter(decision__in=votes, final=False)
    known, current = {*rows.values_list("decision", flat=True)}, {vote.pk for vote in lapsed}
    if restored := known - current:
        rows.filter(decision__in=restored).delete()
    for vote in lapsed:
        if vote.pk not in known:
            _record(uow, vote, _NO_AUTHORITY, final=False)


def _why_replaced(uow: UnitOfWork, case: Case, vote: Decision) -> str:
    after = case.proposals.select_related("assessment").get(version=vote.proposal.version + 1)
    if after.created_at < uow.now:
        return ""  # it was replaced before lapses were recorded, and is no news
    if after.remainder:  # its changes can quote a gateway or a person
        return _UNPAID
    return " ".join([*after.assessment.changes, f"Version {after.version} took its place."])


def _why_ended(case: Case, legs: list[Leg]) -> str:
    """Say why the newest version will not be paid, or return "" if it still can be."""
    if case.state in Case.UNDECIDED:
        return ""
    if case.state == CaseState.REFUSED and case.assessment:
        refusals = (c.detail for c in case.assessment.checks if c.effect == "refuse")
        return " ".join([*case.assessment.changes, *refusals, "The case is refused."])
    if case.state == CaseState.WITHDRAWN:
        return "The request was withdrawn."
    if case.state == CaseState.EXPIRED:
        never_came = case.return_reminded_at is not None
        return "The goods never came." if never_came else "It expired before it could be sent."
    rejections = case.decisions.filter(proposal=case.proposal_id, vote=Decision.Vote.REJECT)
    if rejection := rejections.select_related("person").first():
        return f"{rejection.person.name} rejected it."
    own = [leg for leg in legs if leg.proposal_id == case.proposal_id]
    if all(leg.state == LegState.VOID and not leg.failure for leg in own):
        return "It expired, or went stale, before it had every approval."
    return next((leg.failure for leg in own if leg.failure.startswith(NOT_SENT)), _UNPAID)


def _record(uow: UnitOfWork, vote: Decision, why: str, *, final: bool) -> None:
    """Store a lapse, and have the approver told unless they ended the approval themselves."""
    is_news = uow.actor is None or uow.actor.pk != vote.person_id
    LapsedApproval.all_merchants.create(
        merchant=uow.merchant,
        decision=vote,
        why=why,
        final=final,
        created_at=uow.now,
        mail_due=is_news,
        unread=is_news,
    )
    if is_news:
        with uow.as_system():
            uow.record(vote.case_id, "approval_lapsed", of=vote.person.name, digest=vote.digest)
        outbox.enqueue(uow.merchant, job_kinds.REMIND, vote.case_id)


def unread_by(person: Actor) -> QuerySet[LapsedApproval]:
    """Select the person's lapsed approvals that the queue still shows them."""
    rows = LapsedApproval.of(person.merchant).filter(unread=True, decision__person=person)
    return rows.order_by("pk")


def mark_read(person: Actor, ids: Collection[int]) -> None:
    """Stop showing these lapsed approvals in the person's queue."""
    unread_by(person).filter(pk__in=ids).update(unread=False)


def mark_case_read(person: Actor, case: Case) -> None:
    """Stop showing the person's lapsed approvals of one case in their queue."""
    unread_by(person).filter(decision__case=case).update(unread=False)
