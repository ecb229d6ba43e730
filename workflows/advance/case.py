"""Bring a case up to date with the mirror and the clock. It is safe to do at any time."""

from refunds.models import Case
from workflows.advance.revalidate import revalidate
from workflows.case_file import CaseFile, open_case
from workflows.confirm.verify import conclude, follow_legs
from workflows.evaluation import Evaluation
from workflows.payouts import payout_task


def advance(file: CaseFile) -> Evaluation | None:
    """Move the legs to match the mirror, recheck what is unsent, and save the case.

    It calls no gateway. If an undecided proposal was assessed again and still holds, that
    evaluation is returned.
    """
    with file.uow.as_system():
        follow_legs(file)
        evaluation = revalidate(file)
        conclude(file)
        file.flush()
        payout_task.update(file)
    return evaluation


def bring_up_to_date(case: Case) -> None:
    """Lock a case and advance it, in a transaction of its own."""
    with open_case(case) as file:
        advance(file)
