"""Finding payments by the ids that users know them by."""

from django.db.models import Q, QuerySet

from core.models import Connection, Merchant
from refunds.models import Payment


def known_payments(merchant: Merchant) -> QuerySet[Payment]:
    return Payment.of(merchant).filter(same_as=None).select_related("connection")


def payments_named(merchant: Merchant, *references: str) -> QuerySet[Payment]:
    return known_payments(merchant).filter(Q(reference__in=references) | Q(parent__in=references))


def find_payment(connection: Connection, reference: str) -> Payment | None:
    """By its own id or its parent's. A confirmed row wins over one that an order only stated."""
    found = payments_named(connection.merchant, reference).filter(account=connection.account)
    return max(found, key=lambda p: (p.read_at is not None, p.paid_minor), default=None)
