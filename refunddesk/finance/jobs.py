"""Run the settlement job, whose subject is a task and an id, such as `match:3`."""

from datetime import timedelta

from core.models import Connection
from ledger.models import Report
from refunddesk.finance import match_reports, pull_reports, uploads
from workflows.models import Job


def run_settlement_job(job: Job) -> timedelta | None:
    connections = Connection.all_merchants.select_related("merchant")
    match job.subject.split(":"):
        case "pull", key:
            return pull_reports.pull_daily(connections.get(pk=key))
        case "pull_now", key:
            return pull_reports.pull_until(connections.get(pk=key), job.due_at)
        case "pull_again", key:
            reports = Report.all_merchants.select_related("connection__merchant")
            pull_reports.pull_again(reports.get(pk=key))
        case "upload", key:
            uploads.import_upload(key)
        case "match", key:
            connection = connections.get(pk=key)
            with match_reports.begin_on_books(connection, None) as uow:
                match_reports.match(uow, connection)
        case _:
            raise ValueError(f"{job.subject} is no task of settlement.")
    return None
