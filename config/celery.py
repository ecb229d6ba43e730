"""The Celery app. Its messages are only wake-ups, so losing one loses nothing.

It reads the environment and not Django's settings, so that beat need not import them.
"""

import logging
import os

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from config.redis_url import verifying

logger = logging.getLogger(__name__)

app = Celery("refunddesk", fixups=[])  # Django's would set it up in beat too, and no task queries
app.conf.update(
    broker_url=verifying(os.environ.get("REDIS_URL", "")) or "memory://",
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
        "max_retries": 0,
        "ack_emulation": False,  # keeping a copy until it is acknowledged takes two round trips
    },
    task_ignore_result=True,
    task_default_queue="refunddesk",
    worker_cancel_long_running_tasks_on_connection_loss=True,  # none is acknowledged late
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_pool="solo",  # a task only passes its message on to the worker's own threads
    worker_prefetch_multiplier=0,
)
app.set_default()


def wake(queue: str, count: int) -> None:
    """Tell a worker that jobs are due."""
    try:
        app.send_task("refunddesk.wake", [str(queue), count], retry=False, ignore_result=True)
    except (OperationalError, RedisError):
        logger.warning("Redis did not answer; a worker will find the work by itself.")
