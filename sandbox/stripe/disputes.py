"""Opens and ends inquiries and chargebacks, and moves the money that chargebacks take."""

from sandbox.common.errors import SandboxError
from sandbox.stripe import refunds
from sandbox.stripe.amounts import check_amount
from sandbox.stripe.records import Charge, Dispute, DisputeStatus, Refund
from sandbox.stripe.store import Store, new_id

FEE = 1500
RESPONSE_SECONDS = 14 * 24 * 3600
ANSWERED: dict[DisputeStatus, DisputeStatus] = {
    "warning_needs_response": "warning_under_review",
    "needs_response": "under_review",
    "appeal_needs_response": "appeal_under_review",
}
"""The statuses that take evidence, and what each becomes once it is submitted."""
_CLOSED = ("won", "lost", "warning_closed", "prevented")


def create(
    store: Store,
    charge: Charge,
    *,
    inquiry: bool,
    amount: int | None = None,
    reason: str = "fraudulent",
) -> Dispute:
    if not charge.amount_captured:
        raise SandboxError(f"Charge {charge.id} was not captured, so it cannot be disputed.")
    amount = charge.amount_captured if amount is None else amount
    check_amount(amount, charge.currency)
    dispute = Dispute(
        id=new_id("du"),
        created=store.now(),
        charge=charge.id,
        intent=charge.intent,
        amount=amount,
        currency=charge.currency,
        status="warning_needs_response" if inquiry else "needs_response",
        reason=reason,
        due_by=store.now() + RESPONSE_SECONDS,
    )
    charge.disputed = True
    store.add(dispute, charge.id, charge.intent)
    store.emit("charge.dispute.created", dispute)
    _move_funds(store, dispute, was_chargeback=False)
    if charge.method != "card":  # the return of a bank debit is final
        dispute.due_by = 0
        move(store, dispute, "lost")
        for refund in store.timeline(Refund, charge.id):
            if refund.status == "pending":
                refunds.move(store, refund, "failed", "charge_for_pending_refund_disputed")
    return dispute


def move(store: Store, dispute: Dispute, status: DisputeStatus, *, repaid: bool = False) -> None:
    was_chargeback = dispute.is_chargeback
    dispute.status, dispute.repaid = status, repaid
    _move_funds(store, dispute, was_chargeback=was_chargeback)
    store.emit(f"charge.dispute.{'closed' if status in _CLOSED else 'updated'}", dispute)


def _move_funds(store: Store, dispute: Dispute, *, was_chargeback: bool) -> None:
    if dispute.is_chargeback and not was_chargeback:
        dispute.transactions += (store.post(dispute, -dispute.amount, category="dispute", fee=FEE),)
        store.emit("charge.dispute.funds_withdrawn", dispute)
    elif was_chargeback and not dispute.is_chargeback:
        dispute.transactions += (store.post(dispute, dispute.amount, category="dispute_reversal"),)
        store.emit("charge.dispute.funds_reinstated", dispute)
