"""Change what clients may do. Less authority applies at once, even to what was issued."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from approvals import clients, keys, limits
from approvals.models import ApiKey, Certificate, Client
from core.errors import Conflict
from core.models import Actor
from core.money import Money
from core.unit_of_work import UnitOfWork
from refunddesk.admin.transaction import begin_as_admin
from refunddesk.clients import expiry_warnings
from refunds.models import Leg
from workflows import job_kinds, outbox
from workflows.models import CustomerToken


@contextmanager
def _begin_change(client: Client, by: Actor) -> Iterator[tuple[UnitOfWork, Client]]:
    with begin_as_admin(by) as uow:
        fresh = Client.of(by.merchant).select_related("actor").get(pk=client.pk)
        yield uow, fresh
        apply_change(uow, fresh)


def apply_change(uow: UnitOfWork, client: Client) -> None:
    """Update a changed client's warnings, and have its unsent refunds checked again."""
    expiry_warnings.update_warnings(uow, client.pk)
    _recheck_unsent(uow, case__requester=client.pk)


def _recheck_unsent(uow: UnitOfWork, **whose: int) -> None:
    unsent = Leg.of(uow.merchant).filter(state__in=Leg.TO_SEND, automatic=True, **whose)
    outbox.enqueue(uow.merchant, job_kinds.ADVANCE, *unsent.values_list("case", flat=True))


def change(client: Client, grant: clients.Grant, *, was: clients.Grant, by: Actor) -> None:
    """Replace a client's grant, unless it is no longer `was` once the client is locked."""
    with _begin_change(client, by) as (uow, fresh):
        if clients.Grant.of(fresh).as_recorded() != was.as_recorded():
            raise Conflict("Someone changed this client meanwhile. Reload it, and try again.")
        clients.change(uow, fresh, grant)
        if not {*fresh.scopes} <= {*grant.scopes}:
            _end_tokens(fresh)


def certify(client: Client, *, depth: int, attestation: str, by: Actor) -> Certificate:
    with _begin_change(client, by) as (uow, fresh):
        return clients.grant_certificate(uow, fresh, depth=depth, attestation=attestation, by=by)


def revoke(client: Client, level: clients.Revocation, *, by: Actor) -> None:
    with _begin_change(client, by) as (uow, fresh):
        clients.revoke(uow, fresh, level)


def rotate_key(client: Client, *, days: int, overlap_hours: int, by: Actor) -> str:
    """Give a client a new key, also if its credential was revoked."""
    with _begin_change(client, by) as (uow, fresh):
        if fresh.credential_revoked_at:  # it stays held: a new key is no new trust
            _end_tokens(fresh)
            clients.revoke(uow, fresh, "capability")
        return keys.rotate(uow, fresh, days=days, overlap_hours=overlap_hours)


def end_key(key: ApiKey, *, by: Actor) -> None:
    with _begin_change(key.client, by) as (uow, _):
        keys.end_key(uow, key)


def set_caps(amounts: Sequence[Money], *, by: Actor) -> None:
    with begin_as_admin(by) as uow:
        limits.set_caps(uow, amounts)
        _recheck_unsent(uow)


def _end_tokens(granter: Client) -> None:
    CustomerToken.all_merchants.filter(granted_by=granter).delete()
