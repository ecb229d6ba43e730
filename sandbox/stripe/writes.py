"""Does the work of each write, under the store's lock and with its parameters checked."""

from dataclasses import dataclass
from typing import Any

from sandbox.common.errors import SandboxError
from sandbox.common.faults import REFUND_STATUSES, Fault
from sandbox.common.messages import Json
from sandbox.common.pipeline import Call
from sandbox.common.webhooks import is_url
from sandbox.stripe import disputes, payments, refunds, scenarios
from sandbox.stripe.amounts import check_amount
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
from sandbox.stripe.store import Store, new_id

MAX_FILE_BYTES = 5_000_000
_SALE = ("amount", "currency", "customer", "description", "receipt_email", "metadata")


@dataclass(kw_only=True)
class StripeCall(Call):
    store: Store
    reference: str  # the id in the path, or ""
    params: Json  # as the route's readers gave them, without `expand`


def create_customer(call: StripeCall) -> Customer:
    return call.store.add(Customer(id=new_id("cus"), created=call.store.now(), **call.params))


def adjust_balance(call: StripeCall) -> Adjustment:
    return call.store.adjust_balance(call.store.get(Customer, call.reference), **call.params)


def create_charge(call: StripeCall) -> Charge:
    charge = Charge(id=new_id("ch"), created=call.store.now(), **_sale(call))
    capture_now = call.params.get("capture", True)
    _pay(call, charge, call.params["source"], param="source", capture_now=capture_now)
    return charge


def create_intent(call: StripeCall) -> Intent:
    intent = Intent(id=new_id("pi"), created=call.store.now(), **_sale(call))
    intent.capture_method = call.params.get("capture_method", "automatic")
    if card := call.params.get("payment_method"):
        scenarios.of_card(card, param="payment_method")
        intent.payment_method, intent.status = card, "requires_confirmation"
    check_amount(intent.amount, intent.currency)
    call.store.emit("payment_intent.created", call.store.add(intent, intent.customer))
    return _confirm(call, intent) if call.params.get("confirm") else intent


def confirm_intent(call: StripeCall) -> Intent:
    return _confirm(call, call.store.get(Intent, call.reference))


def capture_intent(call: StripeCall) -> Intent:
    intent = call.store.get(Intent, call.reference)
    payments.require_status(intent, "requires_capture")
    charge = call.store.payment(intent.id)
    payments.capture(call.store, charge, call.params.get("amount_to_capture"))
    return intent


def cancel_intent(call: StripeCall) -> Intent:
    intent = call.store.get(Intent, call.reference)
    payments.cancel(call.store, intent, call.params.get("cancellation_reason"))
    return intent


def create_refund(call: StripeCall) -> Refund:
    charge = _charge_to_refund(call.store, call.params)
    usual = None if charge.method == "card" else Fault.PENDING_THEN_SUCCEEDS
    first, later = REFUND_STATUSES.get(call.fault) or REFUND_STATUSES.get(
        usual, ("succeeded", None)
    )
    refund = refunds.create(
        call.store,
        charge,
        call.params.get("amount"),
        source="api",
        status=first,
        metadata=call.params.get("metadata", {}),
        reason=call.params.get("reason"),
        idempotency_key=call.key,
    )
    if later is not None and refund.transaction:
        call.store.delay(lambda: refunds.move(call.store, refund, later), call.seconds)
    return refund


def cancel_refund(call: StripeCall) -> Refund:
    refund = call.store.get(Refund, call.reference)
    if refund.status != "requires_action":
        raise SandboxError("Only a refund whose status is requires_action can be canceled.")
    refunds.move(call.store, refund, "canceled")
    return refund


def create_file(call: StripeCall) -> File:
    part, now = call.params["file"], call.store.now()
    if not part.content.startswith(b"%PDF") or len(part.content) > MAX_FILE_BYTES:
        raise SandboxError("Upload a PDF of at most 5 MB.", param="file")
    file = File(id=new_id("file"), created=now, filename=part.filename, size=len(part.content))
    return call.store.add(file)


def update_dispute(call: StripeCall) -> Dispute:
    """Store evidence and metadata, and submit the evidence unless `submit` is false."""
    dispute, evidence = call.store.get(Dispute, call.reference), call.params.get("evidence", {})
    if evidence and dispute.status not in disputes.ANSWERED:
        raise SandboxError(f"Dispute {dispute.id} is {dispute.status}, and takes no evidence.")
    if file := evidence.get("uncategorized_file"):
        call.store.get(File, file, param="evidence[uncategorized_file]")
    submitted = bool(evidence and call.params.get("submit", True))
    dispute.evidence = dispute.evidence | evidence
    dispute.metadata = dispute.metadata | call.params.get("metadata", {})
    dispute.submissions += submitted
    status = disputes.ANSWERED[dispute.status] if submitted else dispute.status
    disputes.move(call.store, dispute, status, repaid=dispute.repaid)
    return dispute


def create_endpoint(call: StripeCall) -> Json:
    """Register an endpoint. The newest gets the events, under the sandbox's one secret."""
    if not is_url(call.params["url"]):
        raise SandboxError("Give an http or https URL.", code="url_invalid", param="url")
    endpoint = call.store.add(Endpoint(id=new_id("we"), created=call.store.now(), **call.params))
    call.store.webhooks.url, call.store.webhooks.types = endpoint.url, endpoint.enabled_events
    return endpoint.render() | {"secret": call.store.webhook_secret}


def delete_endpoint(call: StripeCall) -> Json:
    call.store.remove(call.store.get(Endpoint, call.reference))
    left = call.store.timeline(Endpoint)
    call.store.webhooks.url = left[-1].url if left else None
    call.store.webhooks.types = left[-1].enabled_events if left else ["*"]
    return {"id": call.reference, "object": Endpoint.kind, "deleted": True}


def _sale(call: StripeCall) -> dict[str, Any]:
    if "customer" in call.params:
        call.store.get(Customer, call.params["customer"], param="customer")
    scenarios.check(call.params.get("metadata", {}).get("scenario"))
    return {name: call.params[name] for name in _SALE if name in call.params}


def _confirm(call: StripeCall, intent: Intent) -> Intent:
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


def _pay(call: StripeCall, charge: Charge, card: str, *, param: str, capture_now: bool) -> None:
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
        scenarios.arm(call.store, charge, by_name, times=1)
    if by_card:
        scenarios.arm(call.store, charge, by_card, times=None)


def _charge_to_refund(store: Store, params: dict[str, Any]) -> Charge:
    if ("charge" in params) == ("payment_intent" in params):
        raise SandboxError("Give either charge or payment_intent.")
    if "charge" in params:
        return store.get(Charge, params["charge"], param="charge")
    intent = store.get(Intent, params["payment_intent"], param="payment_intent")
    if intent.latest_charge is None:
        raise SandboxError(f"PaymentIntent {intent.id} has no successful charge to refund.")
    return store.get(Charge, intent.latest_charge)
