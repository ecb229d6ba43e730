"""Bringing a case up to date with the mirror and the clock. It is safe to do at any time."""

from workflows.advance.revalidate import revalidate
from workflows.case_file import CaseFile
from workflows.confirm.verify import conclude, follow_legs
from workflows.draft import Draft
from workflows.payouts import payout_task


def advance(file: CaseFile) -> Draft | None:
    """Returns the recalculation if the case holds a version that still stands."""
    with file.uow.as_system():
        follow_legs(file)
        draft = revalidate(file)
        conclude(file)
        file.flush()
        payout_task.update(file)
    return draft
