"""Retry a refund that waits out an outage. Trying sooner skips no check and changes no key."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from core.errors import Conflict
from core.models import Actor
from core.roles import STAFF, require_role
from refunds.models import Case, Leg
from workflows import job_kinds, outbox
from workflows.case_file import open_case
from workflows.models import Job


def failing(case: Case, legs: Iterable[Leg]) -> QuerySet[Job]:
    """Select the jobs that send or follow a case, if their last run failed."""
    sends = Q(kind=job_kinds.SEND.name, subject__in=[leg.pk for leg in legs])
    follows = Q(kind=job_kinds.FOLLOW.name, subject=case.pk)
    return Job.of(case.merchant).filter(sends | follows, failures__gt=0).order_by("pk")


def try_now(case: Case, *, by: Actor) -> None:
    """Make the case's failing jobs due at once."""
    require_role(by, *STAFF)
    with open_case(case, by=by) as file:
        jobs = list(failing(file.case, file.legs(*Leg.IN_FLIGHT)))
        if not jobs:
            raise Conflict("Nothing is holding this refund up now.")
        file.record("gateway_retried")
        for job in jobs:
            kind = job_kinds.SEND if job.kind == job_kinds.SEND.name else job_kinds.FOLLOW
            outbox.enqueue(case.merchant, kind, job.subject)
