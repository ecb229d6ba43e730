"""Keeping our copies of a shop's orders fresh: after a webhook, and before money moves."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from django.utils import timezone

from connectors.connector import ConnectorError, NotFound, Unsupported
from connectors.shop import Shop
from core.errors import Conflict, Invalid
from core.models import Connection
from core.unit_of_work import begin
from refunddesk.shops.copy_order import copy_order, mark_unread
from refunds.models import Order, Payment
from workflows import outbox
from workflows.assess.executor_conflicts import SHOPS
from workflows.connections import connector_of, using
from workflows.job_kinds import JobKind, Queue
from workflows.models import Job

logger = logging.getLogger(__name__)
COPY_ORDER_JOB = JobKind("copy_order", Queue.INTEGRATION_TASKS)  # an order that a webhook named


def receive(connection: Connection, body: bytes, headers: Mapping[str, str]) -> None:
    """A repeat costs one more read, so no record of it is kept."""
    if order_id := connector_of(connection, Shop).order_in_webhook(body, headers):
        with begin(connection.merchant):
            outbox.enqueue(connection.merchant, COPY_ORDER_JOB, f"{connection.pk}:{order_id}")


def copy_prompted(job: Job) -> None:
    """An order that we cannot use is nobody's task until someone asks for it, and is told why."""
    connection_id, order_id = job.subject.split(":", 1)
    connection = Connection.all_merchants.select_related("merchant").get(pk=connection_id)
    try:
        copy_order(connection, order_id)
    except (NotFound, Unsupported, Invalid, Conflict) as error:
        logger.warning("The order %s of %s is left out: %s", order_id, connection.name, error)


def refresh(order: Order) -> Order:
    """Read it again if it came from a shop. Raises as `copy_order` does."""
    if (copy := order.shop_copy) is None:
        return order
    connection = Connection.all_merchants.select_related("merchant").get(pk=copy.connection)
    try:
        return copy_order(connection, copy.id)
    except (Unsupported, Invalid, Conflict):  # unlike an outage, this leaves our copy old for good
        mark_unread(order.payments.all(), True)
        raise


def refresh_if_possible(order: Order, since: datetime | None = None) -> Order:
    if since and (copy := order.shop_copy) and since <= copy.read_at <= timezone.now():
        return order
    with suppress(ConnectorError, Invalid, Conflict):
        return refresh(order)
    return order


def order_paid_by(payment: Payment) -> Order | None:
    """A request that names only a shop's payment must still meet its order's returns and lines."""
    if payment.order:
        return refresh_if_possible(payment.order)
    if payment.connection.kind not in SHOPS:
        return None
    try:
        with using(payment.connection, Shop) as shop:
            order_id = shop.order_of(payment.reference)
        copy_order(payment.connection, order_id)
    except (ConnectorError, Invalid, Conflict) as error:
        mark_unread(Payment.all_merchants.filter(pk=payment.pk), not isinstance(error, NotFound))
    payment.refresh_from_db()
    return payment.order


def look_before_sending(order: Order | None, connection: Connection) -> None:
    """Read a shop's order again. Its outage stops the refund only where the shop itself pays."""
    if order and (copy := order.shop_copy):
        excused = (NotFound, Unsupported) if copy.connection == connection.pk else (ConnectorError,)
        with suppress(*excused, Invalid, Conflict):
            refresh(order)
