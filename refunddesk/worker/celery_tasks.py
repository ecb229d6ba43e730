"""The Celery tasks. A message names a queue at most: the outbox says what is to be done."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from celery import shared_task
from django.db import OperationalError, close_old_connections

from refunddesk.worker import runner
from refunddesk.worker.sweep import sweep
from workflows import outbox
from workflows.job_kinds import Queue

logger = logging.getLogger(__name__)


@contextmanager
def _database() -> Iterator[None]:
    close_old_connections()
    try:
        yield
    except OperationalError:
        logger.warning("The database did not answer; the next sweep will find the work.")


@shared_task(name=outbox.WAKE_TASK)
def drain(queue: str) -> None:
    with _database():
        if runner.drain(Queue(queue)):
            outbox.wake(Queue(queue))  # go to the back, so that the sweep gets its turn


@shared_task(name="refunddesk.sweep")
def run_sweep() -> None:
    with _database():
        sweep()
