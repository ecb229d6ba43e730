"""Finding the order that a typed reference means. Never call this inside a transaction."""

from dataclasses import dataclass

from django.db.models import QuerySet

from core.errors import Invalid
from core.models import Merchant
from core.references import spellings
from refunddesk.shops.fetch_orders import Fetched, fetch_orders
from refunds.models import Order
from refunds.queries import orders_matching


@dataclass(frozen=True)
class OrderLookup:
    matches: list[Order]
    fetched: Fetched

    @property
    def order(self) -> Order | None:
        return self.matches[0] if len(self.matches) == 1 else None

    @property
    def in_doubt(self) -> bool:
        """Whether a shop that gave no usable answer may have an order that fits better."""
        troubled = bool(self.fetched.outages or self.fetched.faults)
        return troubled and self.order not in self.fetched.orders


def look_up_order(
    merchant: Merchant, typed: str, *, among: QuerySet[Order] | None = None
) -> OrderLookup:
    """Match a reference against stored orders, and ask the shops unless one has it exactly.

    A near match does not spare the question, since the exact one may be in a shop, not yet copied.
    """
    orders = Order.of(merchant) if among is None else among
    matches, fetched = orders_matching(orders, typed), Fetched()
    if matches and matches[0].reference == typed:
        return OrderLookup(matches, fetched)
    for spelling in spellings(typed):
        fetched = fetch_orders(merchant, reference=spelling)
        if matches or fetched.orders or fetched.outages or fetched.faults:
            break
    if fetched.orders:  # it may go by another name altogether, as an invoice does by its id
        shown = orders.filter(pk__in=[order.pk for order in fetched.orders])
        matches = orders_matching(orders, typed) or list(shown)
    return OrderLookup(matches, fetched)


def require_order(merchant: Merchant, typed: str, among: QuerySet[Order] | None) -> Order:
    """Return the one order that a reference means, or raise an error that says why not."""
    lookup = look_up_order(merchant, typed, among=among)
    if lookup.order and not lookup.in_doubt:
        return lookup.order
    lookup.fetched.require_answered()
    message = f'There is no order "{typed}".'
    if len(lookup.matches) > 1:
        message = f'Several orders fit "{typed}". Give the reference exactly as it is written.'
    faults = lookup.fetched.faults if among is None else []  # they may be another customer's
    raise Invalid(" ".join([message, *faults]), code="unknown_order", field="order")
