"""Review access: unused keys, idle people, and gateway keys that are due for rotation."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import OuterRef, QuerySet, Subquery

from approvals.models import ApiKey
from core.models import Connection, Merchant
from refunddesk.admin.people import members
from refunddesk.clients.models import Call

IDLE_DAYS = 30
ROTATION_DAYS = 180


@dataclass(frozen=True)
class UnusedKey:
    client_id: int
    client: str
    hint: str
    created_at: datetime
    last_used_at: datetime | None  # as far back as the call log goes
    ends_at: datetime


@dataclass(frozen=True)
class IdlePerson:
    person_id: int
    email: str
    roles: list[str]
    last_signed_in_at: datetime | None


@dataclass(frozen=True)
class OldGatewayKey:
    connection: str
    kind: str
    live: bool
    rotated_at: datetime


@dataclass(frozen=True)
class Review:
    unused_keys: list[UnusedKey]
    idle_people: list[IdlePerson]
    overdue_rotations: list[OldGatewayKey]


def with_last_use(keys: QuerySet[ApiKey]) -> list[tuple[ApiKey, datetime | None]]:
    newest = Call.all_merchants.filter(key=OuterRef("pk")).order_by("-pk").values("at")[:1]
    return [(key, key.last_used_at) for key in keys.annotate(last_used_at=Subquery(newest))]


def review(merchant: Merchant, *, now: datetime) -> Review:
    """List what is unused or overdue. What was never used is listed too, however new."""
    idle_since = now - timedelta(days=IDLE_DAYS)
    keys = ApiKey.of(merchant).filter(ends_at__gt=now).select_related("client__actor")
    people = [(m, m.person.user.last_login) for m in members(merchant) if m.person.user]
    old = Connection.active(merchant).filter(rotated_at__lt=now - timedelta(days=ROTATION_DAYS))
    return Review(
        unused_keys=[
            UnusedKey(
                key.client_id, key.client.actor.name, key.hint, key.created_at, at, key.ends_at
            )
            for key, at in with_last_use(keys.order_by("client__actor__name", "pk"))
            if at is None or at < idle_since
        ],
        idle_people=[
            IdlePerson(member.person.pk, member.person.name, member.roles, at)
            for member, at in people
            if at is None or at < idle_since
        ],
        overdue_rotations=[
            OldGatewayKey(connection.name, connection.kind, connection.live, connection.rotated_at)
            for connection in old.exclude(kind=Connection.MANUAL).order_by("name")
        ],
    )
