"""Arrange and end holiday cover, under which a delegate decides a colleague's cases."""

from datetime import date, datetime, time, timedelta

from approvals.models import Cover
from approvals.staff import DECIDERS, Staff
from core.errors import Invalid
from core.models import Actor, Role
from core.roles import require_role
from core.unit_of_work import UnitOfWork, begin
from workflows import outbox
from workflows.job_kinds import JobKind, Queue
from workflows.models import Job
from workflows.propose.assignment import authority_changed

MAX_LENGTH = timedelta(days=90)
MAX_ADVANCE = timedelta(days=365)
COVER_JOB = JobKind("cover", Queue.MAINTENANCE)


def arrange(away: Actor, delegate: Actor, *, first_day: date, last_day: date, by: Actor) -> Cover:
    """Name a delegate for some days. People arrange their own cover, and admins anyone's."""
    require_role(by, *(DECIDERS if away == by else [Role.ADMIN]))
    merchant = by.merchant
    with begin(merchant, by) as uow:
        staff, today = Staff(merchant, now=uow.now), merchant.day_of(uow.now)
        if away == delegate or not (staff.decides(away.pk) and staff.decides(delegate.pk)):
            raise Invalid("Choose another person who decides cases.", field="delegate")
        if not today <= first_day <= today + MAX_ADVANCE:
            raise Invalid("Choose a day from today to a year from now.", field="first_day")
        if not timedelta(0) <= last_day - first_day < MAX_LENGTH:
            raise Invalid(f"Cover lasts from 1 to {MAX_LENGTH.days} days.", field="last_day")
        starts_at, ends_at = (
            max(datetime.combine(day, time(), merchant.zone), uow.now)
            for day in (first_day, last_day + timedelta(days=1))
        )
        if Cover.of(merchant).filter(away=away, starts_at__lt=ends_at, ends_at__gt=starts_at):
            raise Invalid("There is cover on some of these days already.", field="first_day")
        cover = Cover.all_merchants.create(
            merchant=merchant, away=away, delegate=delegate, starts_at=starts_at, ends_at=ends_at
        )
        _record(uow, cover, "cover_arranged")
    return cover


def end(cover: Cover, *, by: Actor) -> None:
    """End the cover now. Votes already cast under it stand."""
    if by.pk not in (cover.away_id, cover.delegate_id):
        require_role(by, Role.ADMIN)
    with begin(by.merchant, by) as uow:
        running = Cover.all_merchants.filter(pk=cover.pk, ends_at__gt=uow.now)
        # No later than its start, so that it stays ended if the clock is set back.
        if running.update(ends_at=min(uow.now, cover.starts_at)):
            cover.ends_at = uow.now
            _record(uow, cover, "cover_ended")


def _record(uow: UnitOfWork, cover: Cover, kind: str) -> None:
    uow.record(
        f"actor:{cover.away_id}",
        kind,
        stand_in=cover.delegate.name,
        starts_at=cover.starts_at.isoformat(),
        ends_at=cover.ends_at.isoformat(),
    )
    outbox.enqueue(uow.merchant, COVER_JOB, str(cover.pk))


def hand_over(job: Job) -> timedelta | None:
    """Move the cases when the cover starts, and again when it ends."""
    cover = Cover.of(job.merchant).get(pk=job.subject)
    with begin(job.merchant) as uow:
        if uow.now < min(cover.starts_at, cover.ends_at):
            return min(cover.starts_at, cover.ends_at) - uow.now
        over = uow.now >= cover.ends_at
        authority_changed(uow, cover.delegate if over else cover.away)
    return None if over else cover.ends_at - uow.now
