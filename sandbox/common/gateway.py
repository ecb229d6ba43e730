"""The base of the gateways whose books are alike. A subclass adds routes, ids and signatures."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, Literal

from core.money import DECIMALS, MAX_MINOR
from sandbox.common.books import (
    Books,
    Dispute,
    DisputeStatus,
    Payment,
    PaymentStatus,
    Refund,
    Subject,
)
from sandbox.common.controls import read_only
from sandbox.common.errors import SandboxError, require_choice
from sandbox.common.faults import REFUND_STATUSES
from sandbox.common.messages import Json, Reply, Request
from sandbox.common.pipeline import Call
from sandbox.common.records import PaymentRecord, RefundRecord, RefundStatus
from sandbox.common.rest import Routes, guarded
from sandbox.common.sandbox import Sandbox
from sandbox.common.state import Clock

Change = Literal["created", "updated"]

DAYS_TO_ANSWER = 10


class GatewaySandbox(Sandbox):
    """Keeps payments, refunds and disputes, with controls that are named as Stripe's are."""

    logged = ("refund", "cancel")

    def __init__(self, *, clock: Clock | None = None, **options: Any) -> None:
        self.books = Books(clock)
        super().__init__(self.books, **options)
        self.revoked = False
        self.tokens: dict[str, int] = {}  # the access tokens given out, and when each expires

    # What a subclass gives, beside `_route`, `_trouble` and `_sign`

    @abstractmethod
    def _new_id(self, kind: type[Subject]) -> str: ...

    @abstractmethod
    def _changed(self, subject: Subject, change: Change) -> None:
        """Fill in what only this gateway has, and add to `books.events` what it would announce."""

    # What a subclass calls, under the lock, once it has made its own checks

    def _read_routes(
        self, views: Mapping[str, Callable[[Request], Json]], *, malformed: Reply
    ) -> Routes:
        """Make routes of GET views. Each meets the faults of the payment that its id leads to."""

        def route(request: Request) -> Call:
            run = guarded(lambda: Reply.of(views[request.route](request)), malformed)
            about = self.books.payment_of(request.ids[0]) if request.ids else None
            return Call(name=request.route, run=run, payment=about)

        return dict.fromkeys(views, route)

    def _add_payment(self, payment: Payment) -> None:
        self.books.named[payment.id] = payment
        self.books.payments.append(payment)
        self._changed(payment, "created")

    def _refund(
        self,
        payment: Payment,
        amount: int,
        metadata: dict[str, str],
        call: Call | None,
        **extra: Any,
    ) -> Refund:
        """Record a refund. Without a `call`, it was made at the dashboard."""
        first, later = REFUND_STATUSES.get(call.fault if call else None, ("succeeded", None))
        refund = Refund(
            id=self._new_id(Refund),
            payment=payment,
            amount=amount,
            status="pending" if first == "requires_action" else first,  # only Stripe has it
            source="api" if call else "dashboard",
            metadata=metadata,
            key=call.key if call else None,
            created=self.books.now(),
            updated=self.books.now(),
            extra=extra,
        )
        self.books.named[refund.id] = refund
        self.books.refunds.append(refund)
        payment.refunds.append(refund)
        self._changed(refund, "created")
        if call and later:
            self.books.delay(lambda: self._move_refund(refund, later), call.seconds)
        return refund

    def _move_refund(self, refund: Refund, status: RefundStatus, reason: str | None = None) -> None:
        if not refund.live:
            raise SandboxError("A refund that has failed stays failed.")
        refund.status = "pending" if status == "requires_action" else status
        refund.reason, refund.updated = reason, self.books.now()
        self._changed(refund, "updated")

    def _cancel(self, payment: Payment) -> None:
        if not payment.held:
            raise SandboxError("Only an open authorisation can be cancelled.")
        payment.cancelled = True
        self._changed(payment, "updated")

    def _move_dispute(self, dispute: Dispute, status: DisputeStatus) -> None:
        if dispute.ended:
            raise SandboxError("The dispute has ended.")
        dispute.status, dispute.updated = status, self.books.now()
        self._changed(dispute, "updated")

    def _payment_id(self, reference: str) -> str:
        return self.books.get(Payment, reference).id

    # Controls

    def create_payment(
        self,
        amount: int,
        currency: str = "usd",
        *,
        email: str | None = None,
        customer: str | None = None,
        description: str | None = None,
        created: datetime | None = None,
        captured: int | None = None,
        status: PaymentStatus = "succeeded",
    ) -> PaymentRecord:
        """Take a payment. With `captured=0` it is only authorised."""
        require_choice(status, PaymentStatus)
        if currency.upper() not in DECIMALS:
            raise SandboxError("Use an ISO 4217 currency code.", param="currency")
        _require_amount(amount, MAX_MINOR)
        _require_amount(captured or amount, amount)
        payment = Payment(
            id=self._new_id(Payment),
            amount=amount,
            currency=currency.upper(),
            captured=(amount if captured is None else captured) * (status == "succeeded"),
            status=status,
            email=email,
            customer=customer,
            description=description,
            created=int(created.timestamp()) if created else self.books.now(),
        )
        self._add_payment(payment)
        return payment.record()

    def capture_payment(self, payment: str, amount: int | None = None) -> PaymentRecord:
        """Capture an authorisation, or let a pending payment arrive."""
        found = self.books.get(Payment, payment)
        if not found.held and found.status != "pending":
            raise SandboxError("There is nothing to capture.")
        found.captured = _require_amount(amount, found.amount)
        found.status = "succeeded"
        self._changed(found, "updated")
        return found.record()

    def cancel_payment(self, payment: str) -> PaymentRecord:
        found = self.books.get(Payment, payment)
        self._cancel(found)
        return found.record()

    def dashboard_refund(
        self, payment: str, amount: int | None = None, *, metadata: dict[str, str] | None = None
    ) -> RefundRecord:
        found = self.books.get(Payment, payment)
        if found.charged_back:
            raise SandboxError("The payment is disputed.")
        amount = _require_amount(amount, found.remaining)
        return self._refund(found, amount, metadata or {}, None).record()

    def set_refund_status(
        self,
        refund: str,
        status: RefundStatus,
        *,
        reason: str | None = None,
        trace_number: str | None = None,
    ) -> RefundRecord:
        require_choice(status, RefundStatus)
        found = self.books.get(Refund, refund)
        found.trace_number = trace_number or found.trace_number
        self._move_refund(found, status, reason)
        return found.record()

    def open_dispute(
        self,
        payment: str,
        amount: int | None = None,
        *,
        inquiry: bool = False,
        reason: str = "fraudulent",
    ) -> str:
        found, now = self.books.get(Payment, payment), self.books.now()
        dispute = Dispute(
            id=self._new_id(Dispute),
            payment=found,
            amount=_require_amount(amount, found.captured),
            inquiry=inquiry,
            reason=reason,
            created=now,
            updated=now,
            due=now + DAYS_TO_ANSWER * 24 * 3600,
        )
        self.books.named[dispute.id] = dispute
        self.books.disputes.append(dispute)
        found.disputes.append(dispute)
        self._changed(dispute, "created")
        return dispute.id

    def set_dispute_status(self, dispute: str, status: DisputeStatus) -> None:
        """Move a dispute. An inquiry that is lost has become a chargeback on the way."""
        require_choice(status, DisputeStatus)
        found = self.books.get(Dispute, dispute)
        found.inquiry &= found.ended or status != "lost"
        self._move_dispute(found, status)

    @read_only
    def evidence(self, dispute: str) -> list[dict[str, Any]]:
        """Describe each piece of evidence that the dispute was given."""
        return list(self.books.get(Dispute, dispute).evidence)

    def expire_keys(self) -> None:
        """Forget every idempotency key."""
        self._keys.clear()

    def expire_tokens(self) -> None:
        self.tokens.clear()

    def revoke_api_key(self) -> None:
        self.revoked = True
        self.expire_tokens()

    def restore_api_key(self) -> None:
        self.revoked = False

    @read_only
    def payment(self, payment: str) -> PaymentRecord:
        return self.books.get(Payment, payment).record()

    @read_only
    def payments(self) -> list[PaymentRecord]:
        return [payment.record() for payment in self.books.payments]

    @read_only
    def refunds(self) -> list[RefundRecord]:
        return [refund.record() for refund in self.books.refunds]


def _require_amount(amount: int | None, maximum: int) -> int:
    amount = maximum if amount is None else amount
    if not 0 < amount <= maximum:
        raise SandboxError(f"The amount must be above zero and at most {maximum}.", param="amount")
    return amount
