"""A person confirms that the claimant may ask. That pays nothing: the case still needs approval."""

from core.errors import Conflict, Invalid
from core.models import Actor
from core.roles import STAFF, require_role
from refunds.models import Case
from workflows.advance.revalidate import reassess
from workflows.approve import return_approval
from workflows.assess import checks
from workflows.propose import proposals
from workflows.review.decisions import open_seen_version


def confirm_identity(case: Case, *, digest: str, how: str, by: Actor) -> Case:
    """Record how a person verified the claimant, and run the case's checks again."""
    require_role(by, *STAFF)
    with open_seen_version(case, digest, by=by) as file:
        case = file.case
        identity = checks.check_identity(file.context, case, case.details)
        if identity.passed or file.proposal.remainder:
            raise Conflict("The claimant needs no confirming.", code="already_verified")
        if identity == checks.WRONG_CLAIMANT:
            raise Conflict(identity.detail, code="not_the_customer")
        if not file.add_note(how):
            raise Invalid("Say how you confirmed it.", field="how")
        case.verified_by = checks.BY_STAFF
        file.record("identity_confirmed")
        changes = [*file.proposal.assessment.changes, "A person confirmed the claimant."]
        evaluation, now = reassess(file), file.uow.now
        proposals.store_checks(file, evaluation, changes)
        if evaluation.waiting_for and not evaluation.decide_first and case.waiting_for != "answer":
            return_approval.ask_for_goods(file, evaluation)  # only now can the customer be asked
        elif (
            case.awaits_goods and evaluation.result
        ):  # it began to wait with its exception undecided
            proposals.propose_or_wait(file, expires_at=now + evaluation.result.expires_after)
        file.touch()
        file.announce()  # they may now be told more
    return case
