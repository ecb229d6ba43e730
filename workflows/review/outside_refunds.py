"""A person says what a refund that bypassed approval, or a lost dispute, was for."""

from collections.abc import Sequence
from typing import TypeVar

from approvals.models import Approval, Decision
from approvals.staff import DECIDERS
from core import stored
from core.errors import Conflict
from core.models import Actor, Role
from core.roles import require_role
from core.unit_of_work import begin
from policies.facts import AskedLine
from policies.sales import outside_refund_usage
from refunds import balance, locks
from refunds.context import RefundContext
from refunds.models import Case, CaseState, Dispute, GatewayRefund, Leg, LegKind, LegState
from refunds.policy_facts import tenders_of
from workflows.advance.case import advance
from workflows.advance.revalidate import reassess
from workflows.approve.approve import approve_and_reserve
from workflows.case_file import CaseFile, open_case
from workflows.confirm import link_refunds, payment_reads
from workflows.evaluation import Evaluation
from workflows.features import features
from workflows.review.decisions import cast_vote

Outside = TypeVar("Outside", bound=GatewayRefund | Dispute)


def explain_refund(
    refund: GatewayRefund | Dispute,
    *,
    lines: Sequence[AskedLine] = (),
    shipping: bool = False,
    duplicate: bool = False,
    by: Actor,
) -> None:
    """Record what an outside refund or a lost dispute was for, so that it is not repaid again.

    It was for these units or the shipping, or it repaid a duplicate, or else it was a concession.
    """
    require_role(by, *DECIDERS)
    with begin(by.merchant, by) as uow:
        context = locks.lock_context(order_id=refund.payment.order_id, payment_id=refund.payment_id)
        refund = _unexplained(context, refund)
        if context.sale and not duplicate:
            usage = outside_refund_usage(
                context.sale,
                context.used_up(),
                amount_minor=refund.amount_minor,
                lines=tuple(lines),
                shipping=shipping,
                tenders=tenders_of(context),
                may_exceed=isinstance(refund, Dispute),
            )
            refund.usage = stored.dump(usage)
        refund.duplicate, refund.explained_by = duplicate, by
        refund.save()
        payment = context.payments[refund.payment_id]
        uow.record(
            payment.audit_subject,
            "dispute_explained" if isinstance(refund, Dispute) else "refund_explained",
            reference=refund.reference,
            usage=refund.usage,
            duplicate=duplicate,
        )
        if isinstance(refund, Dispute):
            features.disputes.loss_explained(uow, context, payment, refund)
        else:
            link_refunds.flag_refunds(uow, context, payment)
        link_refunds.queue_case_advances(uow, context)


def cases_it_could_be(refund: GatewayRefund) -> list[Case]:
    """List the cases with an unknown, failed or waiting leg that this refund could have paid."""
    states = [LegState.UNKNOWN, LegState.FAILED, *([LegState.WAITING] if refund.marker else [])]
    legs = refund.payment.legs.filter(state__in=states, refund=None).select_related("case")
    return list({leg.case_id: leg.case for leg in legs if _fits(leg, refund)}.values())


def link_refund(case: Case, refund: GatewayRefund, *, by: Actor) -> Case:
    """Record that a refund at the gateway paid this case, so that nothing more is sent for it."""
    require_role(by, Role.FINANCE, Role.ADMIN)
    payment_reads.require_fresh(case)
    with open_case(case, by=by) as file:
        advance(file)
        refund = _unexplained(file.context, refund)
        candidates = [
            leg
            for leg in file.legs(LegState.UNKNOWN, LegState.FAILED)
            if _fits(leg, refund) and file.context.refund_of(leg) is None
        ]
        if candidates:
            _attach(file, candidates[0], refund)
        else:
            _recover(file, refund, by)
        link_refunds.flag_refunds(file.uow, file.context, file.context.payments[refund.payment_id])
        link_refunds.queue_case_advances(file.uow, file.context, but=case.pk)
        advance(file)
    return file.case


def _recover(file: CaseFile, refund: GatewayRefund, person: Actor) -> None:
    """Record the approval of a held case that was paid in the time that a restore lost."""
    waiting = file.legs(LegState.WAITING)
    held = file.case.state == CaseState.PROPOSED and not file.proposal.remainder
    if not (held and refund.marker and len(waiting) == 1 and _fits(waiting[0], refund)):
        raise Conflict("This refund does not fit anything that the case still has to pay.")
    cast_vote(file, person, Decision.Vote.APPROVE, note=f"Already paid as {refund.reference}.")
    approve_and_reserve(file, _as_if_unpaid(file, refund, waiting[0]), Approval.Source.RECOVERED)
    _attach(file, waiting[0], refund)


def _as_if_unpaid(file: CaseFile, refund: GatewayRefund, leg: Leg) -> Evaluation:
    payment = file.payment_of(leg)
    file.context.refunds.remove(refund)
    payment.refunded_minor -= refund.amount_minor
    evaluation = reassess(file)
    payment.refunded_minor += refund.amount_minor
    file.context.refunds.append(refund)
    if not evaluation.plan or [planned.amount_minor for planned in evaluation.plan.legs] != [
        leg.amount_minor
    ]:
        raise Conflict("The case no longer works out to this amount. Explain the refund instead.")
    return evaluation


def _attach(file: CaseFile, leg: Leg, refund: GatewayRefund) -> None:
    link_refunds.link(file.uow, refund, leg)
    file.record("refund_linked", leg=leg.pk, reference=refund.reference)
    balance.rebalance(file.context)


def _fits(leg: Leg, refund: GatewayRefund) -> bool:
    same = (leg.payment_id, leg.amount) == (refund.payment_id, refund.amount)
    return same and leg.kind == LegKind.REFUND


def _unexplained(context: RefundContext, refund: Outside) -> Outside:
    rows = [*context.refunds, *context.disputes]
    fresh = next((row for row in rows if row == refund), None)
    if fresh and fresh.explained_by:
        raise Conflict(
            f"{fresh.explained_by.name} has already said what {refund.reference} was for.",
            code="closed",
        )
    if fresh is None or not fresh.unexplained:
        raise Conflict(f"{refund.reference} is not waiting to be explained here.", code="closed")
    return fresh
