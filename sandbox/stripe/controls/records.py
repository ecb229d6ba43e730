"""Reading the sandbox's own record."""

from typing import Any

from sandbox.common.judge import PaymentRecord, RefundRecord
from sandbox.common.remote import read_only
from sandbox.stripe.controls.server import Server
from sandbox.stripe.judge import payment_record, refund_record
from sandbox.stripe.records import (
    Adjustment,
    Charge,
    Dispute,
    File,
    Refund,
)


class RecordControls(Server):
    @read_only
    def payment(self, payment: str) -> PaymentRecord:
        with self._store.locked():
            return payment_record(self._store, self._store.payment(payment))

    @read_only
    def payments(self) -> list[PaymentRecord]:
        with self._store.locked():
            return [payment_record(self._store, c) for c in self._store.timeline(Charge)]

    @read_only
    def refunds(self) -> list[RefundRecord]:
        with self._store.locked():
            return [refund_record(refund) for refund in self._store.timeline(Refund)]

    @read_only
    def credits(self, payment: str) -> list[int]:
        """Each credit to the balance of the payment's customer, oldest first."""
        with self._store.locked():
            customer = self._store.payment(payment).customer
            return [-a.amount for a in self._store.timeline(Adjustment, customer or "nobody")]

    @read_only
    def evidence(self, dispute: str) -> list[dict[str, Any]]:
        """A description of the file that it holds, staged or submitted."""
        with self._store.locked():
            found = self._store.get(Dispute, dispute)
            if "uncategorized_file" not in found.evidence:
                return []
            file = self._store.get(File, found.evidence["uncategorized_file"])
            text, count = found.evidence.get("uncategorized_text", ""), found.submissions
            return [{"name": file.filename, "bytes": file.size, "text": text, "submissions": count}]
