"""Set and read the limits of people and clients, and the merchant's daily caps."""

from collections.abc import Sequence

from approvals.models import Client, DailyCap, Limit
from core.errors import Invalid
from core.models import Actor, Merchant
from core.money import Money
from core.unit_of_work import UnitOfWork


def require_once_per_currency(amounts: Sequence[Money]) -> None:
    if len({amount.currency for amount in amounts}) < len(amounts):
        raise Invalid("Give each kind of limit once per currency.")


def set_limits(actor: Actor, kind: Limit.Kind, amounts: Sequence[Money]) -> list[str]:
    """Replace all limits of one kind, and return them as the audit chain records them."""
    require_once_per_currency(amounts)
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
    """Return an actor's limits in minor units, by kind and currency."""
    rows = actor.limits.values_list("kind", "currency", "amount_minor")
    return {(kind, currency): minor for kind, currency, minor in rows}


def caps_of(merchant: Merchant) -> list[Money]:
    """Return the most that all clients together can be issued in a day, in each currency."""
    caps = DailyCap.of(merchant).order_by("currency")
    return [Money(cap.amount_minor, cap.currency) for cap in caps]


def set_caps(uow: UnitOfWork, amounts: Sequence[Money]) -> None:
    """Replace the merchant's daily caps."""
    require_once_per_currency(amounts)
    DailyCap.of(uow.merchant).delete()
    DailyCap.all_merchants.bulk_create(
        DailyCap(merchant=uow.merchant, currency=amount.currency, amount_minor=amount.minor)
        for amount in amounts
    )
    Client.of(uow.merchant).update(changed_at=uow.now)
    uow.record("operations", "daily_caps_set", caps=[str(amount) for amount in amounts])
