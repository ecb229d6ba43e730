"""Link the gateway's refunds to our legs, and book and flag those that no leg explains."""

from connectors.gateway import RefundStatus
from core.money import Money
from core.unit_of_work import UnitOfWork
from ledger.models import Entry
from refunds.context import RefundContext
from refunds.models import GatewayRefund, Leg, LegKind, LegState, Payment
from workflows import follow_ups, job_kinds, outbox
from workflows.confirm import journal_entries
from workflows.features import features
from workflows.models import FollowUp

Kind = FollowUp.Kind


def leg_paid_by(context: RefundContext, refund: GatewayRefund) -> Leg | None:
    """Find the approved leg that a refund with our metadata reference pays.

    That is the leg it names. But if a person gave that leg up as never sent and it went through
    after all, it pays the leg that replaced it, provided that one has not gone out too.
    """
    named = next((leg for leg in context.legs if leg.pk == refund.marker), None)
    if named is None or named.payment_id != refund.payment_id:
        return None
    candidates = [named] if named.state in Leg.HOLDING else []
    if named.state == LegState.VOID and not refund.failed:
        candidates = [
            leg
            for leg in context.legs
            if (leg.case_id, leg.payment_id) == (named.case_id, named.payment_id)
            and leg.state in (LegState.APPROVED, LegState.FAILED)
        ]
    fitting = (
        leg
        for leg in candidates
        if leg.kind == LegKind.REFUND and leg.amount == refund.amount and not context.refund_of(leg)
    )
    return next(fitting, None)


def link(uow: UnitOfWork, refund: GatewayRefund, leg: Leg) -> None:
    """Record that a refund pays this leg, and reverse its booking as an outside refund."""
    journal_entries.unbook(uow, refund, kind=Entry.Kind.REBOOKING)  # the leg books it from now on
    refund.leg, refund.same_as = leg, None
    refund.save()


def book_if_outside(uow: UnitOfWork, refund: GatewayRefund, payment: Payment) -> None:
    """Book a refund with no leg once it succeeds, and reverse that if it fails or is a shop's."""
    if refund.leg_id:
        return
    features.finance.refund_booked(payment.connection, refund.reference)
    if refund.same_as_id:
        journal_entries.unbook(uow, refund, kind=Entry.Kind.REBOOKING)
        refund.save(update_fields=["entry"])
    elif refund.status == RefundStatus.SUCCEEDED and refund.entry_id is None:
        refund.entry = journal_entries.book_outside(uow, refund, payment)
        refund.save(update_fields=["entry"])
    elif refund.failed and refund.entry_id:
        journal_entries.unbook(uow, refund)
        refund.save(update_fields=["entry"])


def flag_refunds(uow: UnitOfWork, context: RefundContext, payment: Payment) -> None:
    """Open or close the follow-ups for a payment's stray and unexplained outside refunds.

    Outside refunds from before the connection was made are history, and nobody's task.
    """
    connected_at = payment.connection.created_at.replace(microsecond=0)
    unexplained = [refund for refund in context.refunds_on(payment) if refund.unexplained]
    groups = {
        Kind.STRAY_REFUND: (
            [refund for refund in unexplained if refund.marker],
            "has our marker, but we hold no approval for it, as after a restore from a backup."
            " Every case on this payment is held until someone says what it was for.",
        ),
        Kind.OUTSIDE_REFUND: (
            [r for r in unexplained if not r.marker and r.created_at >= connected_at],
            "was made outside Refunddesk, with no approval. Say what it was for.",
        ),
    }
    for kind, (refunds, words) in groups.items():
        if refunds:
            detail = " ".join(f"{r.amount} ({r.reference}) {words}" for r in refunds[:5])
            follow_ups.raise_for(uow, payment, kind, detail)
        else:
            follow_ups.close(uow, payment.reference, [kind])


def flag_if_overdrawn(uow: UnitOfWork, payment: Payment) -> None:
    """Open a follow-up if more has gone back than was captured.

    A gateway knows nothing of store credit and manual payouts, so it lets them be repaid.
    """
    if (over_minor := payment.refunded_minor - payment.captured_minor) > 0:
        over = Money(over_minor, payment.currency)
        detail = f"{over} more has gone back than was captured on {payment.reference}."
        follow_ups.raise_for(uow, payment, Kind.OVERDRAWN, detail)


def queue_case_advances(uow: UnitOfWork, context: RefundContext, *, but: str | None = None) -> None:
    """Queue an `advance` of every case that these payments can still change."""
    with_legs = {leg.case_id for leg in context.legs if leg.state != LegState.VOID}
    cases = with_legs | {case.pk for case in context.rows.open_cases}
    outbox.enqueue(uow.merchant, job_kinds.ADVANCE, *cases - {but})
