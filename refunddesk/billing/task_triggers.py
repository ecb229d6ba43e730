"""The tasks that the refund of an invoice leaves."""

from connectors.billing import Billing
from connectors.kinds import kinds_of
from refunddesk.billing.queries import invoices_of
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunds.models import CaseState, LegKind, LegState
from workflows.events import CaseChanged

_BEGUN = (CaseState.SUBMITTED, CaseState.VERIFIED, CaseState.FAILED)


def queue_billing_tasks(change: CaseChanged) -> None:
    uow, case = change.uow, change.case
    ending = case.proposal.ending if case.proposal and case.state in _BEGUN else None
    subscription = ending and ending["subscription"]
    if not (subscription or case.state == CaseState.VERIFIED):
        return
    billers = {c.pk for c in change.connections if c.kind in kinds_of(Billing)}
    payments = [
        p for p in change.context.payments.values() if p.connection_id in billers and p.read_at
    ]
    invoices = invoices_of(payments) if payments else {}
    if row := next((r for r in invoices.values() if r.subscription == subscription), None):
        tasks.add(uow, case, IntegrationTask.Kind.END_SUBSCRIPTION, row.connection, row.invoice)
        tasks.revive(uow, case, IntegrationTask.Kind.END_SUBSCRIPTION)
    staying = invoices.get(case.duplicate_of_id or 0)
    for leg in change.context.legs if invoices and case.state == CaseState.VERIFIED else ():
        repaid = leg.state == LegState.VERIFIED and leg.kind != LegKind.CANCELLATION
        row = invoices.get(leg.payment_id)
        overpaid = leg.duplicate and row and staying and staying.invoice == row.invoice
        if row and repaid and leg.case_id == case.pk and not overpaid:
            tasks.add(uow, case, IntegrationTask.Kind.CREDIT_NOTE, row.connection, row.invoice)
            tasks.revive(uow, case, IntegrationTask.Kind.CREDIT_NOTE)
