"""Connections to outside systems: storing them, calling them at a shared pace, and pausing them."""

import dataclasses
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any, TypeVar

from django.conf import settings
from django.db import IntegrityError
from limits import RateLimitItemPerSecond

from connectors.connector import (
    Account,
    BadKey,
    Connector,
    ConnectorError,
    NotPermitted,
    Throttled,
    Unreachable,
)
from connectors.gateway import Gateway
from connectors.help_desk import HelpDesk
from connectors.http.transport import bind_reach
from connectors.kinds import CONNECTORS, GATEWAYS, kinds_of
from core import rates
from core.errors import Conflict, Invalid, Unavailable
from core.models import Actor, Connection, Merchant
from core.roles import require_admin
from core.transactions import require_no_transaction
from core.unit_of_work import UnitOfWork, begin
from refunddesk.admin.merchants import require_slug
from refunddesk.gateway_sync import gateway_accounts
from refunddesk.gateway_sync.models import SyncCursor
from refunddesk.integration_tasks import tasks
from refunddesk.tickets.models import Ticket
from refunddesk.tickets.requester import client_of
from refunds.models import Leg, LegState, Payment
from workflows import addresses, follow_ups, outbox
from workflows.models import FollowUp, Job

LONGEST_WAIT_SECONDS = 5
BAD_KEY, NOT_PERMITTED = "bad_key", "not_permitted"

C = TypeVar("C", bound=Connector)

_built: dict[int, tuple[str, Connector]] = {}


class Paused(ConnectorError):
    pass


class Disconnected(Paused):
    def __init__(self, connection: Connection) -> None:
        super().__init__(f"{connection.name} is disconnected.")


def _build(
    kind: str, values: Mapping[str, Any], pace: Callable[[int], None], *, by_operator: bool
) -> Connector:
    if kind not in CONNECTORS:
        raise Unreachable(f"The connector {kind} is no longer installed.")
    with bind_reach(addresses.provider_reach(by_operator=by_operator)):
        built = CONNECTORS[kind](
            values, timeout_seconds=settings.GATEWAY_TIMEOUT.total_seconds(), pace=pace
        )
    built.reach = addresses.reach(by_operator=by_operator)
    return built


def connector_of(connection: Connection, role: type[C]) -> C:
    """One per process and connection, so that HTTP connections are reused."""
    if connection.disconnected:
        _built.pop(connection.pk, None)
        raise Disconnected(connection)
    built_from, built = _built.get(connection.pk, ("", None))
    if built is None or built_from != connection.encrypted_settings:
        values, pace = connection.decrypt(), partial(take_turn, connection.pk)
        built = _build(connection.kind, values, pace, by_operator=connection.by_operator)
        _built[connection.pk] = (connection.encrypted_settings, built)
    if not isinstance(built, role):
        raise TypeError(f"{connection.name} is no {role.__name__}.")
    return built


def gateway_of(connection: Connection) -> Gateway:
    return connector_of(connection, Gateway)


def take_turn(connection_id: int, per_second: int) -> None:
    """Wait until the connection's pace allows one more request."""
    require_no_transaction()
    rate = RateLimitItemPerSecond(per_second)
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while wait := rates.seconds_to_wait(rate, f"gateway:{connection_id}"):
        if time.monotonic() + wait > deadline:
            raise Throttled("The connection's rate limit is used up.")
        time.sleep(wait)


@contextmanager
def using(connection: Connection, role: type[C]) -> Iterator[C]:
    """Call an outside system. A key that it turns down pauses the connection."""
    if connection.paused_at and not connection.disconnected:
        raise Paused(f"The connection {connection.name} is paused.")
    try:
        yield connector_of(connection, role)
    except BadKey as error:
        pause(connection, error)
        raise Paused(str(error)) from None


def calling(connection: Connection) -> AbstractContextManager[Gateway]:
    return using(connection, Gateway)


def connections_of(merchant: Merchant, role: type[Connector]) -> list[Connection]:
    rows = Connection.active(merchant).filter(kind__in=kinds_of(role)).select_related("merchant")
    return list(rows.order_by("name"))


def gateway_connections(merchant: Merchant) -> list[Connection]:
    return connections_of(merchant, Gateway)


def webhook_address(connection: Connection) -> str:
    return f"{settings.PUBLIC_URL}/hooks/{connection.merchant.slug}/{connection.name}/"


def connect(
    kind: str,
    values: Mapping[str, Any],
    *,
    name: str,
    by: Actor,
    replace: bool = True,
    typed: bool = True,
) -> Connection:
    """Test the key, then store the connection or replace its settings.

    `typed` is false when `by` passes on stored settings, and so does not vouch for their address.
    """
    require_admin(by)
    if kind not in CONNECTORS:
        raise Invalid(f'"{kind}" is not a kind of connection. Use {", ".join(CONNECTORS)}.')
    require_slug(name, field="name")
    before = Connection.of(by.merchant).filter(name=name).first()
    _require_name_free(before, kind, replace=replace)
    by_operator = (typed and by.kind == Actor.Kind.SYSTEM) or _keeps_operators_address(
        before, values
    )
    account = _test(kind, values, by.merchant, before, by_operator=by_operator)
    with _claiming(by.merchant, by) as uow:
        Merchant.objects.select_for_update(no_key=True).get(pk=by.merchant_id)
        found = Connection.of(by.merchant).select_for_update(no_key=True).filter(name=name).first()
        _require_name_free(found, kind, replace=replace)
        connection = found or Connection(merchant=by.merchant, name=name, kind=kind)
        changed = _changed_settings(found, values)
        if any(s.secret and s.required and s.name in changed for s in CONNECTORS[kind].form):
            connection.rotated_at = uow.now
        event = "connection_changed" if found and not found.disconnected else "connected"
        _set_account(connection, account)
        connection.checked_at, connection.by_operator = uow.now, by_operator
        connection.encrypt(values)
        connection.save()
        shown = account.id or account.name
        uow.record("operations", event, name=name, kind=kind, account=shown, settings=changed)
        unpause(uow, connection)
    return connection


def _require_name_free(found: Connection | None, kind: str, *, replace: bool) -> None:
    if found and (found.kind != kind or not (replace or found.disconnected)):
        raise Invalid(f'"{found.name}" is already a {found.kind} connection.', field="name")


def _test(
    kind: str,
    values: Mapping[str, Any],
    merchant: Merchant,
    found: Connection | None,
    *,
    by_operator: bool,
) -> Account:
    """Call the system with these settings, and return their account if it may be connected."""
    try:
        built = _build(kind, values, lambda per_second: None, by_operator=by_operator)
        account = built.check()
        if found:
            _require_same_space(found, account)
        if isinstance(built, Gateway):
            keys = {"base_url", *(setting.name for setting in built.form if setting.required)}
            if found and (account.id or not keys.isdisjoint(_changed_settings(found, values))):
                gateway_accounts.require_same(built, account, found)
            gateway_accounts.require_free(built, account, merchant, found=found)
    except ConnectorError as error:
        raise Invalid(
            f"The test of the connection failed, so nothing was stored. {error}"
        ) from None
    return account


def _require_same_space(found: Connection, account: Account) -> None:
    for what, rows in (("payments", Payment), ("tickets", Ticket)):
        if found.account != account.name and rows.all_merchants.filter(connection=found).exists():
            raise Invalid(
                f'"{found.name}" holds {what} of {found.account}, and this key is for'
                f" {account.name}. Connect it under another name.",
                code="other_account",
            )


def _set_account(connection: Connection, account: Account) -> None:
    """Name its account. The sync starts afresh if that is another one than before."""
    if connection.pk:
        _require_same_space(connection, account)
        if connection.account != account.name or connection.account_id not in ("", account.id):
            SyncCursor.all_merchants.filter(connection=connection).delete()
    connection.account, connection.account_id = account.name, account.id
    connection.live = account.live


@contextmanager
def _claiming(merchant: Merchant, by: Actor | None) -> Iterator[UnitOfWork]:
    """Begin a step that takes an account. The database lets only one of two such steps win."""
    try:
        with begin(merchant, by) as uow:
            yield uow
    except IntegrityError:
        raise Conflict("This account has just been connected elsewhere.") from None


def _keeps_operators_address(found: Connection | None, values: Mapping[str, Any]) -> bool:
    """Say whether a change leaves calls going where a command said, as a new key does."""
    if not (found and found.by_operator and values.get("base_url")):
        return False
    free_text = {setting.name for setting in CONNECTORS[found.kind].form if setting.long}
    return not any(
        name in free_text or "://" in str(values.get(name))
        for name in _changed_settings(found, values)
    )


def readable_settings(connection: Connection) -> dict[str, Any]:
    """Nothing, if the key that encrypted them is lost: they can still be given anew."""
    try:
        return connection.decrypt()
    except Unavailable:
        return {}


def _changed_settings(found: Connection | None, values: Mapping[str, Any]) -> list[str]:
    before = readable_settings(found) if found else {}
    return sorted(name for name in {*before, *values} if before.get(name) != values.get(name))


def pause(connection: Connection, error: BadKey) -> None:
    code = NOT_PERMITTED if isinstance(error, NotPermitted) else BAD_KEY
    with begin(connection.merchant) as uow:
        # Not if the key has been replaced since the call was made.
        same_key = Connection.all_merchants.filter(
            pk=connection.pk, encrypted_settings=connection.encrypted_settings, paused_at=None
        )
        if not same_key.update(paused_at=uow.now, pause_code=code):
            return
        uow.record("operations", "connection_paused", name=connection.name, code=code)
        detail = (
            f"{error} Nothing is sent through {connection.name} until it has a working key."
            f" An admin can replace it at {settings.PUBLIC_URL}/settings/connections/"
        )
        follow_ups.raise_for(uow, connection, FollowUp.Kind.CONNECTION_PAUSED, detail)


def test_again(connection: Connection, *, by: Actor | None) -> None:
    """Unpause if the stored key works now; otherwise raise its `ConnectorError`."""
    if by:
        require_admin(by)
    connector = connector_of(connection, Connector)
    account = connector.check()
    if isinstance(connector, Gateway):
        claim_account(connection, connector, account)
    with _claiming(connection.merchant, by) as uow:
        rows = Connection.all_merchants.select_for_update(no_key=True)
        if not rows.get(pk=connection.pk).disconnected:  # as it may have been during the call
            unpause(uow, connection)


def claim_account(connection: Connection, gateway: Gateway, account: Account) -> None:
    """Store the account's id if none is. Pause it and raise `Paused` if another holds that.

    If the other is paused already and this one works, it is the other that gives way.
    """
    account = dataclasses.replace(account, id=connection.account_id or account.id)
    holder = gateway_accounts.find_holder(gateway, account, but=connection)
    while holder and holder.paused_at and not connection.paused_at:
        _pause_duplicate(holder, account, holder=connection)
        holder = gateway_accounts.find_holder(gateway, account, but=connection)
    if holder:
        raise Paused(_pause_duplicate(connection, account, holder=holder))
    with _claiming(connection.merchant, None):
        Connection.active(connection.merchant).filter(pk=connection.pk).update(
            account_id=account.id
        )
    connection.account_id = account.id


def _pause_duplicate(connection: Connection, account: Account, *, holder: Connection) -> str:
    with begin(connection.merchant) as uow:
        row = gateway_accounts.holders().filter(pk=connection.pk)
        if row.update(account_id=account.id, paused_at=uow.now, pause_code=Connection.DUPLICATE):
            uow.record("operations", "connection_duplicated", name=connection.name)
    return flag_duplicate(connection, holder)


def flag_duplicate(connection: Connection, holder: Connection) -> str:
    """Give the admins the task of choosing between two connections, and return its words."""
    detail = (
        f"{gateway_accounts.describe_holder(holder, connection.merchant)} So that nothing is"
        f" booked or paid twice, {connection.name} is paused until one of the two is disconnected."
    )
    with begin(connection.merchant) as uow:
        follow_ups.raise_for(uow, connection, FollowUp.Kind.CONNECTION_PAUSED, detail)
    return detail


def unpause(uow: UnitOfWork, connection: Connection) -> None:
    paused = Connection.all_merchants.filter(pk=connection.pk, paused_at__isnull=False)
    if paused.update(paused_at=None, pause_code=""):
        uow.record("operations", "connection_resumed", name=connection.name)
        over = [FollowUp.Kind.CONNECTION_PAUSED, FollowUp.Kind.DISCONNECTED]
        follow_ups.close(uow, connection.name, over)
        legs = Leg.all_merchants.filter(payment__connection=connection)
        pending = legs.filter(state=LegState.SUBMITTED).values_list("case", flat=True)
        outbox.enqueue(uow.merchant, Job.Kind.FOLLOW, *pending, through=connection.pk)
        held = legs.filter(state=LegState.WAITING).values_list("case", flat=True)
        outbox.enqueue(uow.merchant, Job.Kind.ADVANCE, *held)  # each may say it is disconnected
    connection.paused_at, connection.pause_code = None, ""
    tasks.hurry(connection)
    if connection.kind in kinds_of(HelpDesk):
        client_of(uow, connection)
        outbox.enqueue(uow.merchant, Job.Kind.TICKETS, str(connection.pk))
    if connection.kind not in GATEWAYS:
        return
    outbox.enqueue(uow.merchant, Job.Kind.SYNC, str(connection.pk))
    revisit_unsent(connection)


def revisit_unsent(connection: Connection) -> None:
    merchant = connection.merchant
    unsent = Leg.of(merchant).filter(payment__connection=connection, state__in=Leg.TO_SEND)
    ids = unsent.values_list("pk", flat=True)
    outbox.enqueue(merchant, Job.Kind.SEND, *ids, through=connection.pk)
