"""Works out which cases are a person's, and which one they should take next."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from approvals.models import Decision
from approvals.staff import Authority, Staff
from core.models import Actor
from refunddesk.staff import review_locks
from refunds.models import Case, CaseState


def waiting_for(person: Actor, roles: frozenset[str], *, now: datetime) -> Q:
    """Match the cases that are due, and assigned to the person or only to one of their roles."""
    due = Q(state=CaseState.PROPOSED) | Q(state=CaseState.WAITING, wake_at__lte=now)
    return due & (Q(owner=person) | Q(owner=None, owner_role__in=roles))


MAX_TAGGED = 200
"""How many cases are passed over because the person tagged their tickets."""


def next_for(person: Actor, *, after: str = "") -> str | None:
    """Pick their own oldest case, else the oldest they could approve. Skip any open elsewhere."""
    authorities = Staff(person.merchant, now=timezone.now()).authorities(person.pk)
    if not authorities:
        return None
    voted = Decision.all_merchants.filter(proposal=OuterRef("proposal"), person=person)
    held = (
        Case.of(person.merchant)
        .filter(~Exists(voted), ~Exists(review_locks.of_others(person).filter(case=OuterRef("pk"))))
        .filter(~Q(requester=person) | Q(proposal__self_approval=True), state=CaseState.PROPOSED)
        .exclude(pk=after)
    )
    within = Q(pk__in=[])
    for authority in authorities:
        within |= _within(authority)
    # Onward before back to the start, so that a case that was skipped does not come straight back.
    for candidates in (
        held.filter(owner=person, pk__gt=after),
        held.filter(within, pk__gt=after),
        held.filter(owner=person),
        held.filter(within),
    ):
        rows = candidates.order_by("pk").values_list("pk", "tagged_by", "proposal__self_approval")
        for found, tagged_by, self_approval in rows[:MAX_TAGGED]:
            if self_approval or person.pk not in tagged_by:
                return str(found)
    return None


def _within(authority: Authority) -> Q:
    amounts = Q()
    for currency, minor in authority.limits.items():
        amounts |= Q(proposal__currency=currency, proposal__amount_minor__lte=minor)
    return amounts & Q(owner__isnull=False, owner_role__in=authority.roles)
