"""Read what each person may approve now: by their own roles and limits, or as a delegate."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from approvals.models import Cover, Limit
from core.models import Actor, Merchant, Role
from core.roles import roles_by_user

DECIDERS = (Role.REVIEWER, Role.FINANCE, Role.ADMIN)


@dataclass(frozen=True)
class Authority:
    """One person's roles, and their limit per refund by currency. No limit at all is unlimited."""

    holder: Actor
    roles: frozenset[str]
    limits: dict[str, int]

    def covers(self, exposure_minor: int, currency: str) -> bool:
        """Say whether the limit covers this amount. With limits only in other currencies, no."""
        return not self.limits or exposure_minor <= self.limits.get(currency, -1)


class Staff:
    """Everyone with a role at a merchant, read in four queries however many they are."""

    def __init__(self, merchant: Merchant, *, now: datetime) -> None:
        roles = roles_by_user(merchant)
        people = Actor.of(merchant).filter(user__in=roles, suspension="").order_by("pk").in_bulk()
        limits: dict[int, dict[str, int]] = defaultdict(dict)
        rows = Limit.all_merchants.filter(actor__in=people, kind=Limit.Kind.PER_REFUND)
        for actor_id, currency, minor in rows.values_list("actor", "currency", "amount_minor"):
            limits[actor_id][currency] = minor
        self._own = {
            pk: Authority(person, roles[person.user_id or 0], limits[pk])
            for pk, person in people.items()
        }
        current = Cover.of(merchant).filter(starts_at__lte=now, ends_at__gt=now).order_by("pk")
        self._covers = list(current.values_list("away", "delegate"))

    @property
    def deciders(self) -> list[Actor]:
        return [own.holder for own in self._own.values() if self.decides(own.holder.pk)]

    def decides(self, person_id: int) -> bool:
        """Say whether a person has a role that decides cases."""
        return not self.roles(person_id).isdisjoint(DECIDERS)

    def own(self, person_id: int) -> Authority | None:
        """Return a person's own authority, or None if they have no role or are suspended."""
        return self._own.get(person_id)

    def roles(self, person_id: int) -> frozenset[str]:
        own = self.own(person_id)
        return own.roles if own else frozenset()

    def is_away(self, person_id: int) -> bool:
        return any(away == person_id for away, _ in self._covers)

    def delegators_of(self, person_id: int) -> list[int]:
        """Return the ids of the absent people whose delegate this person is now."""
        return [away for away, delegate in self._covers if delegate == person_id]

    def authorities(self, person_id: int) -> list[Authority]:
        """Return a person's own authority, then their delegators'. None is passed on twice."""
        if not self.decides(person_id):
            return []
        holders = (person_id, *self.delegators_of(person_id))
        return [own for pk in holders if (own := self.own(pk))]
