"""Keeping erased details from coming back with a later import or a later read of the gateway.

It applies to purchases from before the erasure. Someone who buys again is a customer again.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet
from django.utils.crypto import salted_hmac

from connectors.gateway import PaymentFacts
from core.models import Merchant
from core.prepared import prepared
from refunddesk.compliance.models import Erasure, ErasureMark
from workflows.intake.order_document import OrderDocument


class _Purchase(NamedTuple):
    names: list[str]  # of the record itself
    customer: str
    email: str
    at: datetime

    @property
    def details(self) -> list[str]:
        """A detail that was only found beside the erased one counts only when it stands alone."""
        found = [f"customer:{self.customer}", f"email:{self.email}"]
        if not (self.customer and self.email):
            found += [f"only {detail}" for detail in found]
        return found


def hashed(name: str) -> str:
    return salted_hmac("erasure", name, algorithm="sha256").hexdigest()


def orders_to_keep(merchant: Merchant, documents: Sequence[OrderDocument]) -> list[OrderDocument]:
    purchases = (
        _Purchase(
            [f"order:{d.reference}"], d.customer.id or "", d.customer.email or "", d.placed_at
        )
        for d in documents
    )
    erased = _erased(merchant, purchases) if _any_erasure(merchant, len(documents)) else set()
    return [_anonymous(d) if n in erased else d for n, d in enumerate(documents)]


def _anonymous(order: OrderDocument) -> OrderDocument:
    customer = order.customer.model_copy(update=dict.fromkeys(("id", "email", "locale")))
    shipping = order.shipping and order.shipping.model_copy(update={"address": None})
    return order.model_copy(update={"customer": customer, "shipping": shipping})


def payment_to_keep(merchant: Merchant, facts: PaymentFacts) -> PaymentFacts:
    names = [f"payment:{reference}" for reference in (facts.reference, facts.parent) if reference]
    if _erased(merchant, [_Purchase(names, facts.customer, facts.email.lower(), facts.created_at)]):
        return replace(facts, customer="", email="", description="")
    return facts


def _any_erasure(merchant: Merchant, purchases: int) -> bool:
    """Asking first spares a large import its hashing. For one order it would only add a query."""
    return purchases == 1 or Erasure.of(merchant).exists()


def _erased(merchant: Merchant, purchases: Iterable[_Purchase]) -> set[int]:
    """Their places in the list."""
    keyed = [(p.at, [*map(hashed, p.names)], [*map(hashed, p.details)]) for p in purchases]
    hashes = {each for _, names, details in keyed for each in (*names, *details)}
    erased_at = dict(_marks(merchant.pk, [*hashes]))
    return {
        place
        for place, (at, names, details) in enumerate(keyed)
        if any(name in erased_at for name in names)
        or any(detail in erased_at and at <= erased_at[detail] for detail in details)
    }


@prepared
def _marks(merchant: int, hashes: list[str]) -> QuerySet[ErasureMark, Any]:
    marks = ErasureMark.all_merchants.filter(merchant=merchant, hash__in=hashes)
    return marks.values_list("hash").annotate(Max("erasure__created_at"))
