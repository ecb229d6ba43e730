"""Running jobs. Celery workers and the embedded threads both come through here."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.db import IntegrityError

from connectors.gateway import GatewayError
from core.errors import Problem
from core.steps import begin
from workflows import follow_ups, notices, outbox
from workflows.connections import Paused
from workflows.following import polling, sync, webhooks
from workflows.models import FollowUp, Job
from workflows.review import deadlines
from workflows.sending import submitting

logger = logging.getLogger(__name__)

STALLED_AFTER = 5
"""Failures in a row. The job is still tried again after that, but a person is told."""
TURN_SECONDS = 5

HANDLERS: dict[str, Callable[[Job], timedelta | None]] = {
    Job.Kind.SEND: submitting.send_leg,
    Job.Kind.ADVANCE: polling.advance_case,
    Job.Kind.FOLLOW: polling.follow_case,
    Job.Kind.READ: webhooks.read_prompted,
    Job.Kind.SYNC: sync.sync_connection,
    Job.Kind.NOTIFY: notices.notify_owners,
    Job.Kind.DEADLINE: deadlines.escalate,
}
"""Each returns how soon to run again, or None when it is done."""


def drain(lane: outbox.Lane) -> bool:
    """Run due jobs for one turn, and say whether any may be left."""
    deadline = time.monotonic() + TURN_SECONDS
    while job := outbox.claim(lane):
        run(job)
        if time.monotonic() > deadline:
            return True
    return False


def run(job: Job) -> None:
    try:
        again_in = HANDLERS[job.kind](job)
    except Paused:  # it has a follow-up of its own
        _succeeded(job, outbox.backoff(job.runs))
    except (GatewayError, Problem) as error:
        _failed(job, str(error))
    except Exception as error:
        logger.exception("The %s job for %s failed.", job.kind, job.subject)
        _failed(job, f"{type(error).__name__}; the server's log has the details.")
    else:
        _succeeded(job, again_in)


def _failed(job: Job, error: str) -> None:
    outbox.finish(job, again_in=outbox.backoff(job.failures + 1), error=error)
    if job.failures + 1 < STALLED_AFTER:
        return
    detail = f"The {job.kind} job for {job.subject}, and maybe others, keeps failing: {error}"
    try:
        with begin(job.merchant) as step:  # one for each kind of job, however many have stalled
            follow_ups.raise_for(step, None, FollowUp.Kind.STALLED, detail, subject=job.kind)
    except IntegrityError:
        logger.info("Another worker has just reported the stalled %s jobs.", job.kind)


def _succeeded(job: Job, again_in: timedelta | None) -> None:
    outbox.finish(job, again_in=again_in)
    stalled = Job.of(job.merchant).filter(kind=job.kind, failures__gte=STALLED_AFTER)
    if job.failures >= STALLED_AFTER and not stalled.exists():
        with begin(job.merchant) as step:
            follow_ups.close(step, job.kind, [FollowUp.Kind.STALLED])
