"""Who has approved a case, who still must, and what the visitor may do about it."""

from dataclasses import dataclass, field

from django.utils import timezone

from approvals import quorum
from approvals.models import Decision
from core.errors import Problem
from core.models import Actor
from core.roles import STAFF
from refunds.models import Case, CaseState, Leg, LegState, Proposal
from refunds.scope import Scope
from web.desk.pages import DECIDERS
from workflows.review.deciding import exposure_of


@dataclass(kw_only=True)
class Ballot:
    """It only chooses what to show. `deciding.decide` judges the click afresh."""

    decisions: list[Decision] = field(default_factory=list)
    needed: list[str] = field(default_factory=list)
    may_approve: bool = False
    may_reject: bool = False
    may_withdraw: bool = False
    why_not: str = ""
    own_request: bool = False


def ballot_for(person: Actor, case: Case, scope: Scope) -> Ballot:
    proposal = case.proposal
    authority = quorum.Authority.of(person, proposal.currency if proposal else "")
    sent = Leg.HOLDING - {LegState.APPROVED}
    under_way = any(leg.case_id == case.pk and leg.state in sent for leg in scope.legs)
    ballot = Ballot(
        own_request=case.requester_id == person.pk,
        may_withdraw=(
            case.state in Case.OPEN and not under_way and not authority.roles.isdisjoint(STAFF)
        ),
    )
    if proposal is None:
        return ballot
    ballot.decisions = list(proposal.decisions.select_related("person"))
    if case.state not in Case.UNDECIDED:
        return ballot
    ballot.needed = quorum.still_needed(
        proposal, exposure_minor=exposure_of(scope, case, proposal).minor
    )
    if case.expires_at and case.expires_at <= timezone.now():
        ballot.why_not, ballot.may_withdraw = "This proposal has expired.", False
        return ballot
    seats = {seat.role for seat in proposal.seats}
    ballot.may_reject = bool(authority.roles & seats) and not authority.roles.isdisjoint(DECIDERS)
    ballot.why_not = _why_not(person, authority, case, proposal, scope)
    ballot.may_approve = not ballot.why_not
    return ballot


def _why_not(
    person: Actor, authority: quorum.Authority, case: Case, proposal: Proposal, scope: Scope
) -> str:
    try:
        quorum.require_may_approve(
            person,
            authority,
            proposal,
            exposure=exposure_of(scope, case, proposal),
            own_request=case.requester_id == person.pk,
        )
    except Problem as refusal:
        return refusal.message
    if authority.roles.isdisjoint(DECIDERS):
        return f"Deciding needs the role {' or '.join(DECIDERS)}."
    if case.state == CaseState.WAITING:
        return "It can be approved once the wait for the goods is over."
    if scope.strays:
        return f"First say what the refund {scope.strays[0].reference} was for."
    return ""
