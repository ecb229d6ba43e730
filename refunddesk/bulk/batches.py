"""Request many refunds from one file. A dry run quotes them all before any can be made."""

import time
from datetime import timedelta
from pathlib import Path

from django.db.models import QuerySet

from core.errors import Conflict, Forbidden, Invalid
from core.models import Actor
from core.roles import STAFF, require_role
from core.unit_of_work import begin
from refunddesk.bulk.models import Batch, BatchRow
from refunddesk.bulk.request_files import read_requests, repeated_rows
from refunds.models import Case, Verdict
from workflows import outbox
from workflows.intake.refund_requests import quote_unless_repeat, request_refund
from workflows.intake.request_document import RequestDocument
from workflows.job_kinds import JobKind, Queue
from workflows.models import Job
from workflows.review.bulk_rules import why_not_in_bulk

TURN_SECONDS = 5
BATCH_JOB = JobKind("batch", Queue.MAINTENANCE)


def start_dry_run(path: Path, *, name: str, reason: str, by: Actor) -> Batch:
    require_role(by, *STAFF)
    asked = read_requests(path, by.merchant, reason=reason)
    with begin(by.merchant, by) as uow:
        batch = Batch.all_merchants.create(
            merchant=by.merchant, made_by=by, name=name, created_at=uow.now
        )
        BatchRow.all_merchants.bulk_create(
            BatchRow(
                merchant=by.merchant, batch=batch, number=a.number, request=a.request, fault=a.fault
            )
            for a in asked
        )
        outbox.enqueue(by.merchant, BATCH_JOB, batch.pk)
    return batch


def confirm(batch: Batch, *, by: Actor) -> None:
    """Have a quoted batch requested, with `by` as the requester. A repeat changes nothing."""
    require_role(by, *STAFF)
    if batch.stage == Batch.Stage.QUOTING:
        raise Conflict("The dry run is not over yet.")
    with begin(by.merchant, by) as uow:
        quoted = Batch.all_merchants.filter(pk=batch.pk, stage=Batch.Stage.QUOTED)
        if quoted.update(stage=Batch.Stage.REQUESTING, made_by=by):
            uow.record("operations", "batch_confirmed", batch=batch.pk)
            outbox.enqueue(by.merchant, BATCH_JOB, batch.pk)


def rows_left(batch: Batch) -> QuerySet[BatchRow]:
    good = batch.rows.filter(fault="")
    if batch.stage == Batch.Stage.QUOTING:
        return good.filter(amount_minor=None)
    return good.filter(case=None)


def run_batch(job: Job) -> timedelta | None:
    batch = Batch.of(job.merchant).select_related("made_by__merchant").get(pk=job.subject)
    quoting = batch.stage == Batch.Stage.QUOTING
    if not quoting and batch.stage != Batch.Stage.REQUESTING:
        return None
    deadline = time.monotonic() + TURN_SECONDS
    for row in rows_left(batch)[:500]:
        try:
            (_quote if quoting else _request)(row, batch.made_by)
        except (Conflict, Forbidden, Invalid) as problem:
            row.fault = problem.message
        row.save()
        if time.monotonic() > deadline:
            break
    if rows_left(batch).exists():
        return timedelta(0)
    if quoting:
        _leave_out_repeated_rows(batch)
    over = Batch.Stage.QUOTED if quoting else Batch.Stage.REQUESTED
    Batch.all_merchants.filter(pk=batch.pk, stage=batch.stage).update(stage=over)
    return None


def _leave_out_repeated_rows(batch: Batch) -> None:
    """Compare the rows again: the dry run has fetched purchases whose other names we lacked."""
    requests = dict(batch.rows.filter(fault="").values_list("number", "request"))
    for number, fault in repeated_rows(requests, batch.merchant).items():
        batch.rows.filter(number=number).update(fault=fault)


def _quote(row: BatchRow, by: Actor) -> None:
    answer = quote_unless_repeat(RequestDocument.read(row.request), by=by)
    if answer.proposal is None:
        refusal = (
            answer.evaluation.deciding if answer.evaluation.verdict == Verdict.REFUSED else None
        )
        unconfirmed = "The gateway did not answer, or the payment has not cleared yet."
        raise Invalid(refusal.detail if refusal else unconfirmed)
    row.amount_minor, row.currency = answer.proposal.amount_minor, answer.proposal.currency
    case = answer.assessment.case
    if case.order and "order" in row.request:  # what is confirmed is the order that was quoted
        row.request["order"] = case.order.reference
    earlier = Case.of(by.merchant).exclude(state__in=Case.ABANDONED)
    earlier = earlier.filter(**{"order": case.order} if case.order else {"payment": case.payment})
    warnings = answer.evaluation.remarks
    if why := why_not_in_bulk(case, answer.proposal, answer.evaluation.checks):
        warnings = [*dict.fromkeys(["It cannot be approved in bulk.", why, *warnings])]
    if other := earlier.order_by("pk").last():
        warnings.insert(0, f"This purchase already has a case, which is {other.state}.")
    row.warning = " ".join(warnings)


def _request(row: BatchRow, by: Actor) -> None:
    """Request the row's refund, under a key by which a repeat after a crash finds the case."""
    key = f"{Case.BATCH_KEY}{row.batch_id}:{row.number}"
    request = RequestDocument.read(row.request)
    row.case, _ = request_refund(request, key=key, by=by, refuse_repeat=True)
