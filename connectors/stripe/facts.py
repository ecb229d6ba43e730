"""Convert Stripe's charges, refunds and disputes to facts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from connectors.gateway import (
    CONNECT_CHARGE,
    DisputeFacts,
    DisputeStatus,
    PaymentFacts,
    PaymentStatus,
    RefundFacts,
    RefundStatus,
)
from connectors.stripe.currencies import from_stripe
from connectors.stripe.objects import Charge, Dispute, Refund

LEG_KEY = "refunddesk_leg"
CASE_KEY = "refunddesk_case"

_BANK_DEBITS = (
    *("us_bank_account", "ach_debit", "sepa_debit", "bacs_debit"),
    *("acss_debit", "au_becs_debit", "nz_bank_account"),
)
_REFUND_STATUSES: dict[str | None, RefundStatus] = {
    "succeeded": RefundStatus.SUCCEEDED,
    "requires_action": RefundStatus.REQUIRES_ACTION,
    "failed": RefundStatus.FAILED,
    "canceled": RefundStatus.FAILED,
}
_DISPUTE_STATUSES: dict[str | None, DisputeStatus] = {
    "warning_needs_response": DisputeStatus.INQUIRY,
    "warning_under_review": DisputeStatus.INQUIRY,
    "warning_closed": DisputeStatus.CLOSED,
    "won": DisputeStatus.WON,
    "lost": DisputeStatus.LOST,
}


def payment_facts(charge: Charge) -> PaymentFacts:
    """Return what the charge alone says. A cancellation may show only on its intent."""
    currency, status = charge.currency.upper(), _payment_status(charge)
    method = charge.payment_method_details
    return PaymentFacts(
        reference=charge.id,
        # An intent can have many failed charges, and is another name only for the one that worked.
        parent="" if status is PaymentStatus.FAILED else charge.payment_intent or "",
        status=status,
        currency=currency,
        authorised_minor=from_stripe(charge.amount, currency),
        captured_minor=from_stripe(charge.collected, currency),
        customer=charge.customer or "",
        email=charge.email,
        description=charge.description or "",
        created_at=_time(charge.created),
        bank_debit=method is not None and method.type in _BANK_DEBITS,
        holds=_connect_hold(charge) if charge.collected else {},  # a cancellation costs nobody
        refunded_minor=_refunded_minor(charge, currency),
    )


def refund_facts(refund: Refund, *, payment: str) -> RefundFacts:
    currency = refund.currency.upper()
    status = _REFUND_STATUSES.get(refund.status, RefundStatus.PENDING)
    details = {
        RefundStatus.FAILED: refund.failure_reason or refund.status,
        RefundStatus.PENDING: refund.pending_reason,
    }
    return RefundFacts(
        reference=refund.id,
        payment=payment,
        amount_minor=from_stripe(refund.amount, currency),
        currency=currency,
        status=status,
        detail=details.get(status) or "",
        marker=leg_id_of(refund),
        trace_number=_trace_number(refund),
        created_at=_time(refund.created),
    )


def dispute_facts(
    dispute: Dispute, *, payment: str, refunds: Sequence[RefundFacts] = ()
) -> DisputeFacts:
    currency = dispute.currency.upper()
    due_by = dispute.evidence_details.due_by if dispute.evidence_details else None
    facts = DisputeFacts(
        reference=dispute.id,
        payment=payment,
        amount_minor=from_stripe(dispute.amount, currency),
        currency=currency,
        status=_DISPUTE_STATUSES.get(dispute.status, DisputeStatus.OPEN),
        gateway_status=dispute.status or "",
        reason=dispute.reason or "",
        due_at=_time(due_by) if due_by else None,  # 0 means that no response is allowed
        created_at=_time(dispute.created),
    )
    return _prevented(dispute, facts, refunds) if dispute.status == "prevented" else facts


def _prevented(
    dispute: Dispute, facts: DisputeFacts, refunds: Sequence[RefundFacts]
) -> DisputeFacts:
    """Give a prevented dispute as lost if it repaid the customer, and as closed if it was blocked.

    The balance is the best evidence. Not every version of the API has the case type.
    """
    lost, closed = (replace(facts, status=s) for s in (DisputeStatus.LOST, DisputeStatus.CLOSED))
    if moved := dispute.balance_transactions:
        return lost if sum(each.amount for each in moved) < 0 else closed
    card = dispute.payment_method_details and dispute.payment_method_details.card
    if card and card.case_type in ("resolution", "block"):
        return lost.closed_if_refunded(refunds) if card.case_type == "resolution" else closed
    refunded_minor = sum(r.amount_minor for r in refunds if r.status != RefundStatus.FAILED)
    repaid = dispute.is_charge_refundable is False and refunded_minor < facts.amount_minor
    return lost if repaid else closed


def leg_id_of(refund: Refund) -> str:
    return str((refund.metadata or {}).get(LEG_KEY) or "")


def _connect_hold(charge: Charge) -> dict[str, str]:
    """Hold a Connect charge, as we send neither `reverse_transfer` nor `refund_application_fee`."""
    if charge.source_transfer:
        why = (
            "is a platform's transfer to this account. A refund here goes back to the platform,"
            " and not to the customer"
        )
    elif charge.transfer_data or charge.transfer or charge.transfer_group or charge.on_behalf_of:
        why = (
            "was taken for a connected account. A refund from here takes nothing back from that"
            " account, so the platform bears all of it"
        )
    elif charge.application_fee or charge.application_fee_amount:
        why = (
            "has an application fee. A refund from here leaves the fee with the platform, so this"
            " account bears all of it"
        )
    else:
        return {}
    return {CONNECT_CHARGE: f"The Stripe Connect charge {charge.id} {why}."}


def _refunded_minor(charge: Charge, currency: str) -> int:
    """Return the refunded total, less the uncaptured part that versions before basil counted."""
    uncaptured = charge.amount - charge.collected
    return from_stripe(max((charge.amount_refunded or 0) - uncaptured, 0), currency)


def _payment_status(charge: Charge) -> PaymentStatus:
    if charge.status == "failed":
        return PaymentStatus.FAILED
    if charge.status not in (None, "succeeded", "paid"):
        return PaymentStatus.PENDING
    if charge.is_captured:
        return PaymentStatus.CAPTURED
    return PaymentStatus.CANCELLED if charge.refunded else PaymentStatus.AUTHORISED


def _trace_number(refund: Refund) -> str:
    """Find the bank's reference, which cards and transfers each keep under their own type."""
    details = refund.destination_details or {}
    method = details.get(str(details.get("type", "card")))
    return str(method.get("reference") or "") if isinstance(method, dict) else ""


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
