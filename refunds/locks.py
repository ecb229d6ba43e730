"""All locks on money, in their one order.

1. one order; 2. payments, by id; 3. audit chains, by subject; 4. a daily total.

Cases, legs, submissions, gateway refunds and their follow-ups have no lock of their own: they
change only under the lock of their payments, or of their order. On SQLite a transaction holds
the whole database instead.
"""

from collections.abc import Iterable
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from core.prepared import prepared
from refunds.context import RefundContext
from refunds.models import Order, OrderPayment, Payment

M = TypeVar("M", bound=Model)


def _locked(rows: QuerySet[M]) -> QuerySet[M]:
    # NO KEY, so that inserting a row that merely points here does not wait.
    return rows.select_for_update(no_key=True, of=("self",)).order_by("pk")


def lock_order(order_id: int) -> Order:
    """Lock an order until the transaction ends, and return it as it is now."""
    (order,) = _order(order_id)
    return order


def lock_payments(ids: Iterable[int]) -> dict[int, Payment]:
    """Lock payments in the order of their ids, and return them by id."""
    return {payment.pk: payment for payment in _payments(list(ids))}


def lock_context(
    *, order_id: int | None, payment_id: int | None, also: int | None = None
) -> RefundContext:
    """Lock an order and its payments, or else one payment; and `also` another payment."""
    order = lock_order(order_id) if order_id else None
    # A row that proved to be another's alias stands for that other one.
    rows: list[tuple[int, int | None, bool]] = []
    if order:
        rows += _links(order.pk)
    if named := [pk for pk in (payment_id, also) if pk]:
        rows += [(pk, real, order is None and pk == payment_id) for pk, real in _aliases(named)]
    payments = lock_payments({pk for row in rows for pk in row[:2] if pk})
    paying = sorted({real or pk for pk, real, pays in rows if pays})
    original = next((payments[real or pk] for pk, real, _ in rows if pk == also), None)
    return RefundContext(order, payments, [payments[pk] for pk in paying], original)


@prepared
def _order(order_id: int) -> QuerySet[Order]:
    return _locked(Order.all_merchants.filter(pk=order_id))


@prepared
def _payments(ids: list[int]) -> QuerySet[Payment]:
    return _locked(Payment.all_merchants.filter(pk__in=ids).select_related("connection"))


@prepared
def _links(order_id: int) -> QuerySet[OrderPayment, Any]:
    links = OrderPayment.all_merchants.filter(order=order_id)
    return links.values_list("payment", "payment__same_as", "current")


@prepared
def _aliases(ids: list[int]) -> QuerySet[Payment, Any]:
    return Payment.all_merchants.filter(pk__in=ids).values_list("pk", "same_as")
