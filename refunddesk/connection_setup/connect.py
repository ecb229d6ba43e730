"""Test a connection's settings, and store them."""

from collections.abc import Mapping
from typing import Any

from connectors.connector import Account, ConnectorError
from connectors.gateway import Gateway
from connectors.kinds import CONNECTORS
from core.errors import Invalid
from core.models import Actor, Connection, Merchant
from core.names import require_slug
from core.roles import require_admin
from refunddesk.connection_setup import gateway_accounts
from refunddesk.connection_setup.models import SyncCursor
from refunddesk.connection_setup.resume import unpause
from refunddesk.ticket_copies.models import Ticket
from refunds.models import Payment
from workflows.connections import build_connector, readable_settings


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
    vouched = typed and by.kind == Actor.Kind.SYSTEM
    by_operator = vouched or _keeps_operators_address(before, values)
    account = _test(kind, values, by.merchant, before, by_operator=by_operator)
    with gateway_accounts.begin_reservation(by.merchant, by) as uow:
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
        built = build_connector(kind, values, lambda per_second: None, by_operator=by_operator)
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


def _keeps_operators_address(found: Connection | None, values: Mapping[str, Any]) -> bool:
    """Say whether a change leaves calls going where a command said, as a new key does."""
    if not (found and found.by_operator and values.get("base_url")):
        return False
    free_text = {setting.name for setting in CONNECTORS[found.kind].form if setting.long}
    return not any(
        name in free_text or "://" in str(values.get(name))
        for name in _changed_settings(found, values)
    )


def _changed_settings(found: Connection | None, values: Mapping[str, Any]) -> list[str]:
    before = readable_settings(found) if found else {}
    return sorted(name for name in {*before, *values} if before.get(name) != values.get(name))
