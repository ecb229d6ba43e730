"""Manage callbacks for admins: addresses, prefixes, secrets and replays."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet

from approvals.models import Client
from core.documents import about
from core.errors import Conflict, Invalid
from core.models import Actor, Merchant
from core.network import AddressPolicy, Url
from core.roles import require_admin
from core.unit_of_work import UnitOfWork, begin
from refunddesk.callbacks import deliver, enqueue, signatures
from refunddesk.callbacks.models import Delivery, Endpoint
from refunds.models import CaseState

Status = Delivery.Status

MAX_ENDPOINTS = 20
OVERLAP = timedelta(hours=24)
STATES = [state for state in CaseState.values if state != CaseState.RECEIVED]
"""A case is created `received`, so it never moves there."""


def in_use(merchant: Merchant) -> QuerySet[Endpoint]:
    endpoints = Endpoint.of(merchant).filter(removed_at=None)
    return endpoints.select_related("client__actor").order_by("pk")


def _reach(by: Actor) -> AddressPolicy:
    return AddressPolicy(settings.PRIVATE_NETWORKS, by_operator=by.kind == Actor.Kind.SYSTEM)


def _checked_states(states: Sequence[str]) -> list[str]:
    if not set(states) <= set(STATES):
        raise Invalid(f"Choose among: {', '.join(STATES)}.", field="states")
    return [state for state in STATES if state in states]


def add(url: str, *, client: Client | None, states: Sequence[str] = (), by: Actor) -> Endpoint:
    require_admin(by)
    url, reach = url.strip(), _reach(by)
    with about("url"):
        host = reach.check(url).authority
    if client and (client.token_only or client.credential_revoked_at):
        message = "This client's key alone shows it no case, so it would hear nothing."
        raise Invalid(message, field="client")
    with begin(by.merchant, by) as uow:
        others = in_use(by.merchant).filter(kind=Endpoint.Kind.EVENTS)
        if others.filter(url=url, client=client).exists():
            raise Invalid("This address is already an endpoint.", field="url")
        if others.count() >= MAX_ENDPOINTS:
            raise Conflict(f"A merchant can have {MAX_ENDPOINTS} endpoints. Remove one first.")
        endpoint = Endpoint.all_merchants.create(
            merchant=by.merchant,
            kind=Endpoint.Kind.EVENTS,
            client=client,
            url=url,
            by_operator=reach.by_operator,
            states=_checked_states(states),
            encrypted_secret=signatures.new_encrypted_secret(),
            created_at=uow.now,
        )
        client_id = client.pk if client else None
        uow.record("operations", "endpoint_added", id=endpoint.pk, host=host, client=client_id)
    return endpoint


def set_prefix(client: Client, text: str, *, by: Actor) -> Endpoint:
    """Set the prefix that a client's `callback_url`s must lie under. An empty one allows none."""
    require_admin(by)
    reach, prefix = _reach(by), text.strip()
    if prefix and (reach.by_operator or prefix != client.callback_prefix):
        with about("callback_prefix"):
            prefix = reach.check_prefix(prefix)
    with begin(by.merchant, by) as uow:
        if reach.by_operator or prefix != client.callback_prefix:
            client.callback_prefix, client.callback_prefix_by_operator = prefix, reach.by_operator
            client.save(update_fields=["callback_prefix", "callback_prefix_by_operator"])
            host = Url.parse(prefix).authority if prefix else None
            uow.record(f"actor:{client.pk}", "callback_prefix_set", host=host)
        return enqueue.requests_endpoint(uow, client.pk)


def of_requests(client: Client, *, by: Actor) -> Endpoint:
    require_admin(by)
    if not client.callback_prefix:
        raise Invalid(f"{client.actor.name} has no callback prefix.")
    with begin(by.merchant, by) as uow:
        return enqueue.requests_endpoint(uow, client.pk)


@contextmanager
def _edit(endpoint: Endpoint, by: Actor) -> Iterator[tuple[UnitOfWork, Endpoint]]:
    require_admin(by)
    with begin(by.merchant, by) as uow:
        endpoint = deliver.lock(endpoint)
        if endpoint.removed_at or endpoint.merchant_id != by.merchant_id:
            raise Conflict("This endpoint was removed.", code="closed")
        yield uow, endpoint
        endpoint.save()
        deliver.update_follow_up(uow, endpoint)
        enqueue.prompt(uow, endpoint)


def change(endpoint: Endpoint, *, url: str, states: Sequence[str], by: Actor) -> None:
    """Change an endpoint's address and states. What is undelivered goes to the new address."""
    with _edit(endpoint, by) as (uow, endpoint):
        _require_own_address(endpoint)
        if (url := url.strip()) != endpoint.url:
            reach = _reach(by)
            with about("url"):
                reach.check(url)
            endpoint.url, endpoint.by_operator, endpoint.rest_until = url, reach.by_operator, None
        endpoint.states = _checked_states(states)
        host = Url.parse(url).authority
        uow.record(
            "operations", "endpoint_changed", id=endpoint.pk, host=host, states=endpoint.states
        )


def _require_own_address(endpoint: Endpoint) -> None:
    if endpoint.kind == Endpoint.Kind.REQUESTS:
        raise Conflict("This is a client's prefix. Change or clear the prefix instead.")


def reveal_secret(endpoint: Endpoint, *, by: Actor) -> str:
    with _edit(endpoint, by) as (uow, endpoint):
        uow.record("operations", "secret_shown", id=endpoint.pk)
        return signatures.secrets_of(endpoint, now=uow.now)[0]


def rotate_secret(endpoint: Endpoint, *, overlap: bool, by: Actor) -> str:
    """Replace the secret. With `overlap`, both sign for a day while the receiver changes over."""
    with _edit(endpoint, by) as (uow, endpoint):
        endpoint.encrypted_old_secret = endpoint.encrypted_secret if overlap else ""
        endpoint.old_secret_until = uow.now + OVERLAP if overlap else None
        endpoint.encrypted_secret = signatures.new_encrypted_secret()
        uow.record("operations", "secret_rotated", id=endpoint.pk, overlap=overlap)
        return signatures.secrets_of(endpoint, now=uow.now)[0]


def pause(endpoint: Endpoint, *, by: Actor) -> None:
    """Stop sending to an endpoint. Its callbacks are kept for it meanwhile."""
    with _edit(endpoint, by) as (uow, endpoint):
        endpoint.paused_at = endpoint.paused_at or uow.now
        uow.record("operations", "endpoint_paused", id=endpoint.pk)


def resume(endpoint: Endpoint, *, by: Actor) -> None:
    with _edit(endpoint, by) as (uow, endpoint):
        endpoint.paused_at = endpoint.rest_until = None
        endpoint.deliveries.filter(status=Status.PENDING).update(queued_at=uow.now)
        uow.record("operations", "endpoint_resumed", id=endpoint.pk)


def remove(endpoint: Endpoint, *, by: Actor) -> None:
    with _edit(endpoint, by) as (uow, endpoint):
        _require_own_address(endpoint)
        _cancel(_undelivered(endpoint), "Its endpoint was removed.")
        endpoint.removed_at, endpoint.url = uow.now, endpoint.address
        endpoint.encrypted_secret = endpoint.encrypted_old_secret = ""
        uow.record("operations", "endpoint_removed", id=endpoint.pk)


def _undelivered(endpoint: Endpoint) -> QuerySet[Delivery]:
    return endpoint.deliveries.filter(status__in=[Status.PENDING, Status.FAILED])


def _cancel(deliveries: QuerySet[Delivery], why: str) -> int:
    return deliveries.update(status=Status.CANCELLED, due_at=None, result=why)


def replay(endpoint: Endpoint, delivery_id: str | None = None, *, by: Actor) -> int:
    """Send one again under the same id, or else all that are undelivered. Returns how many."""
    with _edit(endpoint, by) as (uow, endpoint):
        chosen = (
            endpoint.deliveries.filter(pk=delivery_id) if delivery_id else _undelivered(endpoint)
        )
        count = chosen.exclude(status=Status.AWAITING).update(
            status=Status.PENDING, queued_at=uow.now, due_at=uow.now
        )
        if delivery_id and not count:
            raise Conflict("This callback is sent once its case is done.", code="not_done")
        endpoint.rest_until = None
        uow.record(
            "operations", "callbacks_replayed", id=endpoint.pk, count=count, only=delivery_id
        )
        return count


def discard(endpoint: Endpoint, *, by: Actor) -> int:
    """Give up on all that are undelivered. Each can still be replayed from the log."""
    with _edit(endpoint, by) as (uow, endpoint):
        count = _cancel(_undelivered(endpoint), "A person discarded it.")
        endpoint.failures, endpoint.rest_until = 0, None
        uow.record("operations", "callbacks_discarded", id=endpoint.pk, count=count)
        return count
