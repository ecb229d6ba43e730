"""Runs a job, and stores how it ended."""

import logging

from core import logs
from refunddesk.worker.registry import JOBS
from workflows import backoff, outbox
from workflows.connections import Paused
from workflows.job_kinds import Queue
from workflows.models import Job

logger = logging.getLogger(__name__)

_KINDS = {kind.name: kind for kind in JOBS}


def drain(queue: Queue) -> None:
    """Run a queue's due jobs on this thread, one after another."""
    while job := outbox.lease(queue):
        run(job)


def run(job: Job) -> None:
    """Call a leased job's handler, then delete the job or set when it runs again."""
    with logs.about(job=job.kind, subject=job.subject):
        cause = ""
        try:
            again_in = JOBS[_KINDS[job.kind]](job)
        except Paused:  # it has a follow-up of its own
            again_in = backoff.after_failure(job.runs)
        except Exception as error:
            cause = outbox.explain_failure(job, error)
            logger.info("A job failed, and will be tried again.", extra={"facts": {"cause": cause}})
            retry = _KINDS[job.kind].retry if job.kind in _KINDS else backoff.after_failure
            again_in = retry(job.failures + 1)
        outbox.finish(job, again_in=again_in, error=cause)
