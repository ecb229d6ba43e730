"""Shipments, labels, trackers and webhooks, with the fields that a return needs."""

import hmac
import json
import uuid
from copy import deepcopy
from typing import Any, Literal

from sandbox.common import (
    Call,
    Json,
    News,
    Refusal,
    Reply,
    Request,
    SandboxError,
    ServiceSandbox,
    Trouble,
)
from sandbox.common.errors import require_choice
from sandbox.common.remote import read_only
from sandbox.common.rest import Asked, find_call

Status = Literal[
    "unknown",
    "pre_transit",
    "in_transit",
    "out_for_delivery",
    "delivered",
    "available_for_pickup",
    "return_to_sender",
    "failure",
    "cancelled",
    "error",
]

RATES = (("USPS", "Express", "46.85"), ("USPS", "Priority", "9.47"), ("UPS", "Ground", "11.20"))
UNKNOWN_ZIP = "00000"
"""It is rated, and refused at the purchase."""

_ADDRESS = {"name", "company", "street1", "street2", "city", "state", "zip", "country", "phone"}
_TROUBLES = {
    "rate_limit": (429, "RATE_LIMITED"),
    "in_progress": (409, "SHIPMENT.PURCHASE.IN_PROGRESS"),
    "decline": (402, "PAYMENT_REQUIRED"),
}


def _error(status: int, code: str) -> Reply:
    return Reply.of({"error": {"code": code, "message": code.lower(), "errors": []}}, status)


class EasyPostSandbox(ServiceSandbox):
    kind = "easypost"
    api_key = "EZTK_sandbox"
    live_key = "EZAK_sandbox"
    webhook_secret = "easypost-sandbox"  # noqa: S105

    def __init__(self, **where: Any) -> None:
        super().__init__(**where)
        self._shipments: dict[str, Json] = {}
        self._webhooks: dict[str, Json] = {}
        self._mode = "test"  # of the request in hand

    @property
    def settings(self) -> Json:
        return {
            "api_key": self.api_key,
            "webhook_secret": self.webhook_secret,
            "base_url": self.url,
            **{"name": "Returns", "line1": "1 Dock Road", "city": "Oakland", "region": "CA"},
            **{"postal_code": "94607", "country": "US"},
        }

    # Controls

    @read_only
    def labels(self) -> list[Json]:
        """The shipments that were paid for."""
        with self._timeline.locked():
            return deepcopy([each for each in self._shipments.values() if each["postage_label"]])

    @read_only
    def webhooks(self) -> list[Json]:
        with self._timeline.locked():
            return deepcopy(list(self._webhooks.values()))

    def scan(self, reference: str, status: Status) -> None:
        """Move the parcel whose label was bought for this case."""
        require_choice(status, Status)
        with self._timeline.locked():
            mine = (s for s in self._shipments.values() if s["reference"] == reference)
            if not (tracker := next((s["tracker"] for s in mine if s["tracker"]), None)):
                raise SandboxError(f"No label has the reference '{reference}'.", status=404)
            tracker["status"] = status
            self._announce("tracker.updated", tracker)

    # The API

    def _route(self, request: Request) -> Call:
        key = request.bearer
        if key not in (self.api_key, self.live_key):
            raise Refusal(_error(403, "APIKEY.INACTIVE") if key else _error(401, "APIKEY.REQUIRED"))
        self._mode = "test" if key == self.api_key else "production"
        routes = {
            "POST /v2/addresses": self._add_address,
            "POST /v2/shipments": self._add_shipment,
            "GET /v2/shipments/{id}": self._get_shipment,
            "POST /v2/shipments/{id}/buy": self._buy,
            "GET /v2/webhooks": self._list_webhooks,
            "POST /v2/webhooks": self._save_webhook,
            "PATCH /v2/webhooks/{id}": self._save_webhook,
        }
        return find_call(
            routes,
            request,
            malformed=_error(422, "PARAMETER.INVALID"),
            missing=_error(404, "NOT_FOUND"),
        )

    def _trouble(self, trouble: Trouble, call: Call) -> Reply:
        return _error(*_TROUBLES.get(trouble, (500, "INTERNAL_SERVER_ERROR")))

    def _signature(self, body: bytes) -> dict[str, str]:
        digest = hmac.digest(self.webhook_secret.encode(), body, "sha256")
        return {"x-hmac-signature": f"hmac-sha256-hex={digest.hex()}"}

    def _new(self, prefix: str, kind: str, mode: str = "", /, **fields: object) -> Json:
        known = {"id": f"{prefix}_{uuid.uuid4().hex}", "object": kind, "mode": mode or self._mode}
        return known | fields

    def _address(self, given: Json) -> Json:
        if not {"street1", "country"} <= set(given) <= _ADDRESS:
            raise ValueError
        return self._new("adr", "Address", **dict.fromkeys(_ADDRESS) | given)

    def _add_address(self, asked: Asked) -> Call:
        address = self._address(asked.json()["address"])
        return Call.aside(asked.route, Reply.of(address, 201))

    def _add_shipment(self, asked: Asked) -> Call:
        given = asked.json()["shipment"]
        ends = {end: self._address(given[end]) for end in ("to_address", "from_address")}
        if not given["parcel"]["weight"] > 0:
            raise ValueError
        domestic = all(address["country"] == "US" for address in ends.values())
        shipment: Json = ends | self._new(
            "shp",
            "Shipment",
            is_return=given.get("is_return", False),
            reference=given.get("reference"),
            parcel=self._new("prcl", "Parcel", **given["parcel"]),
            rates=[
                self._new("rate", "Rate", carrier=carrier, service=name, rate=rate, currency="USD")
                for carrier, name, rate in (RATES if domestic else ())
            ],
            **dict.fromkeys(("selected_rate", "postage_label", "tracking_code", "tracker"), None),
        )

        def run(call: Call) -> Reply:
            self._shipments[shipment["id"]] = shipment
            return Reply.of(shipment, 201)

        return Call(name=asked.route, effect="aside", run=run)

    def _shipment(self, asked: Asked) -> Json:
        shipment = self._shipments.get(asked.ids[0])
        if shipment is None or shipment["mode"] != self._mode:
            raise Refusal(_error(404, "NOT_FOUND"))
        return shipment

    def _get_shipment(self, asked: Asked) -> Call:
        shipment = self._shipment(asked)
        return Call(name=asked.route, run=lambda call: Reply.of(shipment))

    def _buy(self, asked: Asked) -> Call:
        """The only write that scripted faults strike."""
        shipment = self._shipment(asked)
        rate = {rate["id"]: rate for rate in shipment["rates"]}[asked.json()["rate"]["id"]]

        def run(call: Call) -> Reply:
            if shipment["postage_label"]:
                return _error(422, "SHIPMENT.POSTAGE.EXISTS")
            if shipment["to_address"]["zip"] == UNKNOWN_ZIP:
                return _error(422, "ADDRESS.VERIFY.FAILURE")
            code = f"94001{uuid.uuid4().int % 10**17:017}"
            shipment["selected_rate"], shipment["tracking_code"] = rate, code
            shipment["postage_label"] = {"label_url": f"https://labels.example.com/{code}.png"}
            shipment["tracker"] = self._new(
                "trk",
                "Tracker",
                shipment["mode"],
                status="unknown",
                tracking_code=code,
                shipment_id=shipment["id"],
                public_url=f"https://tracking.example.com/{code}",
            )
            self._announce("tracker.created", shipment["tracker"])
            return Reply.of(shipment)

        return Call(name=asked.route, effect="other", run=run)

    def _list_webhooks(self, asked: Asked) -> Call:
        listed = {"webhooks": list(self._webhooks.values())}
        return Call(name=asked.route, run=lambda call: Reply.of(listed))

    def _save_webhook(self, asked: Asked) -> Call:
        given = asked.json() if asked.ids else asked.json()["webhook"]
        known = self._webhooks[asked.ids[0]] if asked.ids else None
        hook = known or self._new("hook", "Webhook", url=given["url"], disabled_at=None)

        def run(call: Call) -> Reply:
            self._webhooks[hook["id"]] = hook
            self.webhook_secret = given.get("webhook_secret", "")
            return Reply.of(hook, 200 if known else 201)

        return Call(name=asked.route, effect="aside", run=run)

    def _announce(self, what: str, tracker: Json) -> None:
        event = self._new("evt", "Event", tracker["mode"], description=what, result=tracker)
        self._timeline.events.append(News(event["id"], what, json.dumps(event).encode()))
