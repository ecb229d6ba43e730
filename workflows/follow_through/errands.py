"""Errands: what a case asks of other systems. A failed one never undoes a refund."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from core.errors import Conflict, Invalid
from core.models import Actor, Connection
from core.roles import STAFF, require_role
from core.steps import Step, begin
from refunds.models import Case
from workflows import follow_ups, outbox
from workflows.models import Errand, FollowUp, Job

Status = Errand.Status


@dataclass(frozen=True)
class Done:
    detail: str = ""


@dataclass(frozen=True)
class Skipped:
    detail: str


@dataclass(frozen=True)
class Later:
    """Nothing is wrong, but it cannot be done yet."""

    detail: str
    wait: timedelta


@dataclass(frozen=True)
class NeedsPerson:
    """Trying again will not help until someone acts."""

    detail: str


Result = Done | Skipped | Later | NeedsPerson
Performer = Callable[[Errand], Result]
"""Runs outside any transaction, and may raise `ConnectorError` to be tried again.

When `errand.attempts` is over 1, an earlier attempt may have gone through: look before acting.
"""


def add(step: Step, case: Case, kind: Errand.Kind, connection: Connection, key: str = "") -> None:
    """Once for each case, kind, connection and key. Call it under the case's lock."""
    errand, new = case.errands.get_or_create(
        connection=connection,
        kind=kind,
        key=key,
        defaults={"merchant": step.merchant, "created_at": step.now},
    )
    if new:
        outbox.enqueue(step.merchant, Job.Kind.ERRAND, errand.pk)


def revive(step: Step, case: Case, kind: Errand.Kind) -> None:
    """Have these tried now, even if they were skipped when the case seemed to be over."""
    of_kind = case.errands.filter(kind=kind)
    of_kind.filter(status=Status.SKIPPED).update(status=Status.PENDING, ended_at=None, detail="")
    waiting = of_kind.filter(ended_at=None).values_list("pk", flat=True)
    outbox.enqueue(step.merchant, Job.Kind.ERRAND, *waiting)


def remember(errand: Errand, **memo: object) -> None:
    """Commit how far it got, before the next call."""
    errand.memo |= memo
    errand.save(update_fields=["memo"])


def hurry(connection: Connection) -> None:
    waiting = Errand.of(connection.merchant).filter(connection=connection, ended_at=None)
    outbox.enqueue(connection.merchant, Job.Kind.ERRAND, *waiting.values_list("pk", flat=True))


def locked(errand_id: str) -> Errand:
    """Its case is locked first, so that the case's errands take turns."""
    Case.all_merchants.select_for_update(no_key=True, of=["self"]).get(errands=errand_id)
    rows = Errand.all_merchants.select_related("case__merchant", "connection__merchant")
    return rows.get(pk=errand_id)


def end(step: Step, errand: Errand, status: str, detail: str, *, note: str = "") -> None:
    errand.status, errand.detail, errand.ended_at = status, detail[:300], step.now
    errand.save()
    step.record(
        errand.case_id,
        "errand_ended",
        errand=errand.pk,
        what=errand.get_kind_display(),
        connection=errand.connection.name,
        status=status,
    )
    follow_ups.close(step, errand.pk, [FollowUp.Kind.ERRAND_FAILED], resolution=note)


def retry(errand_id: str, *, by: Actor) -> None:
    require_role(by, *STAFF)
    with begin(by.merchant, by) as step:
        errand = _still_open(errand_id)
        step.record(errand.case_id, "errand_retried", what=errand.get_kind_display())
        outbox.enqueue(by.merchant, Job.Kind.ERRAND, errand.pk)


def mark_done(errand_id: str, *, note: str, by: Actor) -> None:
    """Someone did it by hand, so it is not tried again."""
    require_role(by, *STAFF)
    if not note.strip():
        raise Invalid("Say what was done.", field="note")
    with begin(by.merchant, by) as step:
        errand = _still_open(errand_id)
        if errand.lease_until and errand.lease_until > step.now:
            raise Conflict("This step is being tried right now. Look again in a minute.")
        end(step, errand, Status.DONE, "Done by hand.", note=note)


def _still_open(errand_id: str) -> Errand:
    errand = locked(errand_id)
    if errand.ended_at:
        raise Conflict("This step has already ended.", code="closed")
    return errand
