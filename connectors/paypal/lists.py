"""List payments, refunds and disputes for the sync. An entry only prompts a read of its payment."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache, partial
from typing import TypeVar

from connectors.gateway import (
    DisputeFacts,
    Page,
    PaymentFacts,
    PaymentStatus,
    RefundFacts,
    RefundStatus,
)
from connectors.http import Http
from connectors.http.objects import convert_supported
from connectors.paypal import disputes, search
from connectors.paypal.objects import Dispute, Transaction, is_id
from connectors.paypal.payments import leg_id_in

T = TypeVar("T")

REMEMBERED = 10_000
_SALES, _REVERSAL = "T00", "T1106"
_PAYMENTS = {"P": PaymentStatus.PENDING, "D": PaymentStatus.FAILED}
_REFUNDS = {"S": RefundStatus.SUCCEEDED, "D": RefundStatus.FAILED, "V": RefundStatus.FAILED}


class Lists:
    def __init__(self, http: Http) -> None:
        self._http = http
        self._dispute = lru_cache(REMEMBERED)(self._read_dispute)

    def payments(self, since: datetime, cursor: str | None) -> Page[PaymentFacts]:
        return self._search(_payment, since, cursor, None)

    def refunds(self, since: datetime, cursor: str | None) -> Page[RefundFacts]:
        return self._search(_refund, since, cursor, search.REFUND)

    def disputes(self, since: datetime) -> Page[DisputeFacts]:
        found: list[DisputeFacts] = []
        for listed in disputes.summaries(self._http):
            version = (listed.update_time, listed.status, listed.dispute_life_cycle_stage)
            dispute = self._dispute(listed.dispute_id, version)
            sales = filter(None, (t.seller_transaction_id for t in dispute.disputed_transactions))
            found += convert_supported(partial(disputes.facts_of, dispute), sales)
        recent = max(since, datetime.now(UTC) - search.WIDEST)
        found += [  # each is read by its own id, in case the order does not show it
            replace(disputes.reversal_facts(reversal), payment=reversal.reference)
            for reversal in self._search(_refund, recent, None, _REVERSAL).items
        ]
        found.sort(key=lambda facts: facts.created_at, reverse=True)
        return Page(tuple(facts for facts in found if facts.created_at >= since), None)

    def _read_dispute(self, reference: str, version: object) -> Dispute:
        """Read the payment and outcome, which the list omits. It is cached for each `version`."""
        return disputes.read(self._http, reference)

    def _search(
        self,
        convert: Callable[[Transaction], T | None],
        since: datetime,
        cursor: str | None,
        code: str | None,
    ) -> Page[T]:
        page = search.transactions(self._http, since=since, cursor=cursor, code=code)
        known = (row for row in page.items if is_id(row.transaction_id))
        return Page(convert_supported(convert, known), page.cursor)


def _payment(row: Transaction) -> PaymentFacts | None:
    amount = row.transaction_amount
    if not amount or amount.negative or not row.transaction_event_code.startswith(_SALES):
        return None
    status = _PAYMENTS.get(row.transaction_status, PaymentStatus.CAPTURED)
    return PaymentFacts(
        reference=row.transaction_id,
        parent="",
        status=status,
        currency=amount.currency_code,
        authorised_minor=amount.minor,
        captured_minor=amount.minor if status == PaymentStatus.CAPTURED else 0,
        customer="",
        email="",
        description="",
        created_at=row.transaction_initiation_date,
        complete=False,
    )


def _refund(row: Transaction) -> RefundFacts | None:
    """Convert a refund. One that brings money in is of the merchant's purchase, and gives None."""
    amount = row.transaction_amount
    if not amount or not amount.negative or not is_id(row.paypal_reference_id):
        return None
    return RefundFacts(
        reference=row.transaction_id,
        payment=row.paypal_reference_id,
        amount_minor=amount.minor,
        currency=amount.currency_code,
        status=_REFUNDS.get(row.transaction_status, RefundStatus.PENDING),
        detail="",
        marker=leg_id_in(row.invoice_id),
        trace_number="",
        created_at=row.transaction_initiation_date,
    )
