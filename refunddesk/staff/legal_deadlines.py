"""Escalating a case whose legal deadline is near."""

from refunds.models import Case, LegState
from workflows import follow_ups
from workflows.case_file import open_case
from workflows.models import FollowUp, Job


def escalate(job: Job) -> None:
    with open_case(Case.of(job.merchant).get(pk=job.subject)) as file:
        case = file.case
        if case.due_at and (not case.done or file.legs(LegState.FAILED)):
            day = case.merchant.day_of(case.due_at)
            detail = f"The policy requires this refund by {day:%d %b %Y}, and it is not yet paid."
            kind = FollowUp.Kind.LEGAL_DEADLINE
            follow_ups.raise_for(file.uow, case, kind, detail, due_at=case.due_at)
