"""Which cases get a return label."""

from connectors.carrier import Carrier
from connectors.kinds import kinds_of
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.presentation.case_wording import may_ask_for_goods
from refunds.context import RefundContext
from refunds.models import Case
from refunds.returned_goods import on_its_way
from workflows import outbox
from workflows.events import CaseChanged

_CARRIERS = kinds_of(Carrier)


def wants_label(context: RefundContext, case: Case) -> bool:
    return case.awaits_goods and may_ask_for_goods(case) and not on_its_way(context, case)


def queue_return_label(change: CaseChanged) -> None:
    case = change.case
    carriers = [c for c in change.connections if c.kind in _CARRIERS]
    if not (carriers and case.return_asked_at):
        return
    earlier = list(case.tasks.filter(kind=IntegrationTask.Kind.BUY_LABEL))
    if not wants_label(change.context, case):  # so that one which waits for a person ends by itself
        outbox.enqueue(
            change.uow.merchant, tasks.TASK_JOB, *(e.pk for e in earlier if not e.ended_at)
        )
    elif all(task.status == IntegrationTask.Status.SKIPPED for task in earlier):
        carrier = earlier[0].connection if earlier else carriers[0]
        tasks.add(change.uow, case, IntegrationTask.Kind.BUY_LABEL, carrier, key=str(len(earlier)))
