"""Setting and reading the limits of people and clients."""

from collections.abc import Sequence

from approvals.models import Limit
from core.errors import Invalid
from core.models import Actor
from core.money import Money


def set_limits(actor: Actor, kind: Limit.Kind, amounts: Sequence[Money]) -> list[str]:
    """Replace all limits of one kind, and return them as the audit chain records them."""
    if len({amount.currency for amount in amounts}) < len(amounts):
        raise Invalid("Give each kind of limit once per currency.")
    actor.limits.filter(kind=kind).delete()
    Limit.all_merchants.bulk_create(
        Limit(
            merchant=actor.merchant,
            actor=actor,
            kind=kind,
            currency=amount.currency,
            amount_minor=amount.minor,
        )
        for amount in amounts
    )
    return [str(amount) for amount in amounts]


def limits_of(actor: Actor) -> dict[tuple[str, str], int]:
    """Amounts by kind and currency."""
    rows = actor.limits.values_list("kind", "currency", "amount_minor")
    return {(kind, currency): minor for kind, currency, minor in rows}
