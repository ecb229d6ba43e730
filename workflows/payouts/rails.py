"""Rails on which a person sends the money: a bank transfer, crypto, escrow, a marketplace."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field

from core.documents import Document, Prose
from core.models import Connection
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
    """Return the rail for repaying a payment by hand: its own, or else the built-in one."""
    if payment.connection.is_manual and not payment.connection.disconnected:
        return payment.connection
    return Connection.all_merchants.get(merchant=payment.merchant_id, name=Connection.MANUAL)
