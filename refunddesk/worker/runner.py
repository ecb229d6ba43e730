"""Running jobs. Celery workers and the embedded threads both come through here."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from connectors.connector import ConnectorError
from core import logs
from core.errors import Problem
from refunddesk.admin import backtest_jobs
from refunddesk.billing import invoices
from refunddesk.bulk import batches
from refunddesk.callbacks import deliver
from refunddesk.chat.send import tell_of_follow_up
from refunddesk.clients import one_time_codes
from refunddesk.disputes import respond
from refunddesk.exams import exams
from refunddesk.finance.jobs import settle
from refunddesk.gateway_sync import sync, webhooks
from refunddesk.notifications import send_email
from refunddesk.restores import detection
from refunddesk.returns import tracking
from refunddesk.shops import order_sync
from refunddesk.staff import cover, legal_deadlines, notices, reminders
from refunddesk.tickets import ticket_sync
from refunddesk.worker import task_runner
from refunddesk.worker.fairness import POOL_OF
from workflows import outbox
from workflows.advance import jobs
from workflows.connections import Paused
from workflows.models import Job
from workflows.submit import gateway_balance
from workflows.submit.send import send_leg

logger = logging.getLogger(__name__)

TURN_SECONDS = 5
GATEWAY_READS = (
    *(Job.Kind.SYNC, Job.Kind.SETTLE, Job.Kind.FUNDS),
    *(Job.Kind.READ, Job.Kind.INVOICE, Job.Kind.FOLLOW),
)
PROMPT_RETRIES, LONGEST_RETRY_SWEEPS = 16, 720
"""A read that has failed for hours, as for lack of a permission, must not use up a month's."""

HANDLERS: dict[str, Callable[[Job], timedelta | None]] = {
    Job.Kind.SEND: send_leg,
    Job.Kind.ADVANCE: jobs.advance_case,
    Job.Kind.FOLLOW: jobs.follow_case,
    Job.Kind.READ: webhooks.read_prompted,
    Job.Kind.COPY_ORDER: order_sync.copy_prompted,
    Job.Kind.SYNC: sync.sync_connection,
    Job.Kind.INVOICE: invoices.read_prompted,
    Job.Kind.FUNDS: gateway_balance.look_again,
    Job.Kind.NOTIFY: notices.notify_owners,
    Job.Kind.DEADLINE: legal_deadlines.escalate,
    Job.Kind.REMIND: reminders.remind,
    Job.Kind.COVER: cover.hand_over,
    Job.Kind.DEFEND: respond.defend,
    Job.Kind.CALLBACK: deliver.deliver,
    Job.Kind.MESSAGE: send_email.send_message,
    Job.Kind.ERRAND: task_runner.perform,
    Job.Kind.TRACK: tracking.track,
    Job.Kind.TELL_TEAM: tell_of_follow_up,
    Job.Kind.TICKET: ticket_sync.read_prompted,
    Job.Kind.TICKETS: ticket_sync.poll,
    Job.Kind.CODE: one_time_codes.send_code,
    Job.Kind.BATCH: batches.run_batch,
    Job.Kind.BACKTEST: backtest_jobs.run_backtest,
    Job.Kind.SETTLE: settle,
    Job.Kind.RESTORE: detection.weigh_evidence,
    Job.Kind.EXAM: exams.abandon_overdue,
}
"""Each returns how soon to run again, or None when it is done."""


def drain(lane: outbox.Lane) -> bool:
    """Run due jobs for one turn, and say whether any may be left."""
    deadline = time.monotonic() + TURN_SECONDS
    while job := POOL_OF[lane].claim(lane):
        run_and_release(job)
        if time.monotonic() > deadline:
            return True
    return False


def run_and_release(job: Job) -> None:
    try:
        run(job)
    finally:
        POOL_OF[job.lane].release(job)


def run(job: Job) -> None:
    with logs.about(job=job.kind, subject=job.subject):
        _run(job)


def _run(job: Job) -> None:
    try:
        again_in = HANDLERS[job.kind](job)
    except Paused:  # it has a follow-up of its own
        outbox.finish(job, again_in=outbox.backoff(job.runs))
    except (ConnectorError, Problem) as error:
        _failed(job, str(error))
    except Exception as error:
        logger.exception("The %s job for %s failed.", job.kind, job.subject)
        _failed(job, f"{type(error).__name__}; the server's log has the details.")
    else:
        outbox.finish(job, again_in=again_in)


def _failed(job: Job, error: str) -> None:
    logger.info("A job failed, and will be tried again.", extra={"facts": {"cause": error}})
    again_in = outbox.backoff(job.failures + 1)
    if job.kind in GATEWAY_READS:
        lasting = outbox.doubling(job.failures - PROMPT_RETRIES, most=LONGEST_RETRY_SWEEPS)
        again_in = max(again_in, lasting) if job.failures > PROMPT_RETRIES else again_in
    outbox.finish(job, again_in=again_in, error=error)
