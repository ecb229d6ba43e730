"""Set up a rail on which a person sends the money."""

from collections.abc import Mapping
from typing import Any

from core.errors import Invalid
from core.models import Actor, Connection
from core.names import require_slug
from refunddesk.admin.permissions import administering
from workflows.payouts.rails import Rail


def set_rail(name: str, values: Mapping[str, Any], *, by: Actor) -> Connection:
    """Add one, or replace its settings. Payouts that are under way keep their deadline."""
    with administering(by) as uow:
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
