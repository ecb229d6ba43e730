"""What each POST does. These run under the store's lock, with their parameters checked."""

from dataclasses import dataclass
from typing import Any

from sandbox.common import Json
from sandbox.common.courier import is_url
from sandbox.common.faults import COURSES, Fault, Faults, Script
from sandbox.stripe import credit, disputes, payments, refunds, scenarios
from sandbox.stripe.errors import SandboxError
from sandbox.stripe.records import (
    Adjustment,
    Charge,
    Customer,
    Dispute,
    Endpoint,
    File,
    Intent,
    Refund,
)
from sandbox.stripe.shapes import render
from sandbox.stripe.store import Store, new_id
from sandbox.stripe.webhooks import Courier

_SALE = ("amount", "currency", "customer", "description", "receipt_email", "metadata")


@dataclass(frozen=True, kw_only=True)
class Call:
    store: Store
    faults: Faults
    courier: Courier
    reference: str  # the id in the path, or ""
    params: dict[str, Any]
    key: str | None
    script: Script | None

    @property
    def fault(self) -> Fault | None:
        return self.script.fault if self.script else None

    @property
    def seconds(self) -> float | None:
        return self.script.seconds if self.script else None


def create_customer(call: Call) -> Customer:
    given = {name: value for name, value in call.params.items() if name != "expand"}
    return call.store.add(Customer(id=new_id("cus"), created=call.store.now(), **given))


def adjust_balance(call: Call) -> Adjustment:
    given = {name: value for name, value in call.params.items() if name != "expand"}
    return credit.adjust(call.store, call.store.get(Customer, call.reference), **given)


def create_charge(call: Call) -> Charge:
    charge = Charge(id=new_id("ch"), created=call.store.now(), **_sale(call))
    capture_now = call.params.get("capture", True)
    _pay(call, charge, call.params["source"], param="source", capture_now=capture_now)
    return charge


def create_intent(call: Call) -> Intent:
    intent = Intent(id=new_id("pi"), created=call.store.now(), **_sale(call))
    intent.capture_method = call.params.get("capture_method", "automatic")
    if card := call.params.get("payment_method"):
        scenarios.of_card(card, param="payment_method")
        intent.payment_method, intent.status = card, "requires_confirmation"
    payments.open_intent(call.store, intent)
    return _confirm(call, intent) if call.params.get("confirm") else intent


def confirm_intent(call: Call) -> Intent:
    return _confirm(call, call.store.get(Intent, call.reference))


def capture_intent(call: Call) -> Intent:
    intent = call.store.get(Intent, call.reference)
    payments.require_status(intent, "requires_capture")
    charge = call.store.payment(intent.id)
    payments.capture(call.store, charge, call.params.get("amount_to_capture"))
    return intent


def cancel_intent(call: Call) -> Intent:
    intent = call.store.get(Intent, call.reference)
    payments.cancel(call.store, intent, call.params.get("cancellation_reason"))
    return intent


def create_refund(call: Call) -> Refund:
    charge = _charge_to_refund(call.store, call.params)
    usual = None if charge.method == "card" else Fault.PENDING_THEN_SUCCEEDS
    first, later = COURSES.get(call.fault) or COURSES.get(usual, ("succeeded", None))
    refund = refunds.create(
        call.store,
        charge,
        call.params.get("amount"),
        source="api",
        status=first,
        metadata=call.params.get("metadata"),
        reason=call.params.get("reason"),
        idempotency_key=call.key,
    )
    if later is not None and refund.transaction:
        call.store.delay(lambda: refunds.move(call.store, refund, later), call.seconds)
    return refund


def cancel_refund(call: Call) -> Refund:
    refund = call.store.get(Refund, call.reference)
    if refund.status != "requires_action":
        raise SandboxError("Only a refund whose status is requires_action can be canceled.")
    refunds.move(call.store, refund, "canceled")
    return refund


def create_file(call: Call) -> File:
    part = call.params["file"]
    return disputes.upload(call.store, part.filename, part.content)


def update_dispute(call: Call) -> Dispute:
    dispute, given = call.store.get(Dispute, call.reference), call.params
    evidence, metadata = given.get("evidence", {}), given.get("metadata", {})
    disputes.answer(call.store, dispute, evidence, metadata, submit=given.get("submit", True))
    return dispute


def create_endpoint(call: Call) -> Json:
    """The newest endpoint gets the events that it asks for, under the sandbox's one secret."""
    given = {name: value for name, value in call.params.items() if name != "expand"}
    if not is_url(given["url"]):
        raise SandboxError("Give an http or https URL.", code="url_invalid", param="url")
    endpoint = call.store.add(Endpoint(id=new_id("we"), created=call.store.now(), **given))
    call.courier.url, call.courier.types = endpoint.url, endpoint.enabled_events
    return render(endpoint) | {"secret": call.courier.secret}


def delete_endpoint(call: Call) -> Json:
    call.store.remove(call.store.get(Endpoint, call.reference))
    left = call.store.timeline(Endpoint)
    call.courier.url = left[-1].url if left else None
    call.courier.types = left[-1].enabled_events if left else ["*"]
    return {"id": call.reference, "object": Endpoint.kind, "deleted": True}


def _sale(call: Call) -> dict[str, Any]:
    if "customer" in call.params:
        call.store.get(Customer, call.params["customer"], param="customer")
    scenarios.check(call.params.get("metadata", {}).get("scenario"))
    return {name: call.params[name] for name in _SALE if name in call.params}


def _confirm(call: Call, intent: Intent) -> Intent:
    payments.require_status(intent, "requires_payment_method", "requires_confirmation")
    card = call.params.get("payment_method", intent.payment_method)
    if card is None:
        raise SandboxError(
            "This PaymentIntent has no payment method.", code="payment_intent_unexpected_state"
        )
    charge = payments.charge_for(intent, created=call.store.now())
    _pay(call, charge, card, param="payment_method", capture_now=intent.capture_method != "manual")
    intent.payment_method = card
    return intent


def _pay(call: Call, charge: Charge, card: str, *, param: str, capture_now: bool) -> None:
    by_card = scenarios.of_card(card, param=param)
    if by_card == scenarios.DECLINED:
        charge.status = "failed"
    payments.attempt(call.store, charge, capture_now=capture_now)
    if charge.status == "failed":
        raise SandboxError(
            "The card was declined.",
            status=402,
            kind="card_error",
            code="card_declined",
            decline_code="generic_decline",
            charge=charge.id,
        )
    if by_name := charge.metadata.get("scenario"):
        scenarios.arm(call.store, call.faults, charge, by_name, times=1)
    if by_card:
        scenarios.arm(call.store, call.faults, charge, by_card, times=None)


def _charge_to_refund(store: Store, params: dict[str, Any]) -> Charge:
    if ("charge" in params) == ("payment_intent" in params):
        raise SandboxError("Give either charge or payment_intent.")
    if "charge" in params:
        return store.get(Charge, params["charge"], param="charge")
    intent = store.get(Intent, params["payment_intent"], param="payment_intent")
    if intent.latest_charge is None:
        raise SandboxError(f"PaymentIntent {intent.id} has no successful charge to refund.")
    return store.get(Charge, intent.latest_charge)
