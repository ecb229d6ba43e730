"""Find and read orders, as they were charged in the customer's currency."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from connectors.connector import NotFound, Unsupported
from connectors.shop import Listed, ShopOrder
from connectors.shopify import documents, executors
from connectors.shopify.client import Client
from connectors.shopify.history import History
from connectors.shopify.objects import (
    NUMBER,
    Found,
    Line,
    Nodes,
    Order,
    Ref,
    Return,
    TaxLine,
    gid,
)
from connectors.shopify.settings import Settings
from core.money import DECIMALS, format_amount
from core.references import best_matches

MAX_PAGES = 70
OUR_TAGS = "refunddesk-"

T = TypeVar("T")


def search(client: Client, settings: Settings, *, reference: str, email: str) -> list[Listed]:
    """List the orders that match exactly. Shopify's search also gives near matches."""
    prefix = settings.order_prefix
    name = reference[len(prefix) :]
    if not (name or email) or (reference and not reference.lower().startswith(prefix.lower())):
        return []
    quoted = re.sub(r'(["\\])', r"\\\1", name or email)
    answer = client.ask(documents.SEARCH, query=f'{"name" if name else "email"}:"{quoted}"')
    found = answer.need("orders", Nodes[Found]).nodes
    if name:
        found = best_matches(name, found, lambda order: order.name)
    else:
        found = [order for order in found if (order.email or "").lower() == email.lower()]
    return [
        Listed(
            id=order.id, reference=settings.order_prefix + order.name, updated_at=order.updated_at
        )
        for order in found
    ]


def read_order(client: Client, settings: Settings, number: str) -> ShopOrder:
    if not re.fullmatch(NUMBER, number):
        raise NotFound("Shopify has no such order.")
    answer = client.ask(documents.ORDER, id=gid("Order", number))
    order, primary = answer.need("order", Order), answer.at("location", Ref)
    lines = order.line_items.nodes
    if cursor := order.line_items.cursor:
        lines += _pages(client, documents.LINES, "order.lineItems", Nodes[Line], number, cursor)
    returns: list[Return] = []
    if order.return_status != "NO_RETURN":
        returns += _pages(client, documents.RETURNS, "order.returns", Nodes[Return], number, None)
    if not (lines := [line for line in lines if line.quantity > 0]):
        raise NotFound("This Shopify order has no lines.")
    if order.presentment_currency_code not in DECIMALS:
        raise Unsupported("This Shopify order is in a currency that ISO 4217 does not list.")
    history = History(order, returns)
    payments, doubts = executors.payments_of(order, settings)
    reference, fallback = settings.order_prefix + order.name, primary.id if primary else ""
    return ShopOrder(
        id=order.id,
        reference=reference,
        updated_at=order.updated_at,
        document={"reference": reference, **_document(order, lines, history)},
        payments=payments,
        lines={line.id: history.state(line, settings.location_id, fallback) for line in lines},
        recorded=history.recorded,
        doubts=(*doubts, *history.doubts()),
    )


def _pages(
    client: Client, document: str, path: str, shape: type[Nodes[T]], order: str, cursor: str | None
) -> Iterator[T]:
    for _ in range(MAX_PAGES):
        page = client.ask(document, id=gid("Order", order), after=cursor).need(path, shape)
        yield from page.nodes
        if not (cursor := page.cursor):
            return
    raise Unsupported("This Shopify order has more parts than we can read.")


def _document(order: Order, lines: list[Line], history: History) -> dict[str, Any]:
    currency, shipping = order.presentment_currency_code, order.shipping_lines.whole()
    awaited = [
        history.delivered_at(line)
        for line in lines
        if line.id in history.parcels or (line.requires_shipping and not history.all_sent(line))
    ]
    delivered_at = max(filter(None, awaited)) if awaited and all(awaited) else None
    status = "delivered" if delivered_at else "shipped" if history.parcels else "pending"
    fraud = ["fraud"] if order.risk.recommendation == "CANCEL" else []
    return {
        "currency": currency,
        "status": "cancelled" if order.cancelled_at else status,
        "placed_at": order.processed_at.isoformat(),
        "delivered_at": delivered_at and delivered_at.isoformat(),
        "customer": {
            "id": order.customer and order.customer.id,
            "email": order.email or None,
            "locale": order.customer_locale or None,
        },
        "tax_included": order.taxes_included,
        "lines": [_line(line, history, currency) for line in lines],
        "shipping": {
            "amount": format_amount(sum(s.discounted_price_set.minor for s in shipping), currency),
            "taxes": _taxes((tax for each in shipping for tax in each.tax_lines), currency),
            "address": order.shipping_address and order.shipping_address.as_document(),
        },
        "flags": fraud + _words(tag for tag in order.tags if not tag.startswith(OUR_TAGS)),
    }


def _line(line: Line, history: History, currency: str) -> dict[str, Any]:
    """Convert a line. Its allocations already hold its share of the order's discounts."""
    discount_minor = sum(each.allocated_amount_set.minor for each in line.discount_allocations)
    delivered_at = history.delivered_at(line)
    return {
        "id": line.id,
        "sku": (line.sku or "")[:200] or None,
        "title": " ".join(line.name.split())[:200],
        "quantity": line.quantity,
        "unit_price": format_amount(line.original_unit_price_set.minor, currency),
        "discount": format_amount(discount_minor, currency),
        "taxes": _taxes(line.tax_lines, currency),
        "tags": _words(line.product.tags if line.product else ()),
        "delivered_at": delivered_at and delivered_at.isoformat(),
        "status": history.status(line),
        "returned_elsewhere": min(history.elsewhere[line.id], line.quantity),
    }


def _taxes(taxes: Iterable[TaxLine], currency: str) -> list[dict[str, str | None]]:
    return [
        {
            "rate": None if tax.rate_percentage is None else f"{tax.rate_percentage:g}%",
            "amount": format_amount(tax.price_set.minor, currency),
        }
        for tax in taxes
        if tax.price_set.minor
    ]


def _words(tags: Iterable[str]) -> list[str]:
    """Return the tags that a policy can name. Leaving out any other changes no decision."""
    return sorted(tag for tag in tags if 0 < len(tag) <= 64 and tag.isprintable())
