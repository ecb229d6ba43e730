"""The errands that the refund of an invoice leaves."""

from connectors.billing import Billing
from connectors.kinds import kinds_of
from core.models import Connection
from core.steps import Step
from refunds.models import Case, CaseState, LegKind, LegState
from refunds.scope import Scope
from workflows.billing.queries import invoices_of
from workflows.follow_through import errands
from workflows.models import Errand

_BEGUN = (CaseState.SUBMITTED, CaseState.VERIFIED, CaseState.FAILED)


def plan(step: Step, scope: Scope, case: Case, connections: list[Connection]) -> None:
    ending = case.proposal.ending if case.proposal and case.state in _BEGUN else None
    subscription = ending and ending["subscription"]
    if not (subscription or case.state == CaseState.VERIFIED):
        return
    billers = {c.pk for c in connections if c.kind in kinds_of(Billing)}
    payments = [p for p in scope.payments.values() if p.connection_id in billers and p.read_at]
    invoices = invoices_of(payments) if payments else {}
    if row := next((r for r in invoices.values() if r.subscription == subscription), None):
        errands.add(step, case, Errand.Kind.END_SUBSCRIPTION, row.connection, row.invoice)
        errands.revive(step, case, Errand.Kind.END_SUBSCRIPTION)
    staying = invoices.get(case.duplicate_of_id or 0)
    for leg in scope.legs if invoices and case.state == CaseState.VERIFIED else ():
        repaid = leg.state == LegState.VERIFIED and leg.kind != LegKind.CANCELLATION
        row = invoices.get(leg.payment_id)
        overpaid = leg.duplicate and row and staying and staying.invoice == row.invoice
        if row and repaid and leg.case_id == case.pk and not overpaid:
            errands.add(step, case, Errand.Kind.CREDIT_NOTE, row.connection, row.invoice)
            errands.revive(step, case, Errand.Kind.CREDIT_NOTE)
