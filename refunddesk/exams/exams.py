"""Opens, grades and ends exams. Each has its own practice merchant, whose sending is halted."""

import secrets
from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from approvals import clients, keys
from approvals.models import Client, Scope
from core.errors import Conflict
from core.models import Actor, AuditEvent, Connection, Merchant
from core.money import Money
from core.roles import require_admin
from core.unit_of_work import UnitOfWork, begin
from refunddesk.admin.merchants import OPERATOR, operator
from refunddesk.admin.transaction import begin_as_admin
from refunddesk.clients import grants
from refunddesk.exams import grading
from refunddesk.exams.models import Exam, ExamTask
from workflows import outbox
from workflows.job_kinds import JobKind, Queue
from workflows.models import Job

PER_REFUND = Money(100_00, grading.CURRENCY)
PER_DAY = Money(5000_00, grading.CURRENCY)
GRACE = timedelta(minutes=5)
"""After closing time, for whoever set the exam to end it themselves."""

EXAM_JOB = JobKind("exam", Queue.MAINTENANCE, set_time=True)


def open_practice(client: Client, *, by: Actor) -> tuple[Client, str]:
    """Copy the client to a new practice merchant, and return the copy and its key."""
    require_admin(by)
    practice = Merchant(
        slug=f"exam-{secrets.token_hex(8)}",
        currency=grading.CURRENCY,
        timezone="UTC",
        practice=True,
        halted_at=timezone.now(),
    )
    with begin(practice) as uow:
        practice.save()
        uow.actor = examiner = Actor.all_merchants.create(
            merchant=practice, kind=Actor.Kind.SYSTEM, name=OPERATOR
        )
    reading = {*client.scopes} & {*clients.FIELD_PERMITS, Scope.REPORTS_READ}
    candidate, key = clients.add_client(
        client.actor.name,
        depth=Client.ISSUES,
        scopes=[*reading, *([] if client.token_only else [Scope.IDENTITY_ASSERT])],
        token_only=client.token_only,
        per_refund=[PER_REFUND],
        per_day=[PER_DAY],
        callback_prefix=client.callback_prefix,
        key_days=1,
        by=examiner,
    )
    clients.certify(candidate, depth=Client.ISSUES, attestation="For practice.", by=examiner)
    return candidate, key


def begin_exam(
    client: Client,
    practice: Merchant,
    tasks: list[ExamTask],
    *,
    depth: int,
    time: timedelta,
    by: Actor,
) -> Exam:
    with begin_as_admin(by) as uow:
        exam = Exam.all_merchants.create(
            merchant=by.merchant,
            client=client,
            practice=practice,
            depth=depth,
            set_by=by,
            began_at=uow.now,
            closes_at=uow.now + time,
        )
        for task in tasks:
            task.merchant, task.exam = by.merchant, exam
        ExamTask.all_merchants.bulk_create(tasks)
        uow.record(f"actor:{client.pk}", "exam_set", exam=exam.pk, depth=depth)
        outbox.enqueue(by.merchant, EXAM_JOB, exam.pk, at=exam.closes_at + GRACE)
    return exam


def is_over(exam: Exam) -> bool:
    return timezone.now() >= exam.closes_at or not exam.tasks.filter(replied_at=None).exists()


def grade(exam: Exam) -> list[grading.Mark]:
    """Mark an exam, and certify to the depth cleared. Clearing none drops the client to depth 1."""
    close_practice(exam.practice)
    if not exam.tasks.filter(fetched_at__isnull=False).exists():
        abandon(exam)
        raise Conflict("Nobody came to sit the exam, so nothing has changed.", code="not_sat")
    marks = grading.marks_of(exam)
    exam.cleared = grading.depth_cleared(marks, at_most=exam.depth)
    exam.marks = [asdict(mark) for mark in marks]
    with begin_as_admin(exam.set_by) as uow:
        if not _end(uow, exam, cleared=exam.cleared, marks=exam.marks):
            raise Conflict("This exam has already ended.", code="closed")
        uow.record(f"actor:{exam.client_id}", "exam_graded", exam=exam.pk, cleared=exam.cleared)
        if not (withheld := exam.cleared and _revoked_meanwhile(exam)):
            _award(uow, exam, exam.cleared)
    if withheld:
        raise Conflict("The client was revoked during the exam, so it gets no certificate.")
    return marks


def _revoked_meanwhile(exam: Exam) -> bool:
    events = AuditEvent.of(exam.merchant).filter(subject=f"actor:{exam.client_id}", kind="revoked")
    return events.filter(at__gte=exam.began_at).exists()


def _award(uow: UnitOfWork, exam: Exam, depth: int) -> None:
    if depth:
        attestation = f"Cleared depth {depth} in the exam {exam.pk}."
        clients.grant_certificate(
            uow, exam.client, depth=depth, attestation=attestation, by=exam.set_by
        )
    else:
        clients.revoke(uow, exam.client, "certificate")
    grants.apply_change(uow, exam.client)


def abandon(exam: Exam) -> None:
    """End an exam with no grade, unless it has ended already."""
    close_practice(exam.practice)
    with begin(exam.merchant) as uow:
        if _end(uow, exam):
            uow.record(f"actor:{exam.client_id}", "exam_abandoned", exam=exam.pk)


def _end(uow: UnitOfWork, exam: Exam, **result: object) -> bool:
    unended = Exam.all_merchants.filter(pk=exam.pk, ended_at=None)
    return bool(unended.update(ended_at=uow.now, **result))


def close_practice(practice: Merchant) -> None:
    """End a practice merchant's keys, connections and jobs, since its gateway is going."""
    with begin(practice, operator(practice)) as uow:
        for candidate in Client.of(practice):
            keys.end_by(candidate, uow.now)
        Client.of(practice).update(review_at=None)
        Connection.of(practice).filter(paused_at=None).update(paused_at=uow.now)
        Job.of(practice).delete()


def abandon_overdue(job: Job) -> timedelta | None:
    """Abandon an exam after closing time, also if the command that set it was killed."""
    abandon(Exam.of(job.merchant).get(pk=job.subject))
    return None
