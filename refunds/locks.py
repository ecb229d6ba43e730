"""All locks on money, in their one order.

1. one order; 2. payments, by id; 3. audit chains, by subject; 4. a daily total.

Cases, legs, submissions, gateway refunds and their follow-ups have no lock of their own: they
change only under the lock of their payments, or of their order. On SQLite a transaction holds
the whole database instead.
"""

from collections.abc import Iterable
from typing import TypeVar

from django.db.models import Model, QuerySet

from refunds.models import Order, Payment
from refunds.scope import Scope

M = TypeVar("M", bound=Model)


def _locked(rows: QuerySet[M]) -> QuerySet[M]:
    # NO KEY, so that inserting a row that merely points here does not wait.
    return rows.select_for_update(no_key=True, of=("self",)).order_by("pk")


def lock_order(order_id: int) -> Order:
    return _locked(Order.all_merchants.filter(pk=order_id)).get()


def lock_payments(ids: Iterable[int]) -> dict[int, Payment]:
    rows = Payment.all_merchants.filter(pk__in=ids).select_related("connection")
    return {payment.pk: payment for payment in _locked(rows)}


def lock_scope(*, order_id: int | None, payment_id: int | None, also: int | None = None) -> Scope:
    """Lock an order and its payments, or else one payment; and `also` another payment."""
    named = {pk for pk in (payment_id, also) if pk is not None}
    order = lock_order(order_id) if order_id else None
    links = [(payment_id, True)] if payment_id else []
    if order:
        links = list(order.links.values_list("payment", "current"))
    ids = named | {pk for pk, _ in links}
    # A row that proved to be another's alias stands for that other one.
    aliases = Payment.all_merchants.filter(pk__in=ids, same_as__isnull=False)
    canonical = {pk: real for pk, real in aliases.values_list("pk", "same_as") if real}
    payments = lock_payments(ids | set(canonical.values()))
    paying = sorted({canonical.get(pk, pk) for pk, current in links if current})
    return Scope(order, payments, [payments[pk] for pk in paying])
