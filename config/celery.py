"""The Celery app. Its messages are only wake-ups, so losing one loses nothing."""

import os
from datetime import datetime, timedelta

import kombu
from celery import Celery
from celery.schedules import schedule
from django.conf import settings

from workflows.job_kinds import Queue

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")


class Every(schedule):
    """A period that is also due when its last run lies in the future, by a clock that was fast."""

    def remaining_estimate(self, last_run_at: datetime) -> timedelta:
        left: timedelta = super().remaining_estimate(last_run_at)
        return left if left.total_seconds() <= self.seconds else timedelta(0)


app = Celery("refunddesk")
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://",
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0},
    imports=["refunddesk.worker.celery_tasks"],
    task_ignore_result=True,
    task_queues=[kombu.Queue(queue.value) for queue in Queue],
    task_default_queue=Queue.SENDING.value,
    worker_cancel_long_running_tasks_on_connection_loss=True,  # none is acknowledged late
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    beat_schedule={
        "sweep": {
            "task": "refunddesk.sweep",
            "schedule": Every(settings.SWEEP),
            "options": {"expires": 10 * settings.SWEEP.total_seconds()},
        }
    },
    beat_scheduler="celery.beat:Scheduler",  # keeps no file
)
app.conf["CELERY_DB_REUSE_MAX"] = 10_000  # or Celery reconnects around every task
app.set_default()
