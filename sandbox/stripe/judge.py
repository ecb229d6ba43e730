"""The sandbox's own account of what was asked of it and what money moved."""

from dataclasses import dataclass
from typing import Any

from sandbox.stripe.records import Charge, Refund, RefundSource, RefundStatus
from sandbox.stripe.refunds import FINAL
from sandbox.stripe.store import Store


@dataclass(frozen=True, kw_only=True)
class RefundRecord:
    id: str
    payment: str
    amount: int
    currency: str
    status: RefundStatus
    source: RefundSource
    metadata: dict[str, str]
    idempotency_key: str | None


@dataclass(frozen=True, kw_only=True)
class PaymentRecord:
    id: str
    intent: str | None
    customer: str | None
    currency: str
    amount: int
    captured: int
    cancelled: bool
    refunded: int  # paid back or on its way: not failed, not canceled and not a release
    refunds: tuple[RefundRecord, ...]  # oldest first


@dataclass(kw_only=True)
class WriteRecord:
    route: str
    payment: str | None
    idempotency_key: str | None
    parameters: dict[str, Any]
    fault: str | None = None
    replayed: bool = False
    status: int | None = None  # None when no reply has been sent


def refund_record(refund: Refund) -> RefundRecord:
    return RefundRecord(
        id=refund.id,
        payment=refund.charge,
        amount=refund.amount,
        currency=refund.currency,
        status=refund.status,
        source=refund.source,
        metadata=dict(refund.metadata),
        idempotency_key=refund.idempotency_key,
    )


def payment_record(store: Store, charge: Charge) -> PaymentRecord:
    refunds = tuple(map(refund_record, store.timeline(Refund, charge.id)))
    return PaymentRecord(
        id=charge.id,
        intent=charge.intent,
        customer=charge.customer,
        currency=charge.currency,
        amount=charge.amount,
        captured=charge.amount_captured,
        cancelled=charge.cancelled,
        refunded=sum(r.amount for r in refunds if r.status not in FINAL and r.source != "release"),
        refunds=refunds,
    )
