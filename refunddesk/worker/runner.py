"""The one loop that runs jobs, for Celery workers and embedded threads alike."""

import logging
import threading
import time

from core import logs
from refunddesk.worker.fairness import POOLS
from refunddesk.worker.registry import JOBS
from workflows import backoff, outbox
from workflows.connections import Paused
from workflows.job_kinds import Queue
from workflows.models import Job

logger = logging.getLogger(__name__)

TURN_SECONDS = 5

_KINDS = {kind.name: kind for kind in JOBS}


def drain(queue: Queue, first: Job | None = None, stop: threading.Event | None = None) -> bool:
    """Run a queue's due jobs for one turn, and say whether any may be left.

    `first` is a job that the caller has already leased from the queue's pool.
    """
    pool, deadline = POOLS[queue.pool], time.monotonic() + TURN_SECONDS
    job = first or pool.lease(queue)
    while job:
        try:
            run(job)
        finally:
            pool.release(job)
        if time.monotonic() > deadline or (stop and stop.is_set()):
            return True
        job = pool.lease(queue)
    return False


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
