"""A customer's past year, for the risk checks."""

from datetime import timedelta

from django.db.models import Q

from connectors.gateway import DisputeStatus
from policies.facts import History, PastCase
from refunds.models import Case, CaseState, Dispute, Order, Payment
from refunds.scope import Scope

SPAN = timedelta(days=365)
MOST = 200
"""Purchases, and cases, looked at. It bounds the cost of a customer with thousands."""

_CHARGEBACKS = [DisputeStatus.OPEN, DisputeStatus.WON, DisputeStatus.LOST]


def history_of(scope: Scope, case: Case) -> History:
    holder: Order | Payment = scope.order or scope.paying[0]
    theirs = Q(pk__in=[])
    if holder.customer:
        theirs |= Q(customer=holder.customer)
    if holder.email:
        theirs |= Q(email=holder.email)
    merchant, since = case.merchant, case.created_at - SPAN
    orders = Order.of(merchant).filter(theirs, placed_at__gte=since).order_by("-placed_at")
    order_ids = {*orders.values_list("pk", flat=True)[:MOST]}
    payments = Payment.of(merchant).filter(theirs, paid_at__gte=since).order_by("-paid_at")
    payment_orders = dict(payments.values_list("pk", "order")[:MOST])
    loose = {pk for pk, order_id in payment_orders.items() if order_id is None}
    order_ids |= {order_id for order_id in payment_orders.values() if order_id}
    if scope.order:
        order_ids.add(scope.order.pk)
    else:
        loose.add(holder.pk)

    cases = (
        Case.all_merchants.filter(Q(order__in=order_ids) | Q(payment__in=loose))
        .filter(created_at__gte=since, proposal__isnull=False)
        .filter(state__in=[*Case.OPEN, CaseState.VERIFIED, CaseState.FAILED])
        .exclude(pk=case.pk)
        .order_by("-created_at")
        .values_list(
            "order",
            "payment",
            "created_at",
            "asked",
            "proposal__amount_minor",
            "proposal__currency",
        )
    )
    past, purchases = [], set()
    here = _purchase(case.order_id, case.payment_id)
    for order_id, payment_id, created_at, asked, amount_minor, currency in cases[:MOST]:
        purchases.add(purchase := _purchase(order_id, payment_id))
        past.append(
            PastCase(
                requested_at=created_at,
                reason=asked["reason"],
                amount_minor=amount_minor,
                currency=currency,
                same_order=purchase == here,
            )
        )
    paid_with = {
        *loose,
        *Payment.all_merchants.filter(order__in=order_ids).values_list("pk", flat=True),
    }
    chargebacks = Dispute.all_merchants.filter(payment__in=paid_with, status__in=_CHARGEBACKS)
    return History(
        cases=tuple(past),
        orders=len(order_ids) + len(loose),
        refunded_orders=len(purchases - {here}),
        chargebacks=chargebacks.count(),
    )


def _purchase(order_id: int | None, payment_id: int | None) -> tuple[int | None, int | None]:
    return order_id, None if order_id else payment_id
