"""Find orders and payments by the ids that users know them by, and their connections."""

from collections import defaultdict
from collections.abc import Collection
from operator import attrgetter
from typing import Any

from django.db.models import Q, QuerySet

from connectors.kinds import GATEWAYS
from core.models import Connection, Merchant
from core.references import best_matches, reference_key
from refunds.models import Order, Payment


def orders_matching(orders: QuerySet[Order], typed: str) -> list[Order]:
    """Return the one of `orders` with exactly this reference, or else all that it could mean."""
    return orders_matching_each(orders, [typed])[typed]


def orders_matching_each(orders: QuerySet[Order], typed: Collection[str]) -> dict[str, list[Order]]:
    """Do `orders_matching` for many references in one query."""
    keys = {text: reference_key(text) for text in typed}
    by_key = defaultdict(list)
    for order in orders.filter(reference_key__in={*keys.values()}):
        by_key[order.reference_key].append(order)
    return {
        text: best_matches(text, by_key[key], attrgetter("reference")) for text, key in keys.items()
    }


def paying_connections(merchant: Merchant) -> list[Connection]:
    """List the gateways, then the rails on which a person sends the money."""
    paying = Connection.of(merchant).filter(kind__in=[*GATEWAYS, Connection.MANUAL])
    return sorted(paying.select_related("merchant"), key=lambda c: (c.is_manual, c.name))


def known_payments(merchant: Merchant) -> QuerySet[Payment]:
    """Select the merchant's payments, without the rows that are only aliases."""
    return Payment.of(merchant).filter(same_as=None).select_related("connection")


def has_reference(merchant: Merchant, *references: str) -> Q:
    """Match the payments that have one of these as their own id, their parent's, or an alias's."""
    return Q(pk__in=[same_as or pk for pk, same_as in _rows_named(merchant.pk, [*references])])


def payments_named(merchant: Merchant, *references: str) -> QuerySet[Payment]:
    """Select the merchant's payments that have one of these ids, as `has_reference` matches."""
    return known_payments(merchant).filter(has_reference(merchant, *references))


def find_payment(connection: Connection, reference: str) -> Payment | None:
    """Find a payment by any of its ids. A confirmed row wins over one that an order only stated."""
    ids = [same_as or pk for pk, same_as in _rows_named(connection.merchant_id, [reference])]
    rows = Payment.all_merchants.filter(pk__in=ids, same_as=None, account=connection.account)
    found = rows.select_related("connection")
    return max(found, key=lambda p: (p.read_at is not None, p.paid_minor), default=None)


def _rows_named(merchant: int, references: list[str]) -> QuerySet[Payment, Any]:
    """Select ids by reference, as a union: without statistics, a subquery or an OR scans all."""
    rows = Payment.all_merchants.filter(merchant=merchant).values_list("pk", "same_as")
    return rows.filter(reference__in=references).union(rows.filter(parent__in=references))


def with_connections(payment_ids: list[int]) -> list[Payment]:
    """Return those of these payments that a gateway can be asked about, with their connections."""
    payments = Payment.all_merchants.filter(pk__in=payment_ids).select_related(
        "connection__merchant"
    )
    asked = payments.exclude(connection__kind=Connection.MANUAL)
    return list(asked.exclude(connection__pause_code=Connection.DISCONNECTED))
