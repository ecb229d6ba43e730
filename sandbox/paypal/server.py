"""A PayPal account: its credentials, its writes, and the controls that only PayPal needs."""

import json
import secrets
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from core.money import DECIMALS
from sandbox.common.books import Dispute, Payment, Refund, Subject
from sandbox.common.errors import Refusal, SandboxError, require_choice, require_duration
from sandbox.common.gateway import Change, GatewaySandbox
from sandbox.common.messages import Json, Reply, Request
from sandbox.common.pipeline import Call, Trouble
from sandbox.common.records import PaymentRecord
from sandbox.common.rest import Routes, find_call
from sandbox.common.webhooks import Event, SignedEvent
from sandbox.paypal import schemas
from sandbox.paypal.reads import DAY, Reads
from sandbox.paypal.schemas import error, missing, refusal
from sandbox.paypal.webhooks import Webhooks, event_for

CLIENT_ID = "sandbox-client"
CLIENT_SECRET = "sandbox-secret"  # noqa: S105 (published on purpose; it guards no money)
TOKEN_SECONDS = 9 * 3600
MAX_FILE_BYTES = 10_000_000

Feature = Literal["disputes", "search"]

_FEATURES = {"disputes": "/v1/customer/", "search": "/v1/reporting/"}
_TEXTS = {"invoice_id": 127, "custom_id": 127, "note_to_payer": 255}
_TROUBLES: dict[Trouble, tuple[int, str | None]] = {
    "rate_limit": (429, None),
    "in_progress": (409, "PREVIOUS_REQUEST_IN_PROGRESS"),
    "key_reused": (422, "DUPLICATE_INVOICE_ID"),  # PayPal does not say what it does
    "error": (500, None),
    "decline": (422, "REFUND_NOT_ALLOWED"),
}


class PayPalSandbox(GatewaySandbox):
    kind = "paypal"
    _live = False
    key_seconds = 6 * 3600
    max_body_bytes = MAX_FILE_BYTES + 100_000

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._reads = Reads(self.books, self.account_number)
        self._webhooks = Webhooks(self.set_webhook_url)
        self._switched_off: tuple[str, ...] = ()
        self.routes: Routes = {
            "POST /v1/oauth2/token": self._sign_in,
            "POST /v2/payments/captures/{capture_id}/refund": self._refund_capture,
            "POST /v2/payments/authorizations/{authorization_id}/void": self._void,
            "POST /v1/customer/disputes/{id}/provide-evidence": self._take_evidence,
            **self._read_routes(self._reads.views, malformed=error(400, "INVALID_PARAMETER_VALUE")),
            **self._webhooks.routes,
        }

    @property
    def settings(self) -> Json:
        credentials = {"client_id": CLIENT_ID, "client_secret": CLIENT_SECRET}
        mode = {"environment": "live"} if self._live else {}
        return credentials | mode | {"webhook_id": self._webhooks.id, "base_url": self.url}

    def go_live(self) -> None:
        """Have `settings` name the live environment. Its money is still made up."""
        self._live = True

    def reverse_payment(self, payment: str, amount: int, *, in_order: bool = True) -> str:
        """Have PayPal take money back itself, and return the reversal's id."""
        found = self.books.get(Payment, payment)
        if not 0 < amount <= found.remaining:
            raise SandboxError("That is not what remains of the payment.", param="amount")
        note = {"note_to_payer": "Payment reversed"}
        return self._refund(found, amount, note, None, reversal=True, hidden=not in_order).id

    def award_to_buyer(self, dispute: str, amount: int) -> None:
        """End a dispute, at whatever stage it is, with `amount` going to the buyer."""
        found = self.books.get(Dispute, dispute)
        if found.ended or not 0 < amount <= found.amount:
            raise SandboxError("That is not a part of an open dispute.", param="amount")
        found.awarded = amount
        self._move_dispute(found, "lost")

    def add_capture(self, payment: str, amount: int) -> PaymentRecord:
        """Add a further capture to the same order."""
        first = self.books.get(Payment, self.books.get(Payment, payment).parent or payment)
        later = self.books.get(Payment, self.create_payment(amount, first.currency).id)
        del self.books.named[later.parent or ""]
        later.parent = first.parent
        first.extra.setdefault("later", []).append(later)
        return later.record()

    def drop_order(self, payment: str) -> None:
        """Make it a payment that was taken through one of PayPal's older APIs."""
        self.books.get(Payment, payment).parent = None

    def list_refunds_in_orders(self, listed: bool) -> None:
        """Choose whether an order lists its refunds, which PayPal does not promise."""
        self._reads.orders_list_refunds = listed

    def refuse_refunds(self, payment: str, issue: str, *, status: Literal[403, 422] = 422) -> None:
        """Answer each refund of this payment with an error of this code."""
        self.books.get(Payment, payment).extra["refusal"] = (status, issue)

    def set_search(self, *, lag_seconds: float = 0, most_results: int = 10_000) -> None:
        self._reads.search_lag_seconds = require_duration(lag_seconds)
        self._reads.max_results = most_results

    def switch_off(self, features: Sequence[Feature]) -> None:
        for feature in features:
            require_choice(feature, Feature)
        self._switched_off = tuple(_FEATURES[feature] for feature in features)

    def _route(self, request: Request) -> Call:
        if request.path != "/v1/oauth2/token":
            if self.tokens.get(request.bearer, 0) <= self.books.now():
                raise refusal(401)
            if request.path.startswith(self._switched_off):
                raise refusal(403, "PERMISSION_DENIED")
        malformed = error(400, "INVALID_PARAMETER_SYNTAX")
        return find_call(self.routes, request, malformed=malformed, missing=missing().reply)

    def _trouble(self, trouble: Trouble, call: Call) -> Reply:
        if trouble == "decline" and call.effect == "cancel":
            return error(422, "CANNOT_BE_VOIDED")
        return error(*_TROUBLES[trouble])

    def _new_id(self, kind: type[Subject]) -> str:
        return f"PP-D-{secrets.randbelow(10**12)}" if kind is Dispute else schemas.new_id()

    def _changed(self, subject: Subject, change: Change) -> None:
        if isinstance(subject, Payment):
            self._name(subject, change)
        self.books.events.append(event_for(subject, change, now=self.books.now()))

    def _name(self, payment: Payment, change: Change) -> None:
        if change == "created":
            payment.parent = schemas.new_id()
            self.books.named[payment.parent] = payment
            payment.extra["authorization" if payment.held else "capture"] = payment.id
            payment.extra["captured_at"] = payment.created
        elif payment.captured and "capture" not in payment.extra:
            payment.extra |= {"capture": schemas.new_id(), "captured_at": self.books.now()}
            self.books.named[payment.extra["capture"]] = payment

    def _sign(self, event: Event) -> SignedEvent:
        return self._webhooks.sign(event)

    def _sign_in(self, request: Request) -> Reply:
        if self.revoked or not request.has_basic(CLIENT_ID, CLIENT_SECRET):
            raise Refusal(Reply.of({"error": "invalid_client"}, 401))
        if request.body != b"grant_type=client_credentials":
            raise Refusal(Reply.of({"error": "unsupported_grant_type"}, 400))
        token = f"A21{secrets.token_urlsafe(24)}"
        self.tokens[token] = self.books.now() + TOKEN_SECONDS
        grant = {"access_token": token, "token_type": "Bearer", "expires_in": TOKEN_SECONDS}
        return Reply.of(grant)

    def _refund_capture(self, request: Request) -> Call:
        payment, given = self._reads.payment("capture", request.ids[0]), request.json()
        texts = {name: given[name] for name in _TEXTS if name in given}
        if not all(isinstance(t, str) and 0 < len(t) <= _TEXTS[name] for name, t in texts.items()):
            raise refusal(400, "INVALID_STRING_LENGTH")
        amount = _minor(given["amount"], payment.currency) if "amount" in given else None
        whole = request.headers.get("prefer") == "return=representation"

        def show(refund: Refund, status: int) -> Reply:
            body = schemas.refund(refund)
            return Reply.of(
                body if whole else {k: body[k] for k in ("id", "status", "links")}, status
            )

        def run(call: Call) -> Reply:
            if "refusal" in payment.extra:
                raise refusal(*payment.extra["refusal"])
            if issue := self._obstacle(payment, amount or payment.remaining, texts):
                raise refusal(422, issue)
            return show(self._refund(payment, amount or payment.remaining, texts, call), 201)

        return Call(
            name=request.route,
            effect="refund",
            run=run,
            replay=lambda first: show(self.books.get(Refund, json.loads(first.body)["id"]), 200),
            payment=payment,
            parameters=given,
            key=request.headers.get("paypal-request-id"),
            amount=amount,
        )

    def _obstacle(self, payment: Payment, amount: int, texts: dict[str, str]) -> str | None:
        used = {refund.metadata.get("invoice_id") for refund in self.books.refunds} - {None}
        obstacles = {
            "PENDING_CAPTURE": payment.status == "pending",
            "REFUND_NOT_ALLOWED": payment.status == "failed",
            "DUPLICATE_INVOICE_ID": texts.get("invoice_id") in used,
            "REFUND_NOT_PERMITTED_DUE_TO_CHARGEBACK": payment.charged_back,
            "REFUND_TIME_LIMIT_EXCEEDED": self.books.now() - payment.extra["captured_at"]
            > 180 * DAY,
            "CAPTURE_FULLY_REFUNDED": not payment.remaining,
            "REFUND_AMOUNT_EXCEEDED": amount > payment.remaining,
        }
        return next((issue for issue, applies in obstacles.items() if applies), None)

    def _void(self, request: Request) -> Call:
        payment = self._reads.payment("authorization", request.ids[0])

        def run(call: Call) -> Reply:
            if not payment.held:
                raise refusal(422, f"PREVIOUSLY_{'VOIDED' if payment.cancelled else 'CAPTURED'}")
            self._cancel(payment)
            if request.headers.get("prefer") == "return=representation":
                return Reply.of(schemas.authorization(payment))
            return Reply(204, b"")

        return Call(name=request.route, effect="cancel", run=run, payment=payment)

    def _take_evidence(self, request: Request) -> Call:
        if (dispute := self.books.find(Dispute, request.ids[0])) is None:
            raise missing()
        parts = request.parts()
        (evidence,) = json.loads(parts.pop("input").content)["evidences"]
        (file,) = parts.values()
        if not file.content.startswith(b"%PDF") or len(file.content) >= MAX_FILE_BYTES:
            raise refusal(400, "INVALID_EVIDENCE_FILE")

        def run(call: Call) -> Reply:
            if dispute.status != "needs_response":
                raise refusal(422, "ACTION_NOT_ALLOWED_IN_CURRENT_DISPUTE_STATE")
            described = {"name": file.filename, "bytes": len(file.content), "evidence": evidence}
            dispute.evidence.append(described)
            self._move_dispute(dispute, "under_review")
            return Reply.of(
                {"links": [schemas.link("self", f"/v1/customer/disputes/{dispute.id}")]}
            )

        return Call(name=request.route, effect="other", run=run, payment=dispute.payment)


def _minor(amount: dict[str, str], currency: str) -> int:
    if amount["currency_code"] != currency:
        raise refusal(422, "REFUND_CAPTURE_CURRENCY_MISMATCH")
    fraction = amount["value"].partition(".")[2]
    if fraction and currency in schemas.WHOLE_UNITS:
        raise refusal(422, "DECIMALS_NOT_SUPPORTED")
    if len(fraction) > DECIMALS[currency]:
        raise refusal(422, "DECIMAL_PRECISION")
    if (minor := int(Decimal(amount["value"]).scaleb(DECIMALS[currency]))) <= 0:
        raise refusal(422, "CANNOT_BE_ZERO_OR_NEGATIVE")
    return minor
