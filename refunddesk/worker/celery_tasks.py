"""Celery tasks. They carry no data: the outbox says what is to be done."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from celery import shared_task
from django.db import OperationalError, close_old_connections

from refunddesk.worker import runner
from refunddesk.worker import sweep as worker_sweep
from workflows.outbox import TASKS, Lane, wake

logger = logging.getLogger(__name__)


@contextmanager
def _database() -> Iterator[None]:
    close_old_connections()
    try:
        yield
    except OperationalError:
        logger.warning("The database did not answer; the next sweep will find the work.")


@_database()
def _take_turn(lane: Lane) -> None:
    if runner.drain(lane):
        wake(lane)  # go to the back of the queue, so that the sweep gets its turn


@shared_task(name=TASKS[Lane.SENDING])
def submit() -> None:
    _take_turn(Lane.SENDING)


@shared_task(name=TASKS[Lane.FOLLOWING])
def follow() -> None:
    """Process webhooks, poll pending refunds, and expire or redraft cases."""
    _take_turn(Lane.FOLLOWING)


@shared_task(name=TASKS[Lane.MAIL])
def mail() -> None:
    _take_turn(Lane.MAIL)


@shared_task(name=TASKS[Lane.CALLBACKS])
def call_back() -> None:
    _take_turn(Lane.CALLBACKS)


@shared_task(name=TASKS[Lane.ERRANDS])
def run_errands() -> None:
    _take_turn(Lane.ERRANDS)


@shared_task(name=TASKS[Lane.CHORES])
def do_chores() -> None:
    _take_turn(Lane.CHORES)


@shared_task(name="refunddesk.sweep")
def sweep() -> None:
    with _database():
        worker_sweep.sweep()
