"""Warn the admins before a client's certificate or last key runs out."""

from datetime import datetime, timedelta

from django.db.models import Max

from approvals.models import Client
from core.unit_of_work import UnitOfWork
from workflows import follow_ups
from workflows.models import FollowUp

WARN_BEFORE = timedelta(days=14)
WARN_AFTER = timedelta(days=30)
"""After the end. By then nobody seems to want it renewed, and the warning closes."""

_RECERTIFY = "Without one, nothing is issued to it. Certify it again under Settings, Clients."
_ROTATE = "Without one, its calls are refused. Rotate its key under Settings, Clients."


def update_warnings(uow: UnitOfWork, client_id: int) -> None:
    """Open or close a client's two follow-ups, and note when to look again."""
    locked = Client.of(uow.merchant).select_for_update(no_key=True, of=("self",))
    client = locked.select_related("actor").get(pk=client_id)
    name, moments = client.actor.name, []
    for kind, end, what, advice in (
        (FollowUp.Kind.CERTIFICATE_LAPSING, _certificate_end(client), "certificate", _RECERTIFY),
        (FollowUp.Kind.KEY_EXPIRING, _key_end(client), "last key", _ROTATE),
    ):
        if end and end - WARN_BEFORE <= uow.now < end + WARN_AFTER:
            tense = "runs" if uow.now < end else "ran"
            detail = f"The {what} of {name} {tense} out on {uow.merchant.day_of(end)}. {advice}"
            follow_ups.raise_for(uow, None, kind, detail, subject=name, due_at=end)
        else:
            follow_ups.close(uow, name, [kind])
        moments += [end - WARN_BEFORE, end, end + WARN_AFTER] if end else []
    client.review_at = min((moment for moment in moments if moment > uow.now), default=None)
    client.save(update_fields=["review_at"])


def _certificate_end(client: Client) -> datetime | None:
    newest = client.certificates.order_by("pk").last()
    withdrawn = client.credential_revoked_at or client.capability_revoked_at
    return newest.expires_at if newest and not (newest.revoked_at or withdrawn) else None


def _key_end(client: Client) -> datetime | None:
    end: datetime | None = client.keys.aggregate(end=Max("ends_at"))["end"]
    return None if client.credential_revoked_at else end
