"""Which errands a case needs, decided in the transaction that moves it."""

from collections.abc import Callable

from django.db.models import QuerySet

from core.models import Connection
from core.prepared import prepared
from core.unit_of_work import UnitOfWork
from refunddesk.billing import task_triggers as billing_task_triggers
from refunddesk.chat import case_posts
from refunddesk.notifications import email_triggers
from refunddesk.returns.task_triggers import plan_label
from refunddesk.shops import task_triggers as shop_task_triggers
from refunddesk.shops.record_keeping import plan_reports, plan_restocking
from refunddesk.tickets import task_triggers as ticket_task_triggers
from refunds.context import RefundContext
from refunds.models import Case
from workflows.assess.repeats import prompt_twins
from workflows.propose.lapses import record_lapses

Planner = Callable[[UnitOfWork, RefundContext, Case, list[Connection]], None]
"""Gets all the merchant's connections, and makes no query if none of them concerns it."""

PLANNERS: list[Planner] = [
    billing_task_triggers.plan,
    email_triggers.plan,
    shop_task_triggers.plan,
    plan_label,
    plan_reports,
    plan_restocking,
    case_posts.plan,
    ticket_task_triggers.plan,
    prompt_twins,
    record_lapses,
]


def case_moved(uow: UnitOfWork, context: RefundContext, case: Case) -> None:
    if uow.merchant.practice:
        return
    connections = _connections(uow.merchant.pk)
    for planner in PLANNERS:
        planner(uow, context, case, connections)


def goods_recorded(uow: UnitOfWork, context: RefundContext, case: Case) -> None:
    """A receipt may come when no case has anywhere left to move."""
    if not uow.merchant.practice:
        plan_restocking(uow, context, case, list(Connection.active(uow.merchant)))


def case_passed_on(uow: UnitOfWork, context: RefundContext, case: Case) -> None:
    """It has another owner, and the same state."""
    case_posts.plan(uow, context, case, list(Connection.active(uow.merchant)))


@prepared
def _connections(merchant: int) -> QuerySet[Connection]:
    return Connection.active(merchant).order_by("name")
