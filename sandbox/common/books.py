"""A gateway's payments, refunds and disputes, in no provider's words and in ISO minor units."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from sandbox.common.errors import SandboxError
from sandbox.common.records import FINAL, PaymentRecord, RefundRecord, RefundSource, RefundStatus
from sandbox.common.state import Clock, State

PaymentStatus = Literal["succeeded", "pending", "failed"]
DisputeStatus = Literal["needs_response", "under_review", "won", "lost"]

T = TypeVar("T")


@dataclass(kw_only=True, eq=False)
class Payment:
    id: str  # the first that it had, which never changes
    parent: str | None = None  # such as its order
    amount: int
    currency: str  # in capitals
    captured: int  # 0 while it is only authorised, or has not arrived
    status: PaymentStatus = "succeeded"
    cancelled: bool = False
    email: str | None = None
    customer: str | None = None
    description: str | None = None
    created: int  # Unix seconds, like every time here
    refunds: list["Refund"] = field(default_factory=list)
    disputes: list["Dispute"] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)  # what only one gateway has

    @property
    def held(self) -> bool:
        return self.status == "succeeded" and not self.captured and not self.cancelled

    @property
    def refunded(self) -> int:
        return sum(refund.amount for refund in self.refunds if refund.live)

    @property
    def remaining(self) -> int:
        return self.captured - self.refunded

    @property
    def charged_back(self) -> bool:
        return any(not d.inquiry and d.status != "won" for d in self.disputes)

    def record(self) -> PaymentRecord:
        return PaymentRecord(
            id=self.id,
            intent=self.parent,
            customer=self.customer,
            currency=self.currency.lower(),
            amount=self.amount,
            captured=self.captured,
            cancelled=self.cancelled,
            refunded=self.refunded,
            refunds=tuple(refund.record() for refund in self.refunds),
        )


@dataclass(kw_only=True, eq=False)
class Refund:
    id: str
    payment: Payment = field(repr=False)
    amount: int
    status: RefundStatus
    source: RefundSource
    metadata: dict[str, str]  # the texts that came with it, under the gateway's names
    key: str | None
    created: int
    updated: int
    reason: str | None = None  # why it is pending or failed
    trace_number: str | None = None
    extra: dict[str, Any] = field(default_factory=dict)

    @property
    def live(self) -> bool:
        return self.status not in FINAL

    def record(self) -> RefundRecord:
        return RefundRecord(
            id=self.id,
            payment=self.payment.id,
            amount=self.amount,
            currency=self.payment.currency.lower(),
            status=self.status,
            source=self.source,
            metadata=dict(self.metadata),
            idempotency_key=self.key,
        )


@dataclass(kw_only=True, eq=False)
class Dispute:
    id: str
    payment: Payment = field(repr=False)
    amount: int
    inquiry: bool
    reason: str
    status: DisputeStatus = "needs_response"
    created: int
    updated: int
    due: int
    prevented: bool = False  # it was lost by repaying the customer before any chargeback
    awarded: int | None = None  # to the buyer, if less than was claimed
    evidence: list[dict[str, Any]] = field(default_factory=list)

    @property
    def ended(self) -> bool:
        return self.status in ("won", "lost")


Subject = Payment | Refund | Dispute


class Books(State):
    def __init__(self, clock: Clock | None) -> None:
        super().__init__(clock)
        self.named: dict[str, Subject] = {}  # a payment stands here under each of its ids
        self.payments: list[Payment] = []
        self.refunds: list[Refund] = []
        self.disputes: list[Dispute] = []

    def find(self, kind: type[T], reference: object) -> T | None:
        found = self.named.get(str(reference))
        return found if isinstance(found, kind) else None

    def get(self, kind: type[T], reference: str) -> T:
        if (found := self.find(kind, reference)) is None:
            raise SandboxError(f"No such {kind.__name__.lower()}: '{reference}'", status=404)
        return found

    def payment_of(self, reference: object) -> Payment | None:
        """Find the payment that the id of a payment, a refund or a dispute leads to."""
        found = self.named.get(str(reference))
        return found.payment if isinstance(found, Refund | Dispute) else found

    def listed(self, refunds: Sequence[Refund]) -> list[Refund]:
        """Keep the refunds that are old enough to appear in a list."""
        return [r for r in refunds if self.lists(r.id, payment=r.payment.id, created=r.created)]
