"""Check webhooks. One only ever prompts a read, so a repeat or a replay does no harm."""

import re

from connectors.connector import BadWebhook
from connectors.rest_desk.objects import TICKET_ID, Object

SECRET_HEADER = "X-Refunddesk-Secret"  # noqa: S105
BODY = {"ticket_id": "{{ticket.id}}"}
"""For a help desk that signs nothing, and sends what it is told to."""


class TicketEvent(Object):
    ticket_id: str = ""


def checked_id(ticket_id: str) -> str:
    if not re.fullmatch(TICKET_ID, ticket_id):
        raise BadWebhook('The body must be {"ticket_id": "{{ticket.id}}"}, with the id filled in.')
    return ticket_id
