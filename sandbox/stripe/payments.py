"""Charges, captures and cancels payments."""

from sandbox.common.errors import SandboxError
from sandbox.stripe import refunds
from sandbox.stripe.amounts import check_amount
from sandbox.stripe.records import Charge, Intent
from sandbox.stripe.store import Store, new_id

FEE_PERCENT = 3


def charge_for(intent: Intent, *, created: int) -> Charge:
    return Charge(
        id=new_id("ch"),
        created=created,
        intent=intent.id,
        amount=intent.amount,
        currency=intent.currency,
        customer=intent.customer,
        receipt_email=intent.receipt_email,
        description=intent.description,
        metadata=intent.metadata,
    )


def attempt(store: Store, charge: Charge, *, capture_now: bool) -> None:
    """Record a new charge, whose status says how the attempt went."""
    check_amount(charge.amount, charge.currency)
    store.add(charge, charge.customer, charge.intent)
    if charge.status == "succeeded" and capture_now:
        _collect(store, charge, charge.amount, created=charge.created)
    store.emit(f"charge.{charge.status}", charge)
    _update_intent(store, charge)


def capture(
    store: Store, charge: Charge, amount: int | None, *, release_as_refund: bool = False
) -> None:
    if charge.amount_captured or charge.cancelled or charge.status == "failed":
        raise SandboxError(f"Charge {charge.id} has nothing left to capture.")
    amount = charge.amount if amount is None else amount
    check_amount(amount, charge.currency, param="amount_to_capture")
    if amount > charge.amount:
        raise SandboxError(
            "That is more than was authorised.", code="amount_too_large", param="amount_to_capture"
        )
    released = charge.amount - amount if release_as_refund else 0
    event_type = "charge.succeeded" if charge.status == "pending" else "charge.captured"
    charge.status = "succeeded"
    _collect(store, charge, amount, created=store.now(), released=released)
    if released:
        refunds.release(store, charge, released)
    store.emit(event_type, charge)
    _update_intent(store, charge)


def fail(store: Store, charge: Charge) -> None:
    if charge.status != "pending":
        raise SandboxError(f"Charge {charge.id} is not pending.")
    charge.status = "failed"
    store.emit("charge.failed", charge)
    _update_intent(store, charge)


def cancel(
    store: Store, intent: Intent, reason: str | None, *, release_as_refund: bool = False
) -> None:
    require_status(intent, "requires_payment_method", "requires_confirmation", "requires_capture")
    if intent.status == "requires_capture":
        charge = store.payment(intent.id)
        charge.cancelled = True
        if release_as_refund:
            refunds.release(store, charge, charge.amount)
    intent.status = "canceled"
    intent.canceled_at = store.now()
    intent.cancellation_reason = reason
    store.emit("payment_intent.canceled", intent)


def require_status(intent: Intent, *allowed: str) -> None:
    if intent.status not in allowed:
        raise SandboxError(
            f"This PaymentIntent's status is {intent.status}; it must be {' or '.join(allowed)}.",
            code="payment_intent_unexpected_state",
        )


def _collect(store: Store, charge: Charge, amount: int, *, created: int, released: int = 0) -> None:
    """Credit a capture to the balance, with any remainder that is then released as a refund."""
    charge.amount_captured = amount
    credit = store.post(
        charge, amount + released, category="charge", fee_percent=FEE_PERCENT, created=created
    )
    charge.transaction = credit.id


def _update_intent(store: Store, charge: Charge) -> None:
    if charge.intent is None:
        return
    intent = store.get(Intent, charge.intent)
    intent.latest_charge = charge.id
    intent.amount_received = charge.amount_captured
    if charge.status == "failed":
        intent.status, event_type = "requires_payment_method", "payment_failed"
    elif charge.status == "pending":
        intent.status, event_type = "processing", "processing"
    elif charge.amount_captured:
        intent.status, event_type = "succeeded", "succeeded"
    else:
        intent.status, event_type = "requires_capture", "amount_capturable_updated"
    store.emit(f"payment_intent.{event_type}", intent)
