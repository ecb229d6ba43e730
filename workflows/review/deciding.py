"""A person approves or rejects one exact version."""

from typing import Literal

from approvals import quorum
from approvals.models import Approval, Decision
from core.documents import Document, Name, Prose
from core.errors import Conflict, Forbidden
from core.models import Actor, Role
from core.money import Money
from core.roles import require_role
from refunds.models import Case, CaseState, Proposal
from refunds.scope import Scope
from workflows.advancing import advance
from workflows.casefile import CaseFile, open_case
from workflows.following import reading
from workflows.intake import drafting
from workflows.intake.assessing import Draft
from workflows.review.authorising import authorise, release


class DecisionDocument(Document):
    decision: Literal["approve", "reject"]
    digest: Name
    note: Prose | None = None


def decide(case: Case, document: DecisionDocument, *, by: Actor) -> Case:
    if by.kind != Actor.Kind.PERSON:
        raise Forbidden("Only a signed-in person can decide.", code="person_required")
    require_role(by, Role.REVIEWER, Role.FINANCE, Role.ADMIN)
    approving = document.decision == "approve"
    if approving:
        reading.refresh_all([p for p in reading.payments_of(case) if p.read_at is None])
    with open_case(case, by=by) as file:
        draft = advance(file)
        # An expiry or a new version found here is kept, so the conflict is raised after commit.
        if not (conflict := _conflict(file, document.digest, approving=approving)):
            if approving:
                _approve(file, by, draft, note=document.note or "")
            else:
                _reject(file, by, note=document.note or "")
    if conflict:
        raise conflict
    return file.case


def _conflict(file: CaseFile, digest: str, *, approving: bool) -> Conflict | None:
    case = file.case
    changes = case.assessment.changes if case.assessment else []
    if case.state == CaseState.EXPIRED:
        return Conflict("This proposal has expired. Nothing was paid.", code="expired")
    if case.state == CaseState.REFUSED and case.assessment:
        refusal = next(check for check in case.assessment.checks if check.effect == "refuse")
        return Conflict(" ".join([*changes, refusal.detail]), code=refusal.name)
    if case.state not in Case.UNDECIDED:
        return Conflict(f"This case is already {case.state}.", code="closed")
    if case.proposal is None:
        return Conflict("There is no proposal until the gateway answers.", code="waiting")
    if digest != case.proposal.digest:
        newest = f"The proposal is now version {case.proposal.version}, of {case.proposal.amount}."
        return Conflict(" ".join([*changes, newest]), code="stale_digest", field="digest")
    if approving and case.state == CaseState.WAITING:
        return Conflict("This case is waiting for the goods.", code="waiting")
    if approving and case.expires_at and file.step.now >= case.expires_at:
        return Conflict("This proposal has expired.", code="expired")
    if file.scope.strays and (approving or file.maybe_paid_unrecorded):
        return Conflict(
            f"The gateway shows a refund with our marker ({file.scope.strays[0].reference}) for"
            " which we hold no approval. Settle its follow-up first.",
            code="stray_refund",
        )
    return None


def exposure_of(scope: Scope, case: Case, proposal: Proposal) -> Money:
    """What a person's limit must cover: this refund, and our others on the order."""
    others_minor = sum(leg.amount_minor for leg in scope.holding(but=case.pk))
    return Money(others_minor + (case.owed_minor or proposal.amount_minor), proposal.currency)


def cast_vote(file: CaseFile, person: Actor, vote: Decision.Vote, *, note: str) -> None:
    """Record a vote, if the person has the authority for it."""
    case, proposal = file.case, file.proposal
    authority = quorum.Authority.of(person, proposal.currency)
    exposure = exposure_of(file.scope, case, proposal)
    own_request = case.requester_id == person.pk
    if vote == Decision.Vote.APPROVE:
        quorum.require_may_approve(
            person, authority, proposal, exposure=exposure, own_request=own_request
        )
    else:
        quorum.require_seat(authority, proposal)
    Decision.all_merchants.create(
        merchant=case.merchant,
        case=case,
        proposal=proposal,
        digest=proposal.digest,
        person=person,
        vote=vote,
        roles=sorted(authority.roles),
        limit_minor=authority.limit_minor,
        exposure_minor=exposure.minor,
        own_request=own_request,
        note=file.add_note(note),
        created_at=file.step.now,
    )
    file.record("decided", vote=vote, digest=proposal.digest, own_request=own_request)


def _approve(file: CaseFile, person: Actor, draft: Draft | None, *, note: str) -> None:
    if draft is None and not file.proposal.remainder:
        raise ValueError(f"{file.case.pk} was not recalculated.")
    cast_vote(file, person, Decision.Vote.APPROVE, note=note)
    exposure = exposure_of(file.scope, file.case, file.proposal)
    if needed := quorum.still_needed(file.proposal, exposure_minor=exposure.minor):
        drafting.assign(file, needed[0])
        file.case.save(update_fields=["owner_role"])
    else:
        authorise(file, draft, Approval.Source.PEOPLE)


def _reject(file: CaseFile, person: Actor, *, note: str) -> None:
    cast_vote(file, person, Decision.Vote.REJECT, note=note)
    if file.proposal.remainder:  # what failed is still owed, and goes back to its owner
        drafting.void_waiting_legs(file)
    else:
        release(file)
        file.move(file.case.reject)
