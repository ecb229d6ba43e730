"""Rails on which a person sends the money: a bank transfer, crypto, escrow, a marketplace."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Annotated, Any

from pydantic import Field

from core.documents import Document, Prose
from core.errors import Invalid
from core.models import Actor, Connection
from refunddesk.admin.merchants import require_slug
from refunddesk.admin.permissions import administering
from refunds.models import Payment

MAX_DAYS = 60


class Rail(Document):
    """The settings of a manual connection."""

    instructions: Prose = ""
    days: Annotated[int, Field(ge=1, le=MAX_DAYS)] = 3

    @classmethod
    def of(cls, connection: Connection) -> "Rail":
        return cls.read(connection.decrypt() if connection.encrypted_settings else {})

    @property
    def time_allowed(self) -> timedelta:
        return timedelta(days=self.days)


def rail_for(payment: Payment) -> Connection:
    """A gateway's payment that cannot go back the way it came is paid on the built-in rail."""
    if payment.connection.is_manual and not payment.connection.disconnected:
        return payment.connection
    return Connection.all_merchants.get(merchant=payment.merchant_id, name=Connection.MANUAL)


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
