"""Runs the worker under Celery. A message names a queue at most: the outbox says what to do."""

import signal
import sys

from celery import Celery, signals

from refunddesk.worker.dispatch import Worker
from workflows.job_kinds import Queue


def run(app: Celery, *, sweeps_by_itself: bool) -> int:
    """Pass Celery's messages to a worker until told to stop, and return the exit code."""
    worker = Worker(sweeps_by_itself=sweeps_by_itself)

    @app.task(name="refunddesk.wake")
    def wake(queue: str, count: int) -> None:
        worker.wake(Queue(queue), count)

    @app.task(name="refunddesk.sweep")
    def sweep() -> None:
        worker.sweep_soon()

    signals.worker_shutting_down.connect(lambda **_: worker.stop(), weak=False)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # until Celery has set its own handler
    consumer = app.Worker(
        quiet=True, without_gossip=True, without_mingle=True, without_heartbeat=True
    )
    worker.start()
    try:
        consumer.start()
    finally:
        worker.join()
    return consumer.exitcode or 0
