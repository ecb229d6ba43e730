"""The tasks that a case has in its order's shop."""

from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunds.models import CaseState
from workflows.events import CaseChanged


def queue_shop_tasks(change: CaseChanged) -> None:
    case = change.case
    copy, proposal = change.context.order.shop_copy if change.context.order else None, case.proposal
    if copy is None or proposal is None:
        return
    shop = next(connection for connection in change.connections if connection.pk == copy.connection)
    for_goods = bool(proposal.lines or case.ask.shipping) and not proposal.remainder
    if for_goods and case.state in (CaseState.PROPOSED, CaseState.WAITING, CaseState.APPROVED):
        tasks.add(change.uow, case, IntegrationTask.Kind.COMPARE_AMOUNT, shop, proposal.pk)
    if case.state == CaseState.VERIFIED:
        tasks.add(change.uow, case, IntegrationTask.Kind.UPDATE_SHOP, shop)
