"""Stripe's objects and their JSON. Amounts are in Stripe's units and times in Unix seconds.

Records refer to each other by id and replace their collections rather than change them, so a
shallow copy is a snapshot.
"""

from abc import abstractmethod
from dataclasses import dataclass, field
from decimal import Decimal
from typing import ClassVar, Literal

from sandbox.common.messages import Json
from sandbox.common.records import FINAL, RefundRecord, RefundSource, RefundStatus

API_VERSION = "2026-12-16.endive"

Method = Literal["card", "us_bank_account", "sepa_debit"]
DisputeStatus = Literal[
    "warning_needs_response",
    "warning_under_review",
    "warning_closed",
    "needs_response",
    "under_review",
    "appeal_needs_response",
    "appeal_under_review",
    "won",
    "lost",
    "prevented",
]


@dataclass(kw_only=True, slots=True)
class Record:
    kind: ClassVar[str]
    id: str
    created: int
    serial: int = 0  # orders the records of one second

    @abstractmethod
    def fields(self) -> Json:
        """Return the part of Stripe's JSON that is particular to this kind of record."""

    def render(self) -> Json:
        fields = self.fields()
        created = {} if "date" in fields else {"created": self.created}  # an invoice item has that
        return {"id": self.id, "object": self.kind, **created, **fields}


@dataclass(kw_only=True, slots=True)
class Customer(Record):
    kind = "customer"
    email: str | None = None
    name: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)

    def fields(self) -> Json:
        return {
            "email": self.email,
            "name": self.name,
            "metadata": self.metadata,
            "livemode": False,
        }


@dataclass(kw_only=True, slots=True)
class Adjustment(Record):
    """Records a change to a customer's invoice balance. A credit is negative."""

    kind = "customer_balance_transaction"
    customer: str
    amount: int
    currency: str
    ending_balance: int
    cause: str = "adjustment"
    description: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)

    def fields(self) -> Json:
        return {
            "type": self.cause,
            "customer": self.customer,
            "amount": self.amount,
            "currency": self.currency,
            "ending_balance": self.ending_balance,
            "description": self.description,
            "metadata": self.metadata,
            "livemode": False,
        }


@dataclass(kw_only=True, slots=True)
class Sale(Record):
    """Holds what an intent hands on to its charge."""

    amount: int
    currency: str
    customer: str | None = None
    receipt_email: str | None = None
    description: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)

    def fields(self) -> Json:
        return {
            "amount": self.amount,
            "currency": self.currency,
            "customer": self.customer,
            "description": self.description,
            "receipt_email": self.receipt_email,
            "metadata": self.metadata,
            "livemode": False,
        }


@dataclass(kw_only=True, slots=True)
class Intent(Sale):
    kind = "payment_intent"
    status: str = "requires_payment_method"
    capture_method: str = "automatic"
    payment_method: str | None = None
    latest_charge: str | None = None
    amount_received: int = 0
    canceled_at: int | None = None
    cancellation_reason: str | None = None

    def fields(self) -> Json:
        return Sale.fields(self) | {
            "status": self.status,
            "amount_capturable": self.amount if self.status == "requires_capture" else 0,
            "amount_received": self.amount_received,
            "canceled_at": self.canceled_at,
            "cancellation_reason": self.cancellation_reason,
            "capture_method": self.capture_method,
            "confirmation_method": "automatic",
            "latest_charge": self.latest_charge,
            "payment_method": self.payment_method,
            "payment_method_types": ["card"],
        }


@dataclass(kw_only=True, slots=True)
class Charge(Sale):
    kind = "charge"
    intent: str | None = None
    method: Method = "card"
    billing_email: str | None = None
    status: str = "succeeded"
    amount_captured: int = 0
    amount_refunded: int = 0  # as Stripe shows it, which includes `amount_released`
    amount_released: int = 0
    cancelled: bool = False
    disputed: bool = False
    connect: dict[str, object] = field(default_factory=dict)  # Connect's fields, as they are shown
    transaction: str | None = None

    def fields(self) -> Json:
        failed = self.status == "failed"
        card = {"brand": "visa", "last4": "4242", "exp_month": 12, "exp_year": 2040}
        details = card if self.method == "card" else {"last4": "6789"}
        return Sale.fields(self) | {
            "status": self.status,
            "paid": self.status == "succeeded",
            "captured": self.amount_captured > 0 or self.status == "pending",
            "amount_captured": self.amount_captured,
            "amount_refunded": self.amount_refunded,
            "refunded": 0 < self.amount_refunded == self.amount_captured + self.amount_released,
            "disputed": self.disputed,
            "balance_transaction": self.transaction,
            "billing_details": {"address": None, "email": self.billing_email, "name": None},
            "failure_code": "card_declined" if failed else None,
            "failure_message": "The card was declined." if failed else None,
            "payment_intent": self.intent,
            "payment_method_details": {"type": self.method, self.method: details},
            **self.connect,
        }


@dataclass(kw_only=True, slots=True)
class Refund(Record):
    kind = "refund"
    charge: str
    intent: str | None
    amount: int
    currency: str
    status: RefundStatus
    source: RefundSource
    metadata: dict[str, str] = field(default_factory=dict)
    reason: str | None = None
    idempotency_key: str | None = None
    method: Method = "card"
    detail: str | None = None  # why it is pending or failed
    trace_number: str | None = None
    transaction: str | None = None
    failure_transaction: str | None = None

    def fields(self) -> Json:
        trace = {
            "type": "refund",
            "reference": self.trace_number,
            "reference_status": "available" if self.trace_number else "pending",
            "reference_type": "acquirer_reference_number",
        }
        card = {"type": "reversal"} if self.source == "release" else trace
        shown: Json = {
            "amount": self.amount,
            "currency": self.currency,
            "status": self.status,
            "charge": self.charge,
            "payment_intent": self.intent,
            "metadata": self.metadata,
            "reason": self.reason,
            "balance_transaction": self.transaction,
        }
        if self.method == "card":
            shown["destination_details"] = {"type": "card", "card": card}
        if self.status == "pending":
            shown["pending_reason"] = self.detail
        elif self.status == "requires_action":
            email = {"email_sent_at": self.created, "email_sent_to": "customer@example.com"}
            details = {"email_sent": email, "expires_at": self.created + 45 * 24 * 3600}
            shown["next_action"] = {"type": "display_details", "display_details": details}
        elif self.status in FINAL:
            shown["failure_reason"] = self.detail
            shown["failure_balance_transaction"] = self.failure_transaction
        return shown

    def record(self) -> RefundRecord:
        return RefundRecord(
            id=self.id,
            payment=self.charge,
            amount=self.amount,
            currency=self.currency,
            status=self.status,
            source=self.source,
            metadata=dict(self.metadata),
            idempotency_key=self.idempotency_key,
        )


@dataclass(kw_only=True, slots=True)
class Transaction(Record):
    kind = "balance_transaction"
    source: str | None
    amount: int
    fee: int
    currency: str
    original_amount: int  # before conversion
    original_currency: str
    rate: Decimal | None = None
    type: str
    category: str

    def fields(self) -> Json:
        fee = {"amount": self.fee, "currency": self.currency, "type": "stripe_fee"}
        return {
            "amount": self.amount,
            "fee": self.fee,
            "net": self.amount - self.fee,
            "fee_details": [fee] if self.fee else [],
            "currency": self.currency,
            "source": self.source,
            "type": self.type,
            "reporting_category": self.category,
            "status": "available",
            "available_on": self.created,
            "balance_type": "payments",
            "exchange_rate": self.rate and float(self.rate),
        }


@dataclass(kw_only=True, slots=True)
class File(Record):
    kind = "file"
    filename: str
    size: int

    def fields(self) -> Json:
        return {
            "filename": self.filename,
            "size": self.size,
            "purpose": "dispute_evidence",
            "type": "pdf",
        }


@dataclass(kw_only=True, slots=True)
class Dispute(Record):
    kind = "dispute"
    charge: str
    intent: str | None
    amount: int
    currency: str
    status: DisputeStatus
    reason: str
    due_by: int
    transactions: tuple[Transaction, ...] = ()
    evidence: dict[str, str] = field(default_factory=dict)
    submissions: int = 0
    repaid: bool = False  # to prevent a chargeback
    metadata: dict[str, str] = field(default_factory=dict)

    @property
    def is_chargeback(self) -> bool:
        """Say whether the bank holds the money, which bars refunds."""
        if self.status == "prevented":
            return self.repaid
        return not self.status.startswith("warning_") and self.status != "won"

    @property
    def case_type(self) -> str:
        if self.status == "prevented":
            return "resolution" if self.repaid else "block"
        return "inquiry" if self.status.startswith("warning_") else "chargeback"

    def fields(self) -> Json:
        return {
            "amount": self.amount,
            "currency": self.currency,
            "status": self.status,
            "reason": self.reason,
            "charge": self.charge,
            "payment_intent": self.intent,
            "is_charge_refundable": not self.is_chargeback,
            "balance_transactions": [transaction.render() for transaction in self.transactions],
            "enhanced_eligibility_types": [],
            "payment_method_details": {
                "type": "card",
                "card": {"brand": "visa", "network": "visa", "case_type": self.case_type},
            },
            "evidence": {"enhanced_evidence": {}, **self.evidence},
            "evidence_details": {
                "due_by": self.due_by,
                "enhanced_eligibility": {},
                "has_evidence": bool(self.evidence),
                "past_due": False,
                "submission_count": self.submissions,
                "submission_method": "manual" if self.submissions else "not_submitted",
            },
            "metadata": self.metadata,
            "livemode": False,
        }


@dataclass(kw_only=True, slots=True)
class Endpoint(Record):
    kind = "webhook_endpoint"
    url: str
    enabled_events: list[str]
    api_version: str | None = None
    description: str | None = None

    def fields(self) -> Json:
        return {
            "url": self.url,
            "enabled_events": self.enabled_events,
            "api_version": self.api_version,
            "description": self.description,
            "status": "enabled",
            "metadata": {},
            "livemode": False,
        }


@dataclass(kw_only=True, slots=True)
class EventRecord(Record):
    kind = "event"
    type: str
    subject: Record  # as it was at the time
    payment: str
    idempotency_key: str | None

    def fields(self) -> Json:
        return {
            "type": self.type,
            "api_version": API_VERSION,
            "data": {"object": self.subject.render()},
            "request": {"id": None, "idempotency_key": self.idempotency_key},
            "pending_webhooks": 0,
            "livemode": False,
        }


def render_list(items: list[Json], *, url: str, has_more: bool) -> Json:
    return {"object": "list", "url": url, "has_more": has_more, "data": items}
