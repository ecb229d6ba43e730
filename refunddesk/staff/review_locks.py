"""Keep two people off one case. A lock lasts while its page is open, and gives no authority."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.errors import Conflict
from core.models import Actor
from refunddesk.staff.models import ReviewLock
from refunds.models import Case

LEASE = timedelta(seconds=90)


def of_others(person: Actor) -> QuerySet[ReviewLock]:
    return ReviewLock.of(person.merchant).filter(until__gt=timezone.now()).exclude(person=person)


def other_holder(case: Case, person: Actor) -> Actor | None:
    lock = of_others(person).filter(case=case).select_related("person").first()
    return lock.person if lock else None


def acquire(case: Case, *, take_over: bool = False, by: Actor) -> None:
    """Take or renew the lock, unless a colleague has it."""
    now = timezone.now()
    new = ReviewLock(merchant=by.merchant, case=case, person=by, until=now + LEASE)
    ReviewLock.all_merchants.bulk_create([new], ignore_conflicts=True)
    mine = ReviewLock.all_merchants.filter(case=case)
    if not take_over:
        mine = mine.filter(Q(person=by) | Q(until__lte=now))
    mine.update(person=by, until=new.until)


def release(case: Case, *, by: Actor) -> None:
    ReviewLock.all_merchants.filter(case=case, person=by).delete()


def require_unlocked(case: Case, *, but_by: int | None = None, by: Actor) -> None:
    """Refuse if a colleague has the lock, unless it is `but_by`, of whom this person was told."""
    if (other := other_holder(case, by)) and other.pk != but_by:
        raise Conflict(f"{other.name} is working on this case.", code="claimed")
