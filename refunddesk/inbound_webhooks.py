"""A webhook goes to the receiver of each role that its connector has."""

from collections.abc import Callable, Mapping

from connectors.billing import Billing
from connectors.carrier import Carrier
from connectors.connector import BadWebhook, Connector
from connectors.gateway import Gateway
from connectors.help_desk import HelpDesk
from connectors.kinds import CONNECTORS
from connectors.shop import Shop
from core.errors import Invalid
from core.models import Connection
from refunddesk.billing import invoices
from refunddesk.gateway_sync import webhooks
from refunddesk.returns import tracking
from refunddesk.shops import order_sync
from refunddesk.tickets import ticket_sync

Receiver = Callable[[Connection, bytes, Mapping[str, str]], None]

RECEIVERS: list[tuple[type[Connector], Receiver]] = [
    (Gateway, webhooks.receive),
    (Billing, invoices.receive),
    (Shop, order_sync.receive),
    (Carrier, tracking.receive),
    (HelpDesk, ticket_sync.receive),
]


def receivers_for(kind: type[Connector]) -> list[Receiver]:
    return [receiver for role, receiver in RECEIVERS if issubclass(kind, role)]


def receive(connection: Connection, body: bytes, headers: Mapping[str, str]) -> None:
    kind = CONNECTORS[connection.kind]
    receivers = receivers_for(kind)
    if not receivers:
        raise Invalid(f"{kind.title} sends us no webhooks.", code="bad_webhook")
    try:
        for receiver in receivers:
            receiver(connection, body, headers)
    except BadWebhook as error:
        raise Invalid(str(error), code="bad_webhook") from None
