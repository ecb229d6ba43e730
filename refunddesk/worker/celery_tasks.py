"""Runs the worker inside Celery. A message names a queue at most: the outbox says what to do."""

from celery import shared_task, signals

from refunddesk.worker.dispatch import Worker
from workflows.job_kinds import Queue

_worker = Worker(sweeps_by_itself=False)


@shared_task(name="refunddesk.wake")
def wake(queue: str, count: int) -> None:
    _worker.wake(Queue(queue), count)


@shared_task(name="refunddesk.sweep")
def sweep() -> None:
    _worker.sweep_soon()


@signals.worker_init.connect
def _start(**_: object) -> None:
    _worker.start()


@signals.worker_shutting_down.connect
def _stop(**_: object) -> None:
    _worker.stop()


@signals.worker_shutdown.connect
def _join(**_: object) -> None:
    _worker.join()
