"""Gives the Celery app its one periodic task. `serve` has checked the period in the environment."""

import os
from datetime import datetime, timedelta

from celery.schedules import schedule

from config.celery import app


class Every(schedule):
    """A period that is also due when its last run lies in the future, by a clock that was fast."""

    def remaining_estimate(self, last_run_at: datetime) -> timedelta:
        left: timedelta = super().remaining_estimate(last_run_at)
        return left if left.total_seconds() <= self.seconds else timedelta(0)


_seconds = float(os.environ.get("REFUNDDESK_SWEEP_SECONDS") or 30)
app.conf.update(
    beat_schedule={
        "sweep": {
            "task": "refunddesk.sweep",
            "schedule": Every(timedelta(seconds=_seconds)),
            "options": {"expires": 10 * _seconds},
        }
    },
    beat_scheduler="celery.beat:Scheduler",  # keeps no file
)
