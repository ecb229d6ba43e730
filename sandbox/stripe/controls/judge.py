"""Reading the sandbox's own record."""

from dataclasses import replace

from sandbox.stripe.controls.parts import Parts
from sandbox.stripe.judge import (
    PaymentRecord,
    RefundRecord,
    WriteRecord,
    payment_record,
    refund_record,
)
from sandbox.stripe.records import (
    Charge,
    Refund,
)


class JudgeControls(Parts):
    def payment(self, payment: str) -> PaymentRecord:
        with self._store.locked():
            return payment_record(self._store, self._store.payment(payment))

    def payments(self) -> list[PaymentRecord]:
        with self._store.locked():
            return [payment_record(self._store, c) for c in self._store.timeline(Charge)]

    def refunds(self) -> list[RefundRecord]:
        with self._store.locked():
            return [refund_record(refund) for refund in self._store.timeline(Refund)]

    def request_counts(self) -> dict[str, int]:
        with self._store.locked():
            return dict(self._api.counts)

    def writes(self, payment: str | None = None) -> list[WriteRecord]:
        with self._store.locked():
            owner = None if payment is None else self._store.payment(payment).id
            return [replace(w) for w in self._api.writes if owner in (None, w.payment)]
