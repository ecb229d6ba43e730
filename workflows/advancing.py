"""Bringing a case up to date with the mirror and the clock. It is safe to do at any time."""

from workflows.casefile import CaseFile
from workflows.following.legs import follow_legs
from workflows.intake.assessing import Draft
from workflows.review.standing import review_standing
from workflows.sending import payout_task


def advance(file: CaseFile) -> Draft | None:
    """Returns the recalculation if the case holds a version that still stands."""
    with file.step.as_ourselves():
        follow_legs(file)
        draft = review_standing(file)
        file.settle()
        payout_task.update(file)
    return draft
