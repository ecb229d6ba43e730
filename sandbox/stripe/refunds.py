"""Makes refunds, and moves them between statuses."""

from typing import Any

from sandbox.common.errors import SandboxError
from sandbox.common.records import FINAL, RefundStatus
from sandbox.stripe.amounts import check_amount
from sandbox.stripe.records import Charge, Dispute, Refund, Transaction
from sandbox.stripe.store import Store, new_id

AWAITING_FUNDS = "insufficient_funds"

_USUAL_DETAIL = {
    "pending": "processing",
    "failed": "expired_or_canceled_card",
    "canceled": "merchant_request",
}


def create(store: Store, charge: Charge, amount: int | None, **details: Any) -> Refund:
    """Refund a charge, by default all that is left. `details` are further fields of `Refund`."""
    left = _refundable(store, charge)
    amount = left if amount is None else amount
    check_amount(amount, charge.currency)
    if amount > left:
        raise SandboxError(
            f"The refund ({amount}) is more than is left on the charge ({left}).", param="amount"
        )
    refund = _add(store, charge, amount, **details)
    if _is_covered(store, refund):
        refund.transaction = store.post(refund, -amount, category="refund").id
    else:
        refund.status, refund.detail = "pending", AWAITING_FUNDS
    _announce(store, refund, charge)
    if refund.transaction is None and charge.method != "card":  # only cards wait for funds
        move(store, refund, "failed", AWAITING_FUNDS)
    return refund


def pay_waiting(store: Store) -> None:
    """Pay the refunds that were waiting for funds, as far as the balance covers them."""
    for refund in store.timeline(Refund):
        waiting = refund.status == "pending" and refund.transaction is None
        if waiting and _is_covered(store, refund):
            refund.transaction = store.post(refund, -refund.amount, category="refund").id
            move(store, refund, "succeeded")


def _is_covered(store: Store, refund: Refund) -> bool:
    return refund.currency in store.rates or refund.amount <= store.available(refund.currency)


def release(store: Store, charge: Charge, amount: int) -> None:
    """Show money that was never captured as a refund, as API versions before basil do."""
    refund = _add(store, charge, amount, source="release")
    charge.amount_released = amount
    if charge.amount_captured:
        fee = store.get(Transaction, charge.transaction or "").fee * amount // charge.amount
        debit = store.post(refund, -amount, category="partial_capture_reversal", fee=-fee)
        refund.transaction = debit.id
    _announce(store, refund, charge)


def move(store: Store, refund: Refund, status: RefundStatus, detail: str | None = None) -> None:
    if refund.status in FINAL:
        raise SandboxError(f"Refund {refund.id} is {refund.status}, which is final.")
    if refund.source == "release":
        raise SandboxError(f"Refund {refund.id} only released an authorisation.")
    refund.status = status
    refund.detail = detail or _USUAL_DETAIL.get(status)
    if status in FINAL:
        store.get(Charge, refund.charge).amount_refunded -= refund.amount
        if refund.transaction:
            credit = store.post(refund, refund.amount, category="refund_failure")
            refund.failure_transaction = credit.id
    store.emit("refund.updated", refund)
    if status == "failed":
        store.emit("refund.failed", refund)


def _refundable(store: Store, charge: Charge) -> int:
    if not charge.amount_captured:
        raise SandboxError(
            f"Charge {charge.id} was not captured. To release a hold, cancel its PaymentIntent.",
            code="charge_not_refundable",
        )
    if any(dispute.is_chargeback for dispute in store.timeline(Dispute, charge.id)):
        raise SandboxError(f"Charge {charge.id} has been charged back.", code="charge_disputed")
    left = charge.amount_captured + charge.amount_released - charge.amount_refunded
    if not left:
        raise SandboxError(
            f"Charge {charge.id} has already been refunded.", code="charge_already_refunded"
        )
    return left


def _add(
    store: Store, charge: Charge, amount: int, status: RefundStatus = "succeeded", **details: Any
) -> Refund:
    charge.amount_refunded += amount
    refund = Refund(
        id=new_id("re"),
        created=store.now(),
        charge=charge.id,
        intent=charge.intent,
        amount=amount,
        currency=charge.currency,
        status=status,
        method=charge.method,
        detail=_USUAL_DETAIL.get(status),
        **details,
    )
    return store.add(refund, charge.id, charge.intent)


def _announce(store: Store, refund: Refund, charge: Charge) -> None:
    store.emit("refund.created", refund)
    store.emit("charge.refunded", charge)
