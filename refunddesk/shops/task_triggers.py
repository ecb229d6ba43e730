"""The errands that a case has in its order's shop."""

from core.models import Connection
from core.unit_of_work import UnitOfWork
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunds.context import RefundContext
from refunds.models import Case, CaseState


def plan(
    uow: UnitOfWork, context: RefundContext, case: Case, connections: list[Connection]
) -> None:
    copy, proposal = context.order.shop_copy if context.order else None, case.proposal
    if copy is None or proposal is None:
        return
    shop = next(connection for connection in connections if connection.pk == copy.connection)
    for_goods = bool(proposal.lines or case.ask.shipping) and not proposal.remainder
    if for_goods and case.state in (CaseState.PROPOSED, CaseState.WAITING, CaseState.APPROVED):
        tasks.add(uow, case, IntegrationTask.Kind.COMPARE_AMOUNT, shop, proposal.pk)
    if case.state == CaseState.VERIFIED:
        tasks.add(uow, case, IntegrationTask.Kind.UPDATE_SHOP, shop)
