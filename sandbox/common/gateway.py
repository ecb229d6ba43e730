"""A gateway's account, less its words. A subclass adds routes, shapes, ids and signatures."""

from abc import abstractmethod
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Literal

from core.money import DECIMALS, MAX_MINOR
from sandbox.common.calls import Call
from sandbox.common.courier import Courier, SignedEvent
from sandbox.common.errors import SandboxError, require_choice
from sandbox.common.faults import COURSES
from sandbox.common.judge import PaymentRecord, RefundRecord, RefundStatus
from sandbox.common.money import (
    Books,
    Dispute,
    DisputeStatus,
    Event,
    Payment,
    PaymentStatus,
    Refund,
    Subject,
)
from sandbox.common.remote import read_only
from sandbox.common.routed import RoutedSandbox

Change = Literal["created", "updated"]

DAYS_TO_ANSWER = 10


class GatewaySandbox(RoutedSandbox[Event]):
    """Its controls have the names and arguments of the Stripe sandbox's."""

    logged = ("refund", "cancel")

    def __init__(
        self,
        *,
        host: str = "127.0.0.1",
        port: int = 0,
        webhook_url: str | None = None,
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        courier = Courier(self._sign)
        self.books = Books(clock or (lambda: datetime.now(UTC)), courier.publish)
        super().__init__(self.books, courier, host=host, port=port, webhook_url=webhook_url)
        self.revoked = False
        self.tokens: dict[str, int] = {}  # the access tokens given out, and when each expires

    # What a subclass gives, beside `_route` and `_trouble`. Only `_sign` is called unlocked.

    @abstractmethod
    def _new_id(self, kind: type[Subject]) -> str: ...

    @abstractmethod
    def _changed(self, subject: Subject, change: Change) -> None:
        """Fill in what only this gateway has, and add to `books.events` what it would announce."""

    @abstractmethod
    def _sign(self, event: Event) -> SignedEvent: ...

    # What a subclass calls, under the lock, once it has made its own checks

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
        """Without a `call`, it was made at the dashboard."""
        script = call.script if call else None
        first, later = COURSES.get(script.fault if script else None, ("succeeded", None))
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
        if script and later:
            self.books.delay(lambda: self._move_refund(refund, later), script.seconds)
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
        """`captured=0` only authorises."""
        require_choice(status, PaymentStatus)
        if currency.upper() not in DECIMALS:
            raise SandboxError("Use an ISO 4217 currency code.", param="currency")
        _require_amount(amount, MAX_MINOR)
        _require_amount(captured or amount, amount)
        with self.books.locked():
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
        with self.books.locked():
            found = self.books.get(Payment, payment)
            if not found.held and found.status != "pending":
                raise SandboxError("There is nothing to capture.")
            found.captured = _require_amount(amount, found.amount)
            found.status = "succeeded"
            self._changed(found, "updated")
            return found.record()

    def cancel_payment(self, payment: str) -> PaymentRecord:
        with self.books.locked():
            found = self.books.get(Payment, payment)
            self._cancel(found)
            return found.record()

    def dashboard_refund(
        self, payment: str, amount: int | None = None, *, metadata: dict[str, str] | None = None
    ) -> RefundRecord:
        with self.books.locked():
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
        with self.books.locked():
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
        with self.books.locked():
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
        """An inquiry that is lost has become a chargeback on the way."""
        require_choice(status, DisputeStatus)
        with self.books.locked():
            found = self.books.get(Dispute, dispute)
            found.inquiry &= found.ended or status != "lost"
            self._move_dispute(found, status)

    @read_only
    def evidence(self, dispute: str) -> list[dict[str, Any]]:
        """A description of each piece that it was given."""
        with self.books.locked():
            return list(self.books.get(Dispute, dispute).evidence)

    def expire_keys(self) -> None:
        """Forget every idempotency key."""
        with self.books.locked():
            self._calls.keys.clear()

    def expire_tokens(self) -> None:
        with self.books.locked():
            self.tokens.clear()

    def revoke_api_key(self) -> None:
        self.revoked = True
        self.expire_tokens()

    def restore_api_key(self) -> None:
        self.revoked = False

    @read_only
    def payment(self, payment: str) -> PaymentRecord:
        with self.books.locked():
            return self.books.get(Payment, payment).record()

    @read_only
    def payments(self) -> list[PaymentRecord]:
        with self.books.locked():
            return [payment.record() for payment in self.books.payments]

    @read_only
    def refunds(self) -> list[RefundRecord]:
        with self.books.locked():
            return [refund.record() for refund in self.books.refunds]


def _require_amount(amount: int | None, most: int) -> int:
    amount = most if amount is None else amount
    if not 0 < amount <= most:
        raise SandboxError(f"The amount must be above zero and at most {most}.", param="amount")
    return amount
