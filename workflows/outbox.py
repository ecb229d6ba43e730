"""The outbox: effects are rows, written with their cause. A lost wake-up costs only time."""

import logging
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial

from celery import current_app
from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet, Value
from django.db.models.functions import Greatest
from django.utils import timezone
from kombu.exceptions import OperationalError
from redis import RedisError

from connectors.connector import ConnectorError
from core import prepared
from core.errors import Problem
from core.models import Merchant
from workflows.job_kinds import JobKind, Queue
from workflows.models import Job

logger = logging.getLogger(__name__)

WAKE_TASK = "refunddesk.drain"

_served_last: Counter[str] = Counter()  # in each queue, the fairness key whose turn it was


def enqueue(
    merchant: Merchant,
    kind: JobKind,
    *subjects: str,
    at: datetime | None = None,
    through: int | None = None,
    read_number: int = 0,
) -> None:
    """Ask for a job for each subject, in the caller's transaction, and wake a worker after it.

    `through` is the id of the connection that the work will wait on.
    """
    if not subjects:
        return
    now = timezone.now()
    due_at = max(at or now, now)
    prepared.insert(
        [
            Job(
                merchant=merchant,
                kind=kind.name,
                queue=kind.queue,
                fairness_key=through or -merchant.pk,
                subject=subject,
                clock_at=now,
                read_number=read_number,
                due_at=due_at,
            )
            for subject in sorted({*subjects})
        ],
        on_conflict="ON CONFLICT (kind, subject) DO UPDATE SET"
        f" clock_at = {_later('workflows_job.clock_at', 'EXCLUDED.clock_at')},"
        " read_number = EXCLUDED.read_number, due_at = EXCLUDED.due_at, request = EXCLUDED.request",
    )
    if due_at - now < settings.SWEEP:  # the sweep finds later ones
        for _ in range(min(len(subjects), kind.queue.threads)):
            transaction.on_commit(partial(wake, kind.queue, after=due_at - now))


def _later(one: str, other: str) -> str:
    return f"{'MAX' if connection.vendor == 'sqlite' else 'GREATEST'}({one}, {other})"


def wake(queue: Queue, *, after: timedelta | None = None) -> None:
    """Tell a Celery worker that there is work. Without Redis, `serve` watches the table itself."""
    if not settings.REDIS_URL:
        return
    name, delay = queue.value, after.total_seconds() if after else None
    try:
        current_app.send_task(
            WAKE_TASK, [name], queue=name, countdown=delay, retry=False, ignore_result=True
        )
    except (OperationalError, RedisError):
        logger.warning("Redis did not answer; the next sweep will find the work.")


def due(now: datetime) -> QuerySet[Job]:
    """Return the jobs that wait for a worker."""
    return Job.all_merchants.filter(~Job.leased_at(now), due_at__lte=now)


def lease(queue: Queue, *, passing: Sequence[int] = ()) -> Job | None:
    """Lease the oldest job of the next fairness key that has one, so that no burst starves another.

    Keys in `passing` miss their turn. Every job is safe to run twice, even at once.
    """
    now = timezone.now()
    start, end = map(connection.ops.adapt_datetimefield_value, (now, now + Job.lease_length()))
    wanted = f"WHERE id NOT IN ({', '.join(['%s'] * len(passing))})" if passing else ""
    # One statement, since workers run this more often than anything else. The inner limits keep
    # the keys in their order, and the search from going past the first that has work.
    sql = f"""
        UPDATE workflows_job
        SET lease_until = %s, clock_at = {_later("clock_at", "%s")}, runs = runs + 1 WHERE id = (
            SELECT job FROM (
                SELECT (
                    SELECT id FROM workflows_job
                    WHERE party = turn.id AND lane = %s AND due_at <= %s
                        AND (lease_until IS NULL OR lease_until <= %s)
                    ORDER BY due_at LIMIT 1
                    {"FOR UPDATE SKIP LOCKED" if connection.vendor == "postgresql" else ""}
                ) AS job
                FROM (
                    SELECT id FROM (
                        SELECT id FROM core_connection UNION ALL SELECT -id FROM core_merchant
                    ) fairness_keys {wanted} ORDER BY id <= %s, id LIMIT 1000000
                ) turn
                LIMIT 1000000
            ) oldest WHERE job IS NOT NULL LIMIT 1
        ) RETURNING {", ".join(str(field.column) for field in Job._meta.concrete_fields)}
    """  # noqa: S608
    for job in Job.all_merchants.raw(
        sql.strip(), [end, start, str(queue), start, start, *passing, _served_last[queue]]
    ):
        _served_last[queue] = job.fairness_key
        return job
    return None


def explain_failure(job: Job, error: Exception) -> str:
    """Return the cause in words fit to store. A bug's own words go only to the log."""
    if isinstance(error, ConnectorError | Problem):
        return str(error)
    logger.error("The %s job for %s failed.", job.kind, job.subject, exc_info=error)
    return f"{type(error).__name__}; the server's log has the details."


def finish(job: Job, *, again_in: timedelta | None, error: str = "") -> None:
    """End a run. If the job was asked for again meanwhile, it stays due."""
    if again_in is None and _delete(job):
        return
    leased = Job.all_merchants.filter(pk=job.pk, lease_until=job.lease_until)
    unchanged = leased.filter(request=job.request)
    now = timezone.now()
    result = {
        "clock_at": Greatest("clock_at", Value(now)),
        "lease_until": None,
        "error": error[:300],
        "failures": job.failures + 1 if error else 0,
    }
    if again_in is None or not unchanged.update(due_at=now + again_in, **result):
        leased.update(**result)
    elif again_in <= 2 * settings.SWEEP:
        wake(Queue(job.queue), after=again_in)


def _delete(job: Job) -> bool:
    lease_until = connection.ops.adapt_datetimefield_value(job.lease_until)
    request = Job._meta.get_field("request").get_db_prep_value(job.request, connection)
    with connection.cursor() as cursor:
        cursor.execute(
            "DELETE FROM workflows_job WHERE id = %s AND lease_until = %s AND request = %s",
            [job.pk, lease_until, request],
        )
        return bool(cursor.rowcount)
