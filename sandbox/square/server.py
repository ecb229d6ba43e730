"""A Square account: its credentials, its writes, its webhooks and its own controls."""

import hmac
import json
import secrets
from base64 import b64encode
from collections.abc import Sequence
from typing import Any

from sandbox.common.books import Dispute, Payment, Refund, Subject
from sandbox.common.gateway import Change, GatewaySandbox
from sandbox.common.messages import Json, Reply, Request, timestamp
from sandbox.common.pipeline import Call, Trouble
from sandbox.common.rest import Routes, find_call
from sandbox.common.webhooks import Event, SignedEvent
from sandbox.square import schemas
from sandbox.square.reads import YEAR, Reads
from sandbox.square.schemas import error, refusal

# These are published on purpose; they guard no money.
ACCESS_TOKEN = "sandbox-access-token"  # noqa: S105
OAUTH = {
    "client_id": "sandbox-application",
    "client_secret": "sandbox-secret",
    "refresh_token": "sandbox-refresh-token",
}
TOKEN_SECONDS = 30 * 24 * 3600
MAX_REFUNDS = 20
MAX_FILE_BYTES = 5_000_000
NO_ADDRESS = "https://refunds.example.com/hooks/default/square/"
"""What events are signed for while they have nowhere to go."""

_SCOPES = {
    "payments": "PAYMENTS",
    "refunds": "PAYMENTS",
    "disputes": "DISPUTES",
    "locations": "MERCHANT_PROFILE",
}
_TROUBLES: dict[Trouble, tuple[int, str]] = {
    "rate_limit": (429, "RATE_LIMITED"),
    "in_progress": (409, "CONFLICT"),
    "key_reused": (400, "IDEMPOTENCY_KEY_REUSED"),
    "error": (500, "INTERNAL_SERVER_ERROR"),
    "decline": (400, "PAYMENT_NOT_REFUNDABLE"),
}


class SquareSandbox(GatewaySandbox):
    kind = "square"
    key_seconds = 24 * 3600
    max_body_bytes = MAX_FILE_BYTES + 100_000

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._reads = Reads(self.books)
        self._signature_key = "sandbox-signature-key"
        self._subscriptions: dict[str, Json] = {}
        self._merchant = f"ML{self.account_number:012}"
        self._scopes = sorted({f"{n}_{a}" for n in _SCOPES.values() for a in ("READ", "WRITE")})
        self._one_at_a_time = False
        self.routes: Routes = {
            "POST /oauth2/token": self._renew,
            "POST /oauth2/token/status": self._token_status,
            "POST /v2/refunds": self._refund_payment,
            "POST /v2/payments/{payment_id}/cancel": self._cancel_payment,
            "POST /v2/disputes/{dispute_id}/evidence-files": self._upload,
            "DELETE /v2/disputes/{dispute_id}/evidence/{evidence_id}": self._remove,
            "POST /v2/disputes/{dispute_id}/submit-evidence": self._submit,
            **self._read_routes(self._reads.views, malformed=error(400, "INVALID_VALUE")),
            "GET /v2/webhooks/subscriptions": self._list_subscriptions,
            "POST /v2/webhooks/subscriptions": self._subscribe,
            "GET /v2/webhooks/subscriptions/{subscription_id}": self._get_subscription,
            "PUT /v2/webhooks/subscriptions/{subscription_id}": self._update_subscription,
        }

    @property
    def settings(self) -> Json:
        return {
            "access_token": ACCESS_TOKEN,
            "webhook_secret": self._signature_key,
            "webhook_url": self._sender.url or NO_ADDRESS,
            "base_url": self.url,
        }

    def describe_payment(
        self,
        payment: str,
        *,
        source: str = "CARD",
        tip: int = 0,
        location: str = schemas.MAIN_LOCATION,
        interac: bool = False,
    ) -> None:
        """Say how and where it was paid, and how much of its amount was a tip."""
        found = self.books.get(Payment, payment)
        found.extra |= {"source": source, "tip": tip, "location": location, "interac": interac}

    def refuse_while_pending(self, refuse: bool = True) -> None:
        """Take one refund of a payment at a time. Square has this error, but does not say when."""
        self._one_at_a_time = refuse

    def set_scopes(self, scopes: Sequence[str]) -> None:
        self._scopes = list(scopes)

    def _route(self, request: Request) -> Call:
        token = request.bearer
        known = token == ACCESS_TOKEN or self.tokens.get(token, 0) > self.books.now()
        if self.revoked or not (known or request.path == "/oauth2/token"):
            raise refusal(401, "UNAUTHORIZED")
        area = _SCOPES.get(request.path.removeprefix("/v2/").partition("/")[0])
        if area and f"{area}_{'READ' if request.method == 'GET' else 'WRITE'}" not in self._scopes:
            raise refusal(403, "INSUFFICIENT_SCOPES")
        malformed, missing = error(400, "BAD_REQUEST"), error(404, "NOT_FOUND")
        return find_call(self.routes, request, malformed=malformed, missing=missing)

    def _trouble(self, trouble: Trouble, call: Call) -> Reply:
        if trouble == "decline" and call.effect != "refund":
            return error(400, "BAD_REQUEST")
        return error(*_TROUBLES[trouble])

    def _new_id(self, kind: type[Subject]) -> str:
        first = f"{secrets.token_hex(13)}ZY"
        return f"{first}_{secrets.token_hex(21)}" if kind is Refund else first

    def _changed(self, subject: Subject, change: Change) -> None:
        event = schemas.event_for(subject, change, merchant=self._merchant, now=self.books.now())
        self.books.events.append(event)

    def _sign(self, event: Event) -> SignedEvent:
        url, body = self._sender.url or NO_ADDRESS, json.dumps(event.body).encode()
        digest = hmac.digest(self._signature_key.encode(), url.encode() + body, "sha256")
        return event.signed(body, {"x-square-hmacsha256-signature": b64encode(digest).decode()})

    def _renew(self, request: Request) -> Reply:
        if request.json() != OAUTH | {"grant_type": "refresh_token"}:
            raise refusal(401, "UNAUTHORIZED")
        token = f"EAAA{secrets.token_urlsafe(45)}"
        self.tokens[token] = self.books.now() + TOKEN_SECONDS
        grant = {
            "access_token": token,
            "token_type": "bearer",
            "expires_at": timestamp(self.tokens[token]),
            "merchant_id": self._merchant,
            "refresh_token": OAUTH["refresh_token"],
        }
        return Reply.of(grant)

    def _token_status(self, request: Request) -> Call:
        status = {"scopes": self._scopes, "merchant_id": self._merchant}
        return Call(name=request.route, run=lambda call: Reply.of(status))

    def _refund_payment(self, request: Request) -> Call:
        given = request.json()
        key, amount = given["idempotency_key"], given["amount_money"]["amount"]
        payment, texts = self._reads.one(Payment, given["payment_id"]), {}
        if "reason" in given:
            texts["reason"] = given["reason"].strip()
        if not 0 < len(key.strip()) <= 45 or len(texts.get("reason", "")) > 192:
            raise refusal(400, "VALUE_TOO_LONG")
        if type(amount) is not int or amount <= 0:
            raise refusal(400, "INVALID_VALUE")
        if given["amount_money"]["currency"] != payment.currency:
            raise refusal(400, "CURRENCY_MISMATCH")

        def run(call: Call) -> Reply:
            if code := self._obstacle(payment, amount):
                raise refusal(400, code)
            shown = schemas.refund(self._refund(payment, amount, texts, call))
            return Reply.of({"refund": shown | {"status": "PENDING"}})  # as a card's always starts

        return Call(
            name=request.route,
            effect="refund",
            run=run,
            payment=payment,
            parameters=given,
            key=key,
            amount=amount,
        )

    def _obstacle(self, payment: Payment, amount: int) -> str | None:
        too_old = self.books.now() - payment.created > YEAR
        pending = any(refund.status == "pending" for refund in payment.refunds)
        obstacles = {
            "REFUND_ERROR_PAYMENT_NEEDS_COMPLETION": not payment.captured,
            "PAYMENT_NOT_REFUNDABLE_DUE_TO_DISPUTE": payment.charged_back,
            "PAYMENT_NOT_REFUNDABLE": too_old or len(payment.refunds) >= MAX_REFUNDS,
            "CARD_PRESENCE_REQUIRED": payment.extra.get("interac", False),
            "REFUND_AMOUNT_INVALID": amount > payment.remaining,
            "REFUND_ALREADY_PENDING": pending and self._one_at_a_time,
        }
        return next((code for code, applies in obstacles.items() if applies), None)

    def _cancel_payment(self, request: Request) -> Call:
        payment = self._reads.one(Payment, request.ids[0])

        def run(call: Call) -> Reply:
            if not payment.held:
                raise refusal(400, "BAD_REQUEST")
            self._cancel(payment)
            return Reply.of({"payment": schemas.payment(payment)})

        return Call(name=request.route, effect="cancel", run=run, payment=payment)

    def _unanswered(self, request: Request) -> Dispute:
        dispute = self._reads.one(Dispute, request.ids[0])
        if dispute.status != "needs_response":
            raise refusal(400, "BAD_REQUEST")
        return dispute

    def _upload(self, request: Request) -> Call:
        dispute, parts = self._unanswered(request), request.parts()
        given, file = json.loads(parts["request"].content), parts["image_file"]
        if not file.content.startswith(b"%PDF") or len(file.content) > MAX_FILE_BYTES:
            raise refusal(400, "INVALID_CONTENT_TYPE")
        described = {
            "id": secrets.token_hex(11),
            "name": file.filename,
            "bytes": len(file.content),
            "type": given.get("evidence_type", "GENERIC_EVIDENCE"),
        }

        def run(call: Call) -> Reply:
            dispute.evidence.append(described)
            return Reply.of({"evidence": schemas.evidence(described)})

        key = str(given["idempotency_key"])
        return Call(name=request.route, effect="other", run=run, payment=dispute.payment, key=key)

    def _remove(self, request: Request) -> Call:
        dispute = self._unanswered(request)

        def run(call: Call) -> Reply:
            dispute.evidence = [
                given for given in dispute.evidence if given["id"] != request.ids[1]
            ]
            return Reply.of({})

        return Call(name=request.route, effect="other", run=run, payment=dispute.payment)

    def _submit(self, request: Request) -> Call:
        dispute = self._unanswered(request)

        def run(call: Call) -> Reply:
            self._move_dispute(self._unanswered(request), "under_review")
            return Reply.of({"dispute": schemas.dispute(dispute)})

        return Call(name=request.route, effect="other", run=run, payment=dispute.payment)

    def _subscribe(self, request: Request) -> Reply:
        """Add a subscription. Only the newest is delivered to."""
        wanted, reference = request.json()["subscription"], f"wbhk_{secrets.token_hex(16)}"
        self.set_webhook_url(wanted["notification_url"])
        self._signature_key = key = secrets.token_urlsafe(16)
        self._subscriptions[reference] = wanted | {"id": reference, "signature_key": key}
        return Reply.of({"subscription": self._subscriptions[reference]})

    def _list_subscriptions(self, request: Request) -> Reply:
        listed = [_keyless(each) for each in self._subscriptions.values()]
        return Reply.of(schemas.given({"subscriptions": listed}))

    def _get_subscription(self, request: Request) -> Reply:
        return Reply.of({"subscription": self._subscription(request)})

    def _update_subscription(self, request: Request) -> Reply:
        self._subscription(request).update(request.json()["subscription"])
        return Reply.of({"subscription": _keyless(self._subscription(request))})

    def _subscription(self, request: Request) -> Json:
        if request.ids[0] not in self._subscriptions:
            raise refusal(404, "NOT_FOUND")
        return self._subscriptions[request.ids[0]]


def _keyless(subscription: Json) -> Json:
    return schemas.given(subscription | {"signature_key": None})
