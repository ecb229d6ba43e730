"""Checking webhooks. One only ever prompts a read, so a repeat or a replay does no harm."""

import re
from collections.abc import Mapping

from connectors.connector import BadWebhook
from connectors.desk_parts.objects import TICKET_ID, Object
from connectors.http import parse_event, require_signature

SECRET_HEADER = "X-Refunddesk-Secret"  # noqa: S105
BODY = {"ticket_id": "{{ticket.id}}"}
"""For a help desk that signs nothing, and sends what it is told to."""


class Named(Object):
    ticket_id: str = ""


def checked_id(ticket_id: str) -> str:
    if not re.fullmatch(TICKET_ID, ticket_id):
        raise BadWebhook('The body must be {"ticket_id": "{{ticket.id}}"}, with the id filled in.')
    return ticket_id


def read_unsigned(secret: str, body: bytes, headers: Mapping[str, str]) -> str:
    require_signature(headers.get(SECRET_HEADER.lower(), ""), secret, sign=lambda key: key)
    return checked_id(parse_event(Named, body).ticket_id)
