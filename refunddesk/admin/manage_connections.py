"""Show connections to an admin, change their settings, and set up manual rails."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from connectors.connector import Connector, ConnectorError, Setting, Unsupported
from connectors.kinds import CONNECTORS, GATEWAYS
from core.errors import Invalid, Unavailable
from core.models import Actor, Connection, Merchant
from core.names import require_slug
from core.roles import require_admin
from refunddesk import inbound_webhooks
from refunddesk.admin.transaction import begin_as_admin
from refunddesk.connection_setup import resume
from refunddesk.connection_setup.connect import connect
from refunddesk.connection_setup.resume import SYNC_JOB
from refunddesk.gateway_sync import sync
from workflows import connections
from workflows.models import Job
from workflows.payouts.rails import Rail


@dataclass(frozen=True)
class ConnectionStatus:
    """Holds all that may be shown of a connection, and no secret."""

    connection: Connection
    title: str
    shown: list[tuple[Setting, object]]  # for a secret, whether one is stored
    readable: bool
    webhook_address: str  # "" for a kind that sends none
    registers_webhook: bool
    has_webhooks: bool
    syncs: bool
    synced_at: datetime | None
    sync_error: str


def kinds() -> list[tuple[str, list[tuple[str, str]]]]:
    """List each purpose, with the names and titles of its kinds of connection."""
    found: dict[str, list[tuple[str, str]]] = {}
    for name, kind in CONNECTORS.items():
        found.setdefault(kind.purpose, []).append((name, kind.title))
    return list(found.items())


def connection_named(merchant: Merchant, name: str) -> Connection:
    known = {c.name: c for c in Connection.of(merchant).select_related("merchant").order_by("name")}
    if name not in known:
        raise Invalid(f'There is no connection "{name}". There are: {", ".join(known)}.')
    return known[name]


def statuses(merchant: Merchant) -> list[ConnectionStatus]:
    errors = dict(Job.of(merchant).filter(kind=SYNC_JOB.name).values_list("subject", "error"))
    found = []
    for connection in connections.connections_of(merchant, Connector):
        kind, values = CONNECTORS[connection.kind], connections.readable_settings(connection)
        has_webhooks = bool(values) and connections.connector_of(connection, Connector).has_webhooks
        shown = [
            (s, bool(values.get(s.name)) if s.secret else values.get(s.name)) for s in kind.form
        ]
        receives = inbound_webhooks.receivers_for(kind)
        status = ConnectionStatus(
            connection=connection,
            title=kind.title,
            shown=shown,
            readable=bool(values),
            webhook_address=connections.webhook_address(connection) if receives else "",
            registers_webhook=kind.registers_webhook(),
            has_webhooks=has_webhooks,
            syncs=connection.kind in GATEWAYS,
            synced_at=sync.synced_at(connection),
            sync_error=errors.get(str(connection.pk), ""),
        )
        found.append(status)
    return found


def change(
    connection: Connection, typed: Mapping[str, Any], *, forget: Collection[str], by: Actor
) -> None:
    """Replace a connection's settings, keeping the secrets that were not typed again.

    Any text setting might say where calls go, so a change to one needs every secret typed again.
    """
    require_admin(by)
    form, stored = CONNECTORS[connection.kind].form, connections.readable_settings(connection)
    kept = [
        s.name for s in form if s.secret and stored.get(s.name) and s.name not in {*typed, *forget}
    ]
    for setting in form:
        is_text = not (setting.secret or setting.number)
        if kept and is_text and typed.get(setting.name) != stored.get(setting.name):
            raise Invalid(
                f"Type this again, since \u201c{setting.label}\u201d has changed.", field=kept[0]
            )
    values = {**{name: stored[name] for name in kept}, **typed}
    connect(connection.kind, values, name=connection.name, by=by)


def retest_key(connection: Connection, *, by: Actor) -> None:
    """Test the stored key, and resume the connection if it works."""
    try:
        resume.retest(connection, by=by)
    except ConnectorError as error:
        raise Unavailable(f"The test of {connection.name} failed. {error}") from None


def warnings_for(connection: Connection) -> list[str]:
    """Say what works but is unwise in a connection that has just passed its test."""
    try:
        found = connections.connector_of(connection, Connector).concerns()
    except ConnectorError as error:
        return [f"{connection.name} could not be examined further. {error}"]
    return [f"{connection.name}: {text} {fix}" for text, fix in found]


def register_webhook(connection: Connection, *, by: Actor) -> str:
    """Have its system post to us, and store what checks its events. Returns the address."""
    require_admin(by)
    if connection.disconnected:
        raise Invalid(f"{connection.name} is disconnected.")
    kind = CONNECTORS.get(connection.kind)
    if kind is None or not inbound_webhooks.receivers_for(kind):
        raise Invalid(f"{connection.name} sends us no webhooks.")
    address = connections.webhook_address(connection)
    if not kind.registers_webhook():
        raise Invalid(f"{kind.title} has no call for this. Add {address} in its own settings.")
    if not address.startswith("https://") and not connection.decrypt().get("base_url"):
        raise Invalid(
            f"{kind.title} cannot reach {address}. Set REFUNDDESK_URL to this server's public"
            " https address first."
        )
    try:
        given = connections.connector_of(connection, Connector).register_webhook(address)
    except ConnectorError as error:
        problem = Invalid if isinstance(error, Unsupported) else Unavailable
        raise problem(f"The webhook of {connection.name} was not registered. {error}") from None
    connection.refresh_from_db()  # its key may have been replaced during the call
    values = connection.decrypt() | given
    connect(connection.kind, values, name=connection.name, by=by, typed=False)
    return address


def set_rail(name: str, values: Mapping[str, Any], *, by: Actor) -> Connection:
    """Add a manual rail, or replace its settings. Payouts under way keep their deadline."""
    with begin_as_admin(by) as uow:
        rail = Rail.read(values)
        connection, _ = Connection.all_merchants.get_or_create(
            merchant=by.merchant,
            name=require_slug(name, field="name"),
            defaults={"kind": Connection.MANUAL, "account": f"{Connection.MANUAL}:{name}"},
        )
        if not connection.is_manual:
            raise Invalid(f'"{name}" is already a {connection.kind} connection.', field="name")
        connection.encrypt(rail.model_dump())
        connection.paused_at, connection.pause_code = None, ""
        connection.save()
        uow.record("operations", "rail_set", name=name, days=rail.days)
    return connection
