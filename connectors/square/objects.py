"""Define the parts of Square's replies that we rely on, and convert them to facts."""

import re
from typing import Annotated, Any

from pydantic import AliasChoices, AwareDatetime, Field

from connectors.connector import Unsupported
from connectors.gateway import (
    CARD_PRESENCE,
    DisputeFacts,
    DisputeStatus,
    PaymentFacts,
    PaymentStatus,
    RefundFacts,
    RefundStatus,
)
from connectors.http import NullsLeftOut
from core.money import DECIMALS, MAX_MINOR

_ID = r"[A-Za-z0-9_+=-]{1,200}"
_ONLY_RECORDED = ("CASH", "EXTERNAL")
"""Square moves no money for these, and a refund of one only makes a note."""

_PAYMENTS = {
    "APPROVED": PaymentStatus.AUTHORISED,
    "COMPLETED": PaymentStatus.CAPTURED,
    "CANCELED": PaymentStatus.CANCELLED,
    "FAILED": PaymentStatus.FAILED,
}
_REFUNDS = {
    "COMPLETED": RefundStatus.SUCCEEDED,
    "REJECTED": RefundStatus.FAILED,
    "FAILED": RefundStatus.FAILED,
}
_DISPUTES = {
    "INQUIRY_EVIDENCE_REQUIRED": DisputeStatus.INQUIRY,
    "INQUIRY_PROCESSING": DisputeStatus.INQUIRY,
    "INQUIRY_CLOSED": DisputeStatus.CLOSED,
    "WON": DisputeStatus.WON,
    "LOST": DisputeStatus.LOST,
    "ACCEPTED": DisputeStatus.LOST,
}

Id = Annotated[str, Field(pattern=f"^{_ID}$")]
Word = Annotated[str, Field(pattern=r"^[!-~]{1,100}$")]


def is_id(text: str) -> bool:
    return re.fullmatch(_ID, text) is not None


def reason_for(case: str, marker: str) -> str:
    """Write a refund's reason, which carries our ids, as it has no metadata and echoes no key."""
    return f"Refunddesk {case} {marker}"


class Amount(NullsLeftOut):
    amount: Annotated[int, Field(ge=0, le=MAX_MINOR, strict=True)]
    currency: str

    @property
    def iso_currency(self) -> str:
        if self.currency not in DECIMALS:
            raise Unsupported("The payment's currency is not in ISO 4217.")
        return self.currency


class CardDetails(NullsLeftOut):
    refund_requires_card_presence: bool = False


class Payment(NullsLeftOut):
    id: Id
    status: str
    created_at: AwareDatetime
    total_money: Amount  # with the tip
    source_type: str = ""
    customer_id: str = ""
    buyer_email_address: str = ""
    note: str = ""
    refund_ids: list[Id] = []
    refunded_money: Amount | None = None
    card_details: CardDetails = CardDetails()

    def facts(self) -> PaymentFacts:
        if self.source_type in _ONLY_RECORDED:
            raise Unsupported("Square only recorded this payment. Use a manual connection.")
        status = _PAYMENTS.get(self.status, PaymentStatus.PENDING)
        holds = {}
        if self.card_details.refund_requires_card_presence and status == PaymentStatus.CAPTURED:
            holds[CARD_PRESENCE] = (
                f"Square refunds {self.id} only with the card present, as for Interac."
                " Refund it at the till, or give store credit."
            )
        return PaymentFacts(
            reference=self.id,
            parent="",
            status=status,
            currency=self.total_money.iso_currency,
            authorised_minor=self.total_money.amount,
            captured_minor=self.total_money.amount if status == PaymentStatus.CAPTURED else 0,
            customer=self.customer_id,
            email=self.buyer_email_address,
            description=self.note,
            created_at=self.created_at,
            holds=holds,
            refunded_minor=self.refunded_money.amount if self.refunded_money else 0,
        )


class Refund(NullsLeftOut):
    id: Id
    status: str = ""
    amount_money: Amount
    payment_id: str = ""  # an unlinked refund has none
    destination_type: str = ""
    reason: str = ""
    created_at: AwareDatetime

    @property
    def returns_a_payment(self) -> bool:
        return is_id(self.payment_id) and self.destination_type not in _ONLY_RECORDED

    def facts(self) -> RefundFacts:
        ours = re.fullmatch(reason_for(r"\S+", r"(\S+)"), self.reason)
        status = _REFUNDS.get(self.status, RefundStatus.PENDING)
        return RefundFacts(
            reference=self.id,
            payment=self.payment_id,
            amount_minor=self.amount_money.amount,
            currency=self.amount_money.iso_currency,
            status=status,
            detail="rejected" if self.status == "REJECTED" else "",
            marker=ours[1] if ours else "",
            trace_number="",
            created_at=self.created_at,
        )


class DisputedPayment(NullsLeftOut):
    payment_id: str = ""


class Dispute(NullsLeftOut):
    id: Id = Field(validation_alias=AliasChoices("id", "dispute_id"))
    amount_money: Amount
    state: str = ""
    reason: str = ""
    due_at: AwareDatetime | None = None
    disputed_payment: DisputedPayment = DisputedPayment()
    created_at: AwareDatetime

    def facts(self) -> DisputeFacts:
        return DisputeFacts(
            reference=self.id,
            payment=self.disputed_payment.payment_id,
            amount_minor=self.amount_money.amount,
            currency=self.amount_money.iso_currency,
            status=_DISPUTES.get(self.state, DisputeStatus.OPEN),
            gateway_status=self.state.lower(),
            reason=self.reason.lower(),
            due_at=self.due_at,
            created_at=self.created_at,
        )


class EvidenceFile(NullsLeftOut):
    filename: str = ""


class Evidence(NullsLeftOut):
    id: Id
    evidence_file: EvidenceFile = EvidenceFile()


class Location(NullsLeftOut):
    id: Id


class Subscription(NullsLeftOut):
    id: Id
    notification_url: str = ""
    signature_key: str = Field("", repr=False)


class OnePayment(NullsLeftOut):
    payment: Payment


class OneRefund(NullsLeftOut):
    refund: Refund


class OneDispute(NullsLeftOut):
    dispute: Dispute


class OneSubscription(NullsLeftOut):
    subscription: Subscription


class Listing(NullsLeftOut):
    """Holds a page of any list. Square leaves an empty list out."""

    payments: list[Payment] = []
    refunds: list[Refund] = []
    disputes: list[Dispute] = []
    evidence: list[Evidence] = []
    locations: list[Location] = []
    subscriptions: list[Subscription] = []
    cursor: str = ""


class Error(NullsLeftOut):
    category: str = ""
    code: str = ""


class Errors(NullsLeftOut):
    errors: Annotated[list[Error], Field(min_length=1)]
    refund: dict[str, Any] | None = None  # a declined one comes with its errors

    @property
    def code(self) -> str:
        return self.errors[0].code


class Token(NullsLeftOut):
    access_token: Annotated[str, Field(pattern=r"^[!-~]{1,1024}$", repr=False)]
    expires_at: AwareDatetime


class TokenStatus(NullsLeftOut):
    merchant_id: Id
    scopes: list[str] = []


class Subject(NullsLeftOut):
    id: str = ""
    status: str = ""
    payment_id: str = ""
    disputed_payment: DisputedPayment = DisputedPayment()


class EventData(NullsLeftOut):
    object: dict[str, Any] = {}


class Event(NullsLeftOut):
    event_id: Word
    type: Word
    data: EventData = EventData()
