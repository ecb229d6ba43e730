"""Celery tasks. They carry no data: the outbox says what is to be done."""

from celery import shared_task
from django.db import close_old_connections

from workflows.background import running, sweeping
from workflows.outbox import TASKS, Lane, wake


def _take_turn(lane: Lane) -> None:
    close_old_connections()
    if running.drain(lane):
        wake(lane)  # go to the back of the queue, so that the sweep gets its turn


@shared_task(name=TASKS[Lane.SENDING])
def submit() -> None:
    _take_turn(Lane.SENDING)


@shared_task(name=TASKS[Lane.FOLLOWING])
def follow() -> None:
    """Process webhooks, poll pending refunds, and expire or redraft cases."""
    _take_turn(Lane.FOLLOWING)


@shared_task(name=TASKS[Lane.CHORES])
def do_chores() -> None:
    _take_turn(Lane.CHORES)


@shared_task(name="refunddesk.sweep")
def sweep() -> None:
    close_old_connections()
    sweeping.sweep()
