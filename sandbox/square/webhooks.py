"""Square's signatures, and the routes that manage subscriptions."""

import hmac
import json
import secrets
from base64 import b64encode
from collections.abc import Callable

from sandbox.common import Call, Event, Json, Reply, SignedEvent
from sandbox.common.rest import Asked
from sandbox.square.shapes import given, refusal

SIGNATURE_KEY = "sandbox-signature-key"


class Webhooks:
    """One subscription is delivered to: the last one made, or else the built-in one."""

    def __init__(self, deliver_to: Callable[[str], None]) -> None:
        self.key = SIGNATURE_KEY
        self.registered: dict[str, Json] = {}
        self._deliver_to = deliver_to
        self.routes = {
            "GET /v2/webhooks/subscriptions": self._list,
            "POST /v2/webhooks/subscriptions": self._create,
            "GET /v2/webhooks/subscriptions/{subscription_id}": self._get,
            "PUT /v2/webhooks/subscriptions/{subscription_id}": self._update,
        }

    def sign(self, event: Event, url: str) -> SignedEvent:
        body = json.dumps(event.body).encode()
        signature = b64encode(hmac.digest(self.key.encode(), url.encode() + body, "sha256"))
        headers = {
            "content-type": "application/json",
            "x-square-hmacsha256-signature": signature.decode(),
        }
        return SignedEvent(
            id=event.id, type=event.type, payment=event.payment, body=body, headers=headers
        )

    def _list(self, asked: Asked) -> Call:
        return _aside(
            asked, given({"subscriptions": list(map(_keyless, self.registered.values()))})
        )

    def _create(self, asked: Asked) -> Call:
        wanted, reference = asked.json()["subscription"], f"wbhk_{secrets.token_hex(16)}"
        self._deliver_to(wanted["notification_url"])
        self.key = secrets.token_urlsafe(16)
        self.registered[reference] = wanted | {"id": reference, "signature_key": self.key}
        return _aside(asked, {"subscription": self.registered[reference]})

    def _get(self, asked: Asked) -> Call:
        return _aside(asked, {"subscription": self._named(asked)})

    def _update(self, asked: Asked) -> Call:
        self._named(asked).update(asked.json()["subscription"])
        return _aside(asked, {"subscription": _keyless(self._named(asked))})

    def _named(self, asked: Asked) -> Json:
        if asked.ids[0] not in self.registered:
            raise refusal(404, "NOT_FOUND")
        return self.registered[asked.ids[0]]


def _keyless(subscription: Json) -> Json:
    return given(subscription | {"signature_key": None})


def _aside(asked: Asked, body: Json) -> Call:
    return Call.aside(asked.route, Reply.of(body))
