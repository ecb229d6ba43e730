"""Reading one order from its shop, and storing it. Never call these inside a transaction."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from connectors.kinds import CONNECTORS, GATEWAYS
from connectors.shop import Shop, ShopOrder
from core.errors import Conflict
from core.models import Connection
from core.read_order import begin_read
from core.unit_of_work import begin
from refunds import locks
from refunds.models import Order, Payment
from refunds.models.shop_copy import ShopCopy
from refunds.queries import find_payment
from workflows.connections import using
from workflows.intake import orders
from workflows.intake.order_document import OrderDocument

SAME_MOMENT = timedelta(minutes=1)


def copy_order(connection: Connection, order_id: str) -> Order:
    """Returns our order for it, which is left as it is if it came from somewhere else.

    Raises `ConnectorError`; or `Invalid` or `Conflict` if it cannot be stored as it is.
    """
    order = _copy(connection, order_id)
    mark_unread(order.payments.all(), False)
    return order


def mark_unread(payments: QuerySet[Payment], unread: bool) -> None:
    """One row at a time, so that it never holds a lock while it waits for another."""
    for pk in list(payments.filter(order_unread=not unread).values_list("pk", flat=True)):
        Payment.all_merchants.filter(pk=pk).update(order_unread=unread)


def _copy(connection: Connection, order_id: str) -> Order:
    merchant, began = connection.merchant, begin_read()
    with using(connection, Shop) as shop:
        shown = shop.read_order(order_id)
    payments = [
        {"connection": p.executor or connection.name, "reference": p.reference, "amount": p.amount}
        for p in shown.payments
    ]
    document = OrderDocument.read({**shown.document, "payments": payments})
    copy = ShopCopy(
        connection=connection.pk,
        id=shown.id,
        updated_at=shown.updated_at,
        read_at=began.at,
        read_number=began.number,
        lines=dict(shown.lines),
        recorded={case: dict(units) for case, units in shown.recorded.items()},
        doubts=(*shown.doubts, *_rivals(connection, shown)),
    )
    checked = orders.check_order(merchant, document, copy=copy)
    with begin(merchant) as uow:
        held = Order.of(merchant).filter(reference=shown.reference).values_list("pk", flat=True)
        if (held_id := held.first()) is not None:
            order = locks.lock_order(held_id)
            if not _yields_to(order, copy, placed_at=document.placed_at):
                return order
        elif posted := _posted_under_another_name(connection, shown):
            return posted
        return orders.write_order(uow, checked)[0]


def _yields_to(order: Order, copy: ShopCopy, *, placed_at: datetime) -> bool:
    """An earlier read does. So does an import of the same order that nothing rests on yet."""
    if earlier := order.shop_copy:
        if (earlier.connection, earlier.id) != (copy.connection, copy.id):
            raise Conflict(f"Another order is already {order.reference}. Give the shop a prefix.")
        return earlier.read_number <= copy.read_number
    at_gateways = order.links.filter(current=True, payment__connection__kind__in=GATEWAYS)
    return (
        abs(order.placed_at - placed_at) <= SAME_MOMENT
        and not order.cases.exists()
        and not order.receipts.exists()
        and not at_gateways.exclude(payment__connection=copy.connection).exists()
    )


def _posted_under_another_name(connection: Connection, shown: ShopOrder) -> Order | None:
    own = (find_payment(connection, p.reference) for p in shown.payments if not p.executor)
    return next((payment.order for payment in own if payment and payment.order), None)


def _rivals(connection: Connection, shown: ShopOrder) -> list[str]:
    """The same money may be mirrored under another connection, and could be refunded there too."""
    gateways = sorted({payment.assumed_from.lower() for payment in shown.payments} - {""})
    named = {kind: gateway for kind in GATEWAYS for gateway in gateways if kind in gateway}
    others = Connection.active(connection.merchant).filter(
        kind__in=named.keys() - {connection.kind}
    )
    kind = CONNECTORS[connection.kind]
    return [
        f"It was paid through {named[other.kind]}, which both {kind.title} and the connection"
        f" {other.name} could refund. Say which in the settings of {connection.name}."
        for other in others.order_by("name")
    ]
