"""A customer's past year, for the risk checks."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q, QuerySet

from connectors.gateway import DisputeStatus
from core.prepared import prepared
from policies.facts import History, PastCase
from refunds.context import RefundContext
from refunds.models import Case, CaseState, Dispute, Order, Payment

SPAN = timedelta(days=365)
MAX_ROWS = 200
"""How many purchases, and cases, are read. It bounds the cost of a customer with thousands."""

_CHARGEBACKS = [DisputeStatus.OPEN, DisputeStatus.WON, DisputeStatus.LOST]


def history_of(context: RefundContext, case: Case) -> History:
    """Summarise the customer's purchases, other cases and chargebacks of the past year."""
    holder: Order | Payment = context.order or context.paying[0]
    since = case.created_at - SPAN
    theirs = case.merchant_id, [*filter(None, [holder.customer])], [*filter(None, [holder.email])]
    order_ids = set(_orders(*theirs, since))
    payment_orders = dict(_payments(*theirs, since))
    loose = {pk for pk, order_id in payment_orders.items() if order_id is None}
    order_ids |= {order_id for order_id in payment_orders.values() if order_id}
    if context.order:
        order_ids.add(context.order.pk)
    else:
        loose.add(holder.pk)

    cases = _cases([*order_ids], [*loose], case.pk, since)
    past, purchases = [], set()
    here = _purchase(case.order_id, case.payment_id)
    real = all(payment.live for payment in context.paying)
    for order_id, payment_id, created_at, asked, amount_minor, currency, live in cases:
        if real and not live:
            continue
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
    chargebacks = _chargebacks([*loose, *_paid_with([*order_ids])])
    return History(
        cases=tuple(past),
        orders=len(order_ids) + len(loose),
        refunded_orders=len(purchases - {here}),
        chargebacks=sum(not real or (live and not test) for live, test in chargebacks),
    )


def _purchase(order_id: int | None, payment_id: int | None) -> tuple[int | None, int | None]:
    return order_id, None if order_id else payment_id


@prepared
def _orders(
    merchant: int, ids: list[str], emails: list[str], since: datetime
) -> QuerySet[Order, int]:
    theirs = Order.all_merchants.filter(
        Q(customer__in=ids) | Q(email__in=emails), merchant=merchant
    )
    return (
        theirs.filter(placed_at__gte=since)
        .order_by("-placed_at")
        .values_list("pk", flat=True)[:MAX_ROWS]
    )


@prepared
def _payments(
    merchant: int, ids: list[str], emails: list[str], since: datetime
) -> QuerySet[Payment, Any]:
    theirs = Payment.all_merchants.filter(
        Q(customer__in=ids) | Q(email__in=emails), merchant=merchant
    )
    return (
        theirs.filter(paid_at__gte=since).order_by("-paid_at").values_list("pk", "order")[:MAX_ROWS]
    )


@prepared
def _cases(
    order_ids: list[int], loose: list[int], but: str, since: datetime
) -> QuerySet[Case, Any]:
    return (
        Case.all_merchants.filter(Q(order__in=order_ids) | Q(payment__in=loose))
        .filter(created_at__gte=since, proposal__isnull=False)
        .filter(state__in=[*Case.OPEN, CaseState.VERIFIED, CaseState.FAILED])
        .exclude(pk=but)
        .order_by("-created_at")
        .values_list(
            "order",
            "payment",
            "created_at",
            "asked",
            "proposal__amount_minor",
            "proposal__currency",
            "live",
        )[:MAX_ROWS]
    )


@prepared
def _paid_with(order_ids: list[int]) -> QuerySet[Payment, int]:
    return Payment.all_merchants.filter(order__in=order_ids).values_list("pk", flat=True)


@prepared
def _chargebacks(payments: list[int]) -> QuerySet[Dispute, Any]:
    disputes = Dispute.all_merchants.filter(payment__in=payments, status__in=_CHARGEBACKS)
    return disputes.values_list("payment__connection__live", "payment__test")
