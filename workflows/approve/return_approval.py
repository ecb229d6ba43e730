"""Approve a return with an exception before its goods are asked for, so that it is decided once.

The votes name the version's digest like any others. They reserve nothing until the goods match.
"""

from approvals.quorum import Quorum
from workflows.approve.approve import end_of_undo
from workflows.assess import holds
from workflows.case_file import CaseFile
from workflows.evaluation import Evaluation
from workflows.propose import assignment, proposals


def accept_exceptions(file: CaseFile, evaluation: Evaluation) -> None:
    """Record the holds that a full quorum has approved, and ask the customer for the goods."""
    accepted = holds.exceptions(evaluation.checks)
    file.case.accepted_holds = [[check.name, check.detail] for check in accepted]
    file.record("return_approved", holds=[check.name for check in accepted])
    ask_for_goods(file, evaluation)
    file.case.send_after = end_of_undo(file)
    assignment.assign(file)


def ask_for_goods(file: CaseFile, evaluation: Evaluation) -> None:
    """Make the case wait for its goods, and start the customer's time to send them."""
    file.case.return_asked_at = file.case.return_reminded_at = None
    proposals.propose_or_wait(file, expires_at=None, waiting_for=evaluation.waiting_for)


def why_not_payable(file: CaseFile, evaluation: Evaluation, quorum: Quorum) -> list[str]:
    """List what keeps the earlier votes from paying the version, now that its goods have come."""
    case = file.case
    found = [check.detail for check in holds.undecided_exceptions(case, evaluation.checks)]
    if case.wake_at:
        found.append("A person asked for more after it was approved.")
    if any(case.merchant.restored_since(vote.created_at) for vote in quorum.votes):
        found.append("The database was restored from a backup since it was approved.")
    elif quorum.needed:
        found.append("Someone who approved this no longer has the authority.")
    return found
