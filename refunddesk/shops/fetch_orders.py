"""Asking the merchant's shops for orders. Never call these inside a transaction."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from connectors.billing import Billing
from connectors.connector import ConnectorError, NotFound, Unsupported
from connectors.shop import MAX_ORDERS, Listed, OrderSource, Shop
from core.errors import Conflict, Invalid, Unavailable
from core.models import Connection, Merchant
from core.unit_of_work import begin
from refunddesk.billing import invoices
from refunddesk.shops.copy_order import copy_order
from refunds.models import Order
from workflows.connections import connections_of, using
from workflows.intake import orders
from workflows.intake.order_document import OrderDocument


@dataclass
class Fetched:
    orders: list[Order] = field(default_factory=list)
    outages: list[str] = field(default_factory=list)  # asking again may help
    faults: list[str] = field(default_factory=list)  # orders that cannot be stored as they are

    def require_answered(self) -> None:
        """For a caller that would otherwise say that there is no such order."""
        if self.outages:
            raise Unavailable(f"The order could not be looked up. {' '.join(self.outages)}")


def fetch_orders(merchant: Merchant, *, reference: str = "", email: str = "") -> Fetched:
    """Ask every source and shop, by reference if there is one, and store what they have."""
    fetched = Fetched()
    if not (reference or email):
        return fetched
    asked = {"reference": reference} if reference else {"email": email}
    for role, find in ((OrderSource, _from_source), (Shop, _from_shop)):
        for connection in connections_of(merchant, role):
            try:
                for store in find(connection, asked):
                    _try(fetched, connection, store)
            except ConnectorError as error:
                troubles = fetched.faults if isinstance(error, Unsupported) else fetched.outages
                troubles.append(f"{connection.name}: {error}")
    for connection in connections_of(merchant, Billing):
        try:
            fetched.orders += invoices.find_orders(connection, **asked)
        except ConnectorError as error:
            fetched.outages.append(f"{connection.name}: {error}")
    return fetched


def _try(fetched: Fetched, connection: Connection, store: Callable[[], Order]) -> None:
    try:
        fetched.orders.append(store())
    except (Invalid, Conflict, NotFound, Unsupported) as error:
        fetched.faults.append(f"{connection.name} has an order that we cannot use. {error}")


def _from_source(connection: Connection, asked: Mapping[str, str]) -> list[Callable[[], Order]]:
    with using(connection, OrderSource) as source:
        documents = source.find_orders(**asked)
    return [partial(_store, connection, document) for document in documents[:MAX_ORDERS]]


def _store(connection: Connection, document: Mapping[str, Any]) -> Order:
    checked = orders.check_order(connection.merchant, OrderDocument.read(document))
    with begin(connection.merchant) as uow:
        held = Order.of(connection.merchant).filter(reference=checked.document.reference).first()
        if held and held.shop_copy:  # replacing it would lose the shop's returns and its payments
            return held
        return orders.write_order(uow, checked)[0]


def _from_shop(connection: Connection, asked: Mapping[str, str]) -> list[Callable[[], Order]]:
    with using(connection, Shop) as shop:
        found = shop.search(**asked)
    return [partial(_copy_if_changed, connection, listed) for listed in found[:MAX_ORDERS]]


def _copy_if_changed(connection: Connection, listed: Listed) -> Order:
    order = Order.of(connection.merchant).filter(reference=listed.reference).first()
    copy = order.shop_copy if order else None
    if order and copy and (copy.id, copy.updated_at) == (listed.id, listed.updated_at):
        return order
    return copy_order(connection, listed.id)
