"""Stripe's rules for a request: its keys, its errors, its idempotency and its signatures."""

import hmac
import json
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from sandbox.common.errors import SandboxError
from sandbox.common.messages import Json, Part, Reply, Request
from sandbox.common.pipeline import Call, KeyUse, Trouble
from sandbox.common.rest import match
from sandbox.common.sandbox import Sandbox
from sandbox.common.state import Clock
from sandbox.common.webhooks import Event, SignedEvent
from sandbox.stripe import expansion, parameters
from sandbox.stripe.access import Grant, authenticate
from sandbox.stripe.records import API_VERSION, Record
from sandbox.stripe.routes import ROUTES, Route, kind_returned
from sandbox.stripe.store import Store, new_id
from sandbox.stripe.writes import StripeCall

API_KEY = "sk_test_sandbox"
WEBHOOK_SECRET = "whsec_sandbox"  # noqa: S105 (published on purpose; it guards no money)

_ID = "(?!search(?:/|$))[^/]*"
_TROUBLES: dict[Trouble, SandboxError] = {
    "rate_limit": SandboxError("Too many requests in a second.", 429, code="rate_limit"),
    "in_progress": SandboxError(
        "Another request with this idempotency key has not finished yet.",
        status=409,
        code="idempotency_key_in_use",
    ),
    "key_reused": SandboxError(
        "This idempotency key was first used with other parameters.", kind="idempotency_error"
    ),
    "error": SandboxError("Something went wrong on the gateway's side.", 500, kind="api_error"),
    "decline": SandboxError("The payment method cannot take this.", code="charge_not_refundable"),
}
_HELD = SandboxError("This action needs a reviewer's approval.", code="approval_required")


class StripeApi(Sandbox):
    """Serves `/v1`. `StripeSandbox` adds the controls."""

    kind = "stripe"
    key_seconds = 24 * 3600
    logged = ("refund", "cancel", "other", "setup", "exempt")
    max_body_bytes = 6 * 1024 * 1024

    def __init__(
        self,
        *,
        api_key: str = API_KEY,
        webhook_secret: str = WEBHOOK_SECRET,
        clock: Clock | None = None,
        **options: Any,
    ) -> None:
        self.api_key, self.webhook_secret = api_key, webhook_secret
        self._store = Store(clock, webhook_secret)
        super().__init__(self._store, **options)
        self.account_id = self._store.account_id = f"acct_sandbox{self.account_number}"
        self._grants = {api_key: Grant(self.account_id, restricted=api_key.startswith("rk_"))}
        self._live = self._requires_approval = False
        self._awaiting_approval: list[Callable[[], object]] = []

    @property
    def settings(self) -> Json:
        keys = {"api_key": self.api_key, "webhook_secret": self.webhook_secret}
        return keys | {"base_url": self.url}

    def _handle(self, request: Request) -> Reply | None:
        try:
            reply = super()._handle(request)
        except SandboxError as error:  # no route or no readable form, which no outage hides
            reply = error.reply
        headers = {"Request-Id": new_id("req"), "Stripe-Version": API_VERSION}
        return reply and replace(reply, headers={**headers, **reply.headers})

    def _route(self, request: Request) -> Call:
        """Make the call. A bad API key or parameter is recorded, but takes no idempotency key."""
        request, store = match(ROUTES, request, _ID), self._store
        if not request.route:
            raise SandboxError(f"Unrecognized request URL ({request.method}: {request.path}).", 404)
        route, given = ROUTES[request.route], parameters.from_request(request)
        reference, writes = "".join(request.ids), request.method != "GET"
        key = request.headers.get("idempotency-key") if writes else None
        try:
            params, refusal = self._admit(request, given, key), None
        except SandboxError as error:
            params, refusal = {}, error.reply
        named = reference or given.get("charge") or given.get("payment_intent")
        return StripeCall(
            name=request.route,
            run=partial(self._run, route, params.pop("expand", ())),
            effect=route.effect if writes else "read",
            payment=store.records.get(store.payment_of(str(named)) or ""),
            parameters={n: v.filename if isinstance(v, Part) else v for n, v in given.items()},
            key=key or None,
            target=request.path,
            replay=lambda first: replace(first, headers={"Idempotent-Replayed": "true"}),
            refusal=refusal,
            store=store,
            reference=reference,
            params=params,
        )

    def _admit(self, request: Request, given: Json, key: str | None) -> Json:
        """Check the API key, the parameters and the permissions, and return the parameters."""
        route, kind = ROUTES[request.route], kind_returned(request.route)
        grant = authenticate(self._grants, request.headers.get("authorization", ""))
        readers = {"expand": parameters.texts, **route.readers}
        params = parameters.read(given, readers, route.required)
        expanded = expansion.kinds_reached(kind, params.get("expand", ()))
        grant.require({kind, *expanded}, write=request.method != "GET")
        if len(key or "") > 255:
            raise SandboxError("An idempotency key can have 255 characters at most.")
        return params

    def _execute(self, call: Call, use: KeyUse) -> Reply:
        """Hold or do the work. The key keeps this first reply, even if it is an error."""
        if self._requires_approval and call.effect == "refund":
            self._awaiting_approval.append(lambda: call.run(call))
            use.reply = _HELD.reply
        else:
            use.reply = super()._execute(call, replace(use))
        return use.reply

    def _run(self, route: Route, expand: list[str], call: Any) -> Reply:
        self._store.request_key = call.key
        try:
            result = route.run(call)
        except SandboxError as error:
            return error.reply
        finally:
            self._store.request_key = None
        shown = result.render() if isinstance(result, Record) else result
        for path in expand:
            expansion.expand(self._store, shown, path)
        return Reply.of(shown)

    def _trouble(self, trouble: Trouble, call: Call) -> Reply:
        return _TROUBLES[trouble].reply

    def _payment_id(self, reference: str) -> str:
        return self._store.payment(reference).id

    def _sign(self, event: Event) -> SignedEvent:
        """Sign at the real time, whatever the sandbox's clock says: receivers check its age."""
        shown = self._store.records[event.id].render() | {"livemode": self._live}
        body, now = json.dumps(shown).encode(), int(time.time())
        digest = hmac.digest(self.webhook_secret.encode(), b"%d.%s" % (now, body), "sha256")
        return event.signed(body, {"stripe-signature": f"t={now},v1={digest.hex()}"})
