"""The one loop that runs jobs, for Celery workers and embedded threads alike."""

import logging
import threading
import time

from connectors.connector import ConnectorError
from core import logs
from core.errors import Problem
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
    kind, cause = _KINDS.get(job.kind), None
    with logs.about(job=job.kind, subject=job.subject):
        try:
            again_in = JOBS[_KINDS[job.kind]](job)
        except Paused:  # it has a follow-up of its own
            again_in = backoff.after_failure(job.runs)
        except (ConnectorError, Problem) as error:
            cause = str(error)
        except Exception as error:
            logger.exception("The %s job for %s failed.", job.kind, job.subject)
            cause = f"{type(error).__name__}; the server's log has the details."
        if cause is not None:
            logger.info("A job failed, and will be tried again.", extra={"facts": {"cause": cause}})
            again_in = (kind.retry if kind else backoff.after_failure)(job.failures + 1)
        outbox.finish(job, again_in=again_in, error=cause or "")
