"""Payments that their gateway once showed and now denies, so that no refund can be followed."""

from django.db.models import QuerySet

from core.unit_of_work import UnitOfWork, begin
from refunds import locks
from refunds.models import Case, Leg, LegKind, LegState, Payment
from workflows import follow_ups
from workflows.models import FollowUp

KIND = FollowUp.Kind.PAYMENT_MISSING


def paid_by_gateway() -> QuerySet[Leg]:
    """Return the legs whose state rests on what a gateway showed."""
    states, kinds = [LegState.SUBMITTED, LegState.VERIFIED], [LegKind.REFUND, LegKind.CANCELLATION]
    return Leg.all_merchants.filter(state__in=states, kind__in=kinds)


def unowned() -> QuerySet[Leg]:
    """Return the paid legs on a missing payment, of which nobody has ever been told."""
    return paid_by_gateway().filter(payment__not_found=True).exclude(case__follow_ups__kind=KIND)


def mark_missing(payment: Payment) -> None:
    """Store that a gateway does not know a payment, and give each refund on it an owner."""
    with begin(payment.connection.merchant) as uow:
        locked = locks.lock_payments([payment.pk])[payment.pk]
        Payment.all_merchants.filter(pk=payment.pk).update(not_found=True)
        legs = unowned() if locked.not_found else paid_by_gateway()
        for leg in legs.filter(payment=payment).select_related("case"):
            detail = (
                f"{locked.connection.name} no longer knows {locked.reference}, so we cannot tell"
                f" whether {leg.amount} ({leg.gateway_reference}) was paid or has since failed."
                " Check that its key is for the right account, and look in the gateway's dashboard."
            )
            follow_ups.raise_for(uow, leg.case, KIND, detail)


def mark_found(uow: UnitOfWork, payment: Payment) -> None:
    """Close the follow-ups of a payment that a read has shown again. Hold its lock."""
    cases = Case.of(uow.merchant).filter(legs__payment=payment).distinct()
    for case_id in cases.values_list("pk", flat=True):
        others = paid_by_gateway().filter(case=case_id, payment__not_found=True)
        if not others.exclude(payment=payment).exists():
            follow_ups.close(uow, case_id, [KIND])
