"""Bringing a case up to date with the mirror and the clock. It is safe to do at any time."""

from refunds.models import Case
from workflows.advance.revalidate import revalidate
from workflows.case_file import CaseFile, open_case
from workflows.confirm.verify import conclude, follow_legs
from workflows.evaluation import Evaluation
from workflows.payouts import payout_task


def advance(file: CaseFile) -> Evaluation | None:
    """Returns the recalculation if the case holds a version that still stands."""
    with file.uow.as_system():
        follow_legs(file)
        evaluation = revalidate(file)
        conclude(file)
        file.flush()
        payout_task.update(file)
    return evaluation


def bring_up_to_date(case: Case) -> None:
    with open_case(case) as file:
        advance(file)
