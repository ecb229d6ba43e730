"""Read disputes and reversals, and count each once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from connectors.connector import NotFound, Unreachable
from connectors.gateway import (
    DisputeFacts,
    DisputeStatus,
    PaymentFacts,
    RefundFacts,
    RefundStatus,
)
from connectors.http import Http
from connectors.paypal.objects import Dispute, DisputeList, DisputeSummary

PATH = "/v1/customer/disputes"
PAGE_SIZE = 50
MAX_PAGES = 200
REVERSED = "reversed"
STILL_LISTED = timedelta(days=179)

_OUTCOMES = {
    # With a payout PayPal may have borne the cost, but the buyer must not be paid again.
    **dict.fromkeys(
        ("RESOLVED_BUYER_FAVOUR", "ACCEPTED", "RESOLVED_WITH_PAYOUT"), DisputeStatus.LOST
    ),
    **dict.fromkeys(("RESOLVED_SELLER_FAVOUR", "DENIED", "CANCELED_BY_BUYER"), DisputeStatus.WON),
    "NONE": DisputeStatus.CLOSED,
}


def summaries(http: Http, **filters: str) -> Iterator[DisputeSummary]:
    """Yield the disputes that changed in the last 180 days, in no promised order."""
    token = None
    for _ in range(MAX_PAGES):
        try:
            page = http.get(
                DisputeList, PATH, page_size=PAGE_SIZE, next_page_token=token, **filters
            )
        except NotFound:
            raise Unreachable("PayPal could not list disputes.") from None
        yield from page.items
        if not (token := page.next_page_token):
            return
    raise Unreachable("PayPal's list of disputes does not end.")


def read(http: Http, reference: str) -> Dispute:
    try:
        return http.get(Dispute, f"{PATH}/{reference}")
    except NotFound:
        raise Unreachable("PayPal lists a dispute that it does not show.") from None


def facts_of(dispute: Dispute, payment: str) -> DisputeFacts:
    status = _status(dispute)
    paid = dispute.dispute_outcome.amount_refunded if status == DisputeStatus.LOST else None
    amount = paid if paid and paid.minor else dispute.dispute_amount
    if len(dispute.disputed_transactions) > 1:  # its amount is that of them all
        own = (t for t in dispute.disputed_transactions if t.seller_transaction_id == payment)
        amount = next((t.gross_amount for t in own), None) or amount
    return DisputeFacts(
        reference=dispute.dispute_id,
        payment=payment,
        amount_minor=amount.minor if amount else 0,
        currency=amount.currency_code if amount else "",
        status=status,
        gateway_status=f"{dispute.dispute_life_cycle_stage}_{dispute.status}".lower(),
        reason=dispute.reason.lower(),
        due_at=dispute.seller_response_due_date,
        created_at=dispute.create_time,
    )


def _status(dispute: Dispute) -> DisputeStatus:
    inquiry = dispute.dispute_life_cycle_stage == "INQUIRY"
    if dispute.status != "RESOLVED":
        return DisputeStatus.INQUIRY if inquiry else DisputeStatus.OPEN
    outcome = _OUTCOMES.get(dispute.dispute_outcome.outcome_code, DisputeStatus.OPEN)
    return DisputeStatus.CLOSED if inquiry and outcome == DisputeStatus.WON else outcome


def reversal_facts(reversal: RefundFacts) -> DisputeFacts:
    failed = reversal.status == RefundStatus.FAILED
    return DisputeFacts(
        reference=reversal.reference,
        payment=reversal.payment,
        amount_minor=reversal.amount_minor,
        currency=reversal.currency,
        status=DisputeStatus.CLOSED if failed else DisputeStatus.LOST,
        gateway_status=REVERSED,
        reason="payment_reversal",
        due_at=None,
        created_at=reversal.created_at,
    )


def against(
    http: Http,
    payment: PaymentFacts,
    refunds: Sequence[RefundFacts],
    reversals: Sequence[RefundFacts],
) -> tuple[DisputeFacts, ...]:
    """Return a payment's disputes, counting once money that also shows as a reversal or a refund.

    Such a reversal is given as closed, since an earlier read may have counted it. One so old that
    its dispute could have left the list is not given, so that what we know of it stands.
    """
    spare_refunds = [refund for refund in refunds if refund.status != RefundStatus.FAILED]
    spare_reversals, found = list(reversals), []
    for summary in summaries(http, disputed_transaction_id=payment.reference):
        dispute = read(http, summary.dispute_id)
        facts = facts_of(dispute, payment.reference)
        if facts.currency != payment.currency:  # we have no rate, so all of it is in question
            facts = replace(facts, amount_minor=payment.captured_minor, currency=payment.currency)
        reversed_ = facts.status != DisputeStatus.INQUIRY and _take(spare_reversals, facts)
        at_paypal = facts.status == DisputeStatus.LOST and dispute.dispute_channel != "EXTERNAL"
        if not reversed_ and at_paypal and _take(spare_refunds, facts):
            facts = replace(facts, status=DisputeStatus.CLOSED)
        found.append(facts)
    for reversal in reversals:
        if reversal not in spare_reversals:
            found.append(replace(reversal_facts(reversal), status=DisputeStatus.CLOSED))
        elif datetime.now(UTC) - reversal.created_at < STILL_LISTED:
            found.append(reversal_facts(reversal))
    return tuple(found)


def _take(spare: list[RefundFacts], dispute: DisputeFacts) -> bool:
    for refund in spare:
        if refund.amount_minor == dispute.amount_minor and refund.created_at >= dispute.created_at:
            spare.remove(refund)
            return True
    return False
