"""Track a return label. A scan shows where a parcel is, and never what is in it."""

from collections.abc import Mapping
from datetime import timedelta

from connectors.carrier import Carrier, Label, Progress
from connectors.connector import NotFound
from core.models import Connection
from refunddesk.returns.models import ReturnLabel
from refunds.models import Case, Receipt
from refunds.returned_goods import allocate_goods
from workflows import backoff, follow_ups, job_kinds, outbox
from workflows.case_file import CaseFile, open_case
from workflows.connections import connector_of, use_connector
from workflows.job_kinds import JobKind, Queue
from workflows.models import FollowUp, Job

POLLED_FOR = timedelta(days=60)
"""After its case was decided. A webhook is heeded for ever."""

TRACK_JOB = JobKind("track", Queue.INTEGRATION_TASKS)  # a case's return label


def receive(connection: Connection, body: bytes, headers: Mapping[str, str]) -> None:
    """Queue a read of the label that a carrier's webhook names, so repeats do no harm."""
    if shipment := connector_of(connection, Carrier).shipment_in_webhook(body, headers):
        ours = ReturnLabel.of(connection.merchant).filter(connection=connection, shipment=shipment)
        outbox.enqueue(connection.merchant, TRACK_JOB, *ours.values_list("pk", flat=True))


def track(job: Job) -> timedelta | None:
    case = Case.all_merchants.select_related("merchant").get(pk=job.subject)
    return backoff.poll_delay(job.runs) if read(case) else None


def read(case: Case) -> bool:
    """Ask the carrier about the case's label, if it has one. Returns whether to ask again."""
    rows = ReturnLabel.all_merchants.select_related("connection__merchant")
    if (row := rows.filter(case=case, purchases__gt=0).first()) is None:
        return False
    try:
        with use_connector(row.connection, Carrier) as carrier:
            label = carrier.read_label(row.shipment)
    except NotFound:
        with open_case(case) as file:
            _flag(file, f"{row.connection.name} no longer knows the label. Has its key changed?")
        return False
    if label is None:
        return False
    with open_case(case) as file:
        record(file, label)
        if label.progress == Progress.DELIVERED or _received(file):
            return False
        return not file.case.done or file.uow.now < file.case.changed_at + POLLED_FOR


def record(file: CaseFile, label: Label) -> None:
    row = ReturnLabel.all_merchants.select_for_update().get(case=file.case)
    before, row.read_at = row.progress, file.uow.now
    if row.bought_at is None:
        row.bought_at, row.carrier, row.cost = file.uow.now, label.carrier, label.cost
        row.url, row.progress = label.url, Progress.UNUSED
        file.record("label_bought", carrier=label.carrier, cost=label.cost)
    if row.url:  # unless it was erased
        row.tracking_code, row.tracking_url = label.tracking_code, label.tracking_url
    # Reads can overtake each other, so a parcel never goes back to unused, or on from delivered.
    if label.progress not in (before, Progress.UNUSED) and before != Progress.DELIVERED:
        row.progress = label.progress
        file.record(f"parcel_{label.progress}")
        _moved(file, label.progress)
    row.save()


def _moved(file: CaseFile, progress: Progress) -> None:
    case = file.case
    if progress == Progress.ASTRAY:
        if not _received(file):
            _flag(file, "The carrier says that the parcel is lost, cancelled or going back.")
        return
    case.parcel = progress
    file.touch()
    if case.state in Case.ABANDONED:
        _flag(file, f"The customer's parcel was {progress}, though this case is {case.state}.")
    elif progress == Progress.DELIVERED and case.accepted_holds and case.waiting_for == "received":
        detail = "The parcel was delivered. Record what was in it: the refund waits only for that."
        follow_ups.raise_for(file.uow, case, FollowUp.Kind.RETURN_LATE, detail)
    outbox.enqueue(case.merchant, job_kinds.ADVANCE, case.pk)


def _received(file: CaseFile) -> bool:
    share = allocate_goods(file.context, Receipt.Status.RECEIVED, also=file.case).get(file.case.pk)
    return bool(share and share.lines)


def _flag(file: CaseFile, detail: str) -> None:
    follow_ups.raise_for(file.uow, file.case, FollowUp.Kind.RETURN_PROBLEM, detail)
