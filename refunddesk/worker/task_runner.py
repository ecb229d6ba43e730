"""Running an errand: take a lease, call out, record what came of it."""

import logging
from dataclasses import dataclass
from datetime import timedelta
from typing import assert_never

from django.conf import settings

from connectors.connector import ConnectorError, NotFound, Unsupported
from core.errors import Problem
from core.unit_of_work import UnitOfWork, begin
from refunddesk.billing import billing_tasks
from refunddesk.chat import send
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.integration_tasks.tasks import Done, Later, NeedsPerson, Performer, Result, Skipped
from refunddesk.returns import buy_label
from refunddesk.shops import record_keeping, shop_tasks
from refunddesk.tickets import replies
from workflows import backoff, follow_ups
from workflows.connections import Disconnected
from workflows.models import FollowUp, Job

logger = logging.getLogger(__name__)

Status = IntegrationTask.Status

LEASE = 10
"""In gateway timeouts: an errand can take several calls."""
OWNED_AFTER = 3
"""Failures in a row. It is still tried again after that."""

PERFORMERS: dict[str, Performer] = {
    IntegrationTask.Kind.CREDIT_NOTE: billing_tasks.issue_credit_note,
    IntegrationTask.Kind.END_SUBSCRIPTION: billing_tasks.end_subscription,
    IntegrationTask.Kind.UPDATE_SHOP: shop_tasks.update_shop,
    IntegrationTask.Kind.COMPARE_AMOUNT: shop_tasks.compare_amount,
    IntegrationTask.Kind.BUY_LABEL: buy_label.buy_label,
    IntegrationTask.Kind.REPORT_REFUND: record_keeping.report_refund,
    IntegrationTask.Kind.RESTOCK: record_keeping.restock,
    IntegrationTask.Kind.TELL_TEAM: send.tell_of_case,
    IntegrationTask.Kind.ANSWER_TICKET: replies.answer,
}
_RECORDS = (
    IntegrationTask.Kind.UPDATE_SHOP,
    IntegrationTask.Kind.REPORT_REFUND,
    IntegrationTask.Kind.RESTOCK,
)
"""These write a refund, or its goods, into another system's books."""


@dataclass(frozen=True)
class _Failed:
    detail: str


def perform(job: Job) -> timedelta | None:
    with begin(job.merchant) as uow:
        task = tasks.locked(job.subject)
        if task.ended_at:
            return None
        neighbours = task.case.errands.filter(connection=task.connection_id)
        if neighbours.filter(lease_until__gt=uow.now).exists():
            return settings.SWEEP
        task.attempts += 1
        task.lease_until = uow.now + LEASE * settings.GATEWAY_TIMEOUT
        task.save()

    result = _attempt(task)

    with begin(job.merchant) as uow:
        fresh = tasks.locked(task.pk)
        if fresh.ended_at or fresh.attempts != task.attempts:  # the lease lapsed meanwhile
            return None if fresh.ended_at else settings.SWEEP
        fresh.lease_until = None
        return _record(uow, fresh, result)


def _would_record_test_money(task: IntegrationTask) -> bool:
    """A live shop may still be told of its own test orders."""
    case, connection = task.case, task.connection
    if case.live or not connection.live or task.kind not in _RECORDS:
        return False
    return not case.legs.filter(payment__connection=connection, payment__test=True).exists()


def _attempt(task: IntegrationTask) -> Result | _Failed:
    if _would_record_test_money(task):
        return Skipped(f"This case is a test, and {task.connection.name} is live.")
    try:
        return PERFORMERS[task.kind](task)
    except (NotFound, Unsupported, Disconnected) as error:
        return NeedsPerson(str(error))
    except (ConnectorError, Problem) as error:
        return _Failed(str(error))
    except Exception as error:
        logger.exception("The errand %s of %s failed.", task.pk, task.case_id)
        return _Failed(f"{type(error).__name__}; the server's log has the details.")


def _record(uow: UnitOfWork, task: IntegrationTask, result: Result | _Failed) -> timedelta | None:
    task.detail = result.detail[:300]
    again_in: timedelta | None = None
    match result:
        case Done() | Skipped():
            status = Status.DONE if isinstance(result, Done) else Status.SKIPPED
            tasks.end(uow, task, status, result.detail)
            return None
        case Later(wait=again_in):
            task.failures = 0
        case NeedsPerson():
            _give_owner(uow, task, "Put that right and try again, or do it by hand.")
        case _Failed():
            task.failures += 1
            again_in = backoff.poll_delay(task.failures)
            if task.failures >= OWNED_AFTER:
                _give_owner(uow, task, "We keep trying. If you do it by hand, say so here.")
        case _:
            assert_never(result)
    task.save()
    return again_in


def _give_owner(uow: UnitOfWork, task: IntegrationTask, advice: str) -> None:
    task.status = Status.OWNED
    detail = f"{task.get_kind_display()} ({task.connection.name}): {task.detail} {advice}"
    follow_ups.raise_for(uow, task.case, FollowUp.Kind.ERRAND_FAILED, detail, subject=task.pk)
