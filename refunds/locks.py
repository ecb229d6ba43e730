"""All locks on money, in their one order.

1. one order; 2. payments, by id; 3. a case's row; 4. audit chains, by subject; 5. a daily total.

Cases, legs, submissions, gateway refunds and their follow-ups change only under the lock of their
payments, or of their order. A case's row guards only what is told of it: its emails, callbacks and
integration tasks, and the follow-ups about those. On SQLite a transaction holds the whole database.
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

from core.batched_reads import Rows, load_together
from core.models import MerchantRow
from refunds.context import PaymentRows, RefundContext
from refunds.models import Case, Order, OrderPayment, Payment

M = TypeVar("M", bound=Model)

_PAYMENTS_OF_PURCHASE = """
    WITH named AS (
        SELECT id, same_as_id FROM refunds_payment WHERE id IN (
            SELECT payment_id FROM refunds_orderpayment WHERE order_id = %s
            UNION ALL SELECT CAST(%s AS BIGINT) UNION ALL SELECT CAST(%s AS BIGINT)
        )
    )
    SELECT id FROM named UNION ALL SELECT same_as_id FROM named
"""
"""The ids of an order's payments and of two more, each with the one that it is an alias of."""


def _locked(rows: QuerySet[M]) -> QuerySet[M]:
    # NO KEY, so that inserting a row that merely points here does not wait.
    return rows.select_for_update(no_key=True, of=("self",)).order_by("pk")


def _lock_ids(model: type[MerchantRow], **match: object) -> list[Any]:
    return list(_locked(model.all_merchants.filter(**match)).values_list("pk", flat=True))


def lock_order(order_id: int) -> Order:
    """Lock an order until the transaction ends, and return it as it is now."""
    return _locked(Order.all_merchants.filter(pk=order_id)).get()


def lock_payments(ids: Iterable[int]) -> dict[int, Payment]:
    """Lock payments in the order of their ids, and return them by id."""
    payments = Payment.all_merchants.filter(pk__in=[*ids]).select_related("connection")
    return {payment.pk: payment for payment in _locked(payments)}


def lock_case(**match: object) -> str:
    """Lock one case's row, and return its id. Saving a case takes this lock too."""
    (case_id,) = _lock_ids(Case, **match)
    return str(case_id)


def lock_context(
    *,
    order_id: int | None,
    payment_id: int | None,
    also: int | None = None,
    along: Sequence[Rows[Any]] = (),
) -> RefundContext:
    """Lock an order and its payments, or else one payment; and `also` another payment.

    One statement then reads them, all that hangs on them, and the rows `along`. It has to be a new
    statement, since one that waits for a lock does not see what the holder wrote to other rows.
    """
    named = [pk for pk in (payment_id, also) if pk]
    ids = _lock_purchase(order_id, payment_id, also)
    orders = Rows(Order, "id = %s", order_id)
    links = Rows(OrderPayment, "order_id = %s", order_id, only=("payment", "current"))
    locked = Rows(Payment, "id IN %s", ids, related=("connection",))
    rows = PaymentRows(ids, order_id)
    load_together(orders, links, locked, *rows.usual, *along)

    payments = {payment.pk: payment for payment in locked}
    # A row that proved to be another's alias stands for that other one.
    real = {pk: payments[pk].same_as_id or pk for pk in (*named, *(x.payment_id for x in links))}
    if not {*real.values()} <= payments.keys():  # it became one while we waited for its lock
        return lock_context(order_id=order_id, payment_id=payment_id, also=also)
    current = [link.payment_id for link in links if link.current] if order_id else named[:1]
    paying = [payments[pk] for pk in sorted({real[pk] for pk in current})]
    context = RefundContext(
        orders.first(), payments, paying, payments[real[also]] if also else None
    )
    context.rows = rows
    return context


def _lock_purchase(order_id: int | None, payment_id: int | None, also: int | None) -> list[int]:
    """Lock the order, then the payments, and return their ids."""
    if order_id:
        _lock_ids(Order, pk=order_id)
    ids = RawSQL(_PAYMENTS_OF_PURCHASE, (order_id, payment_id, also))  # noqa: S611
    return _lock_ids(Payment, pk__in=ids)
