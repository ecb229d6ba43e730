"""A dispute's follow-ups. Call these under the lock of its payment."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from connectors.gateway import DisputeStatus
from core.unit_of_work import UnitOfWork
from refunddesk.disputes.models import Defence
from refunddesk.disputes.status import repaid_otherwise, terms_of
from refunds.context import RefundContext
from refunds.models import Dispute, LegState, Payment
from workflows import follow_ups, job_kinds, outbox
from workflows.job_kinds import JobKind, Queue
from workflows.models import FollowUp

Kind, Stage = FollowUp.Kind, Defence.Stage

BANKS_TAKE = timedelta(days=90)
"""Once it is answered, this is when its owner should ask what became of it."""
MAX_NAMED = 10

STAGES: dict[str, str] = {
    Stage.COMPILED: "The evidence is compiled, and has not been sent.",
    Stage.STAGED: "The rebuttal is staged at the gateway, and has not been submitted.",
    Stage.SUBMITTING: "The evidence is being submitted.",
    Stage.SUBMITTED: "The evidence was submitted. The bank decides.",
    Stage.ANSWERED: "It was answered at the gateway. The bank decides.",
    Stage.IN_REVIEW: "It is under review, and the gateway asks for nothing now.",
    Stage.CONCEDED: "It is not being contested.",
}
DISPUTE_JOB = JobKind("defend", Queue.MAINTENANCE)


def flag_dispute(
    uow: UnitOfWork, context: RefundContext, payment: Payment, dispute: Dispute
) -> None:
    """After the gateway has shown it, or a change in it."""
    if dispute.unresolved:
        describe(uow, context, payment, dispute)
        outbox.enqueue(uow.merchant, DISPUTE_JOB, str(dispute.pk))
    else:
        follow_ups.close(uow, dispute.reference, [Kind.DISPUTE])
    if dispute.status != DisputeStatus.LOST:
        follow_ups.close(uow, dispute.reference, [Kind.DISPUTE_LOST])
    elif _is_new_loss(payment, dispute):
        lost = f"{dispute.amount} was taken back from {payment.reference}, and is booked as lost."
        if dispute.prevented:
            lost = f"{dispute.amount} of {payment.reference} was repaid to prevent a chargeback."
        ask = ["Say what it was for."] if dispute.unexplained else []
        detail = " ".join([lost, *_double_loss(context, payment), *ask])
        follow_ups.raise_for(uow, payment, Kind.DISPUTE_LOST, detail, subject=dispute.reference)


def close_explained_loss(
    uow: UnitOfWork, context: RefundContext, payment: Payment, dispute: Dispute
) -> None:
    """Close a lost dispute's follow-up, unless finance has yet to look at a double loss."""
    if not any(_double_loss(context, payment)):
        follow_ups.close(uow, dispute.reference, [Kind.DISPUTE_LOST])


def _is_new_loss(payment: Payment, dispute: Dispute) -> bool:
    """An appeal can be lost too. What was lost before the connection was made is only history."""
    ours = FollowUp.of(payment.merchant).filter(subject=dispute.reference, payment=payment)
    if last := ours.order_by("created_at", "pk").values_list("kind", flat=True).last():
        return last != Kind.DISPUTE_LOST
    return dispute.created_at >= payment.connection.created_at.replace(microsecond=0)


def prompt_defences(uow: UnitOfWork, context: RefundContext, payment: Payment) -> None:
    """A repayment that is confirmed, or fails, changes what can truthfully be told to the bank."""
    unresolved = (str(each.pk) for each in context.disputes_on(payment) if each.unresolved)
    outbox.enqueue(uow.merchant, DISPUTE_JOB, *unresolved)


def tell_owner(uow: UnitOfWork, dispute: Dispute) -> None:
    """The mail says what the follow-up says by then."""
    ours = follow_ups.still_open(uow.merchant).filter(subject=dispute.reference, kind=Kind.DISPUTE)
    outbox.enqueue(uow.merchant, job_kinds.NOTIFY, *ours.values_list("pk", flat=True))


def describe(uow: UnitOfWork, context: RefundContext, payment: Payment, dispute: Dispute) -> None:
    defence = Defence.all_merchants.filter(dispute=dispute).defer("pdf").first()
    what = "An inquiry" if dispute.status == DisputeStatus.INQUIRY else "A chargeback"
    words = [f"{what} over {dispute.amount} is open on {payment.reference}."]
    words += _double_loss(context, payment)
    if defence:
        words += [STAGES[defence.stage], defence.refusal]
    due_at = dispute.due_at
    if defence and defence.stage not in Defence.AWAITED:
        due_at = (due_at or dispute.created_at) + BANKS_TAKE
    else:
        words += _how_to_answer(uow, payment, due_at)
    detail = " ".join(filter(None, words))
    follow_ups.raise_for(
        uow, payment, Kind.DISPUTE, detail, subject=dispute.reference, due_at=due_at
    )


def _how_to_answer(uow: UnitOfWork, payment: Payment, due_at: datetime | None) -> Iterator[str]:
    if terms_of(payment) is None:
        yield "Download the file here, and upload it in the gateway's dashboard."
    if due_at:
        when = f"{due_at.astimezone(uow.merchant.zone):%d %b %Y, %H:%M %Z}"
        yield f"Answer by {when}." if uow.now < due_at else f"The deadline passed on {when}."


def _double_loss(context: RefundContext, payment: Payment) -> Iterator[str]:
    refunds = (refund for refund in context.refunds_on(payment) if refund.live)
    paid = [f"{each.amount} ({each.trace_number or each.reference})" for each in refunds]
    paid += [f"{leg.amount} ({leg.case_id})" for leg in repaid_otherwise(context, payment)]
    if paid:
        yield f"This may be a double loss: we already refunded {', '.join(paid[:MAX_NAMED])}."
    for leg in context.legs:
        if leg.by_hand and leg.state == LegState.SUBMITTED and leg.payment_id == payment.pk:
            what = "store credit" if leg.credit_by_hand else "manual payout"
            yield f"Stop the {what} of {leg.amount} ({leg.case_id}), if it is not yet sent."
