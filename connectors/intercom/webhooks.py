"""Check a webhook's signature. Webhooks can be added only in the Developer Hub."""

import hmac
from collections.abc import Mapping

from connectors.http import parse_event, require_signature
from connectors.intercom.objects import Reference
from connectors.rest_desk.objects import Object
from connectors.rest_desk.webhooks import checked_id


class _Item(Reference):
    conversation: Reference = Reference()  # of a tag that was added


class _Data(Object):
    item: _Item


class _Notification(Object):
    data: _Data


def read_event(secret: str, body: bytes, headers: Mapping[str, str]) -> str:
    require_signature(
        headers.get("x-hub-signature", ""),
        secret,
        sign=lambda key: f"sha1={hmac.digest(key, body, 'sha1').hex()}".encode(),
    )
    item = parse_event(_Notification, body).data.item
    about = item.id if item.type in ("conversation", "ticket") else item.conversation.id
    return about and checked_id(about)
