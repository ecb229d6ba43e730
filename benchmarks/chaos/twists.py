"""Counts the withdrawals, disputes, expired keys and lagging lists that really met a refund."""

from collections import Counter
from collections.abc import Sequence, Set

from sandbox.common.faults import Fault
from tests.harness.chaos_judge import Evidence
from tests.harness.chaos_plan import Sale

GRANTED = "withdrawals granted"
WITHHELD = "withdrawals turned down, since a call had begun"
BEFORE_SENDING = "disputes opened after approval, with nothing sent"
IN_DOUBT = "disputes opened while the outcome was unknown"
PAID_UNSEEN = "keys expired after a call that paid without saying so"
USED_AGAIN = "keys expired after a call that paid nothing, and were used again"
LEFT_OUT = "refunds missing from a list while their outcome was unknown"
REQUIRED = (GRANTED, WITHHELD, BEFORE_SENDING, IN_DOUBT, PAID_UNSEEN, USED_AGAIN, LEFT_OUT)
"""A run in which one of these never happened has not tried what it claims to."""


def count(sales: Sequence[Sale], evidence: Evidence, left_out: Set[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for sale in (each for each in sales if each.twist):
        for case_id in evidence.asks[sale.keys[0]].answers:
            if name := _name(sale, case_id, evidence, left_out):
                counts[name] += 1
    return counts


def _name(sale: Sale, case_id: str, evidence: Evidence, left_out: Set[str]) -> str | None:
    calls, refunds = evidence.calls.get(case_id, []), evidence.sent.get(case_id, [])
    struck = calls[0].fault if calls else None
    match sale.twist:
        case "withdrawal":
            return GRANTED if case_id in evidence.withdrawn else WITHHELD if calls else None
        case "chargeback" | "inquiry" if sale.charge in evidence.disputes:
            if sale.moment != "call":
                return "disputes opened ahead of the request, or racing its first call"
            return BEFORE_SENDING if struck == Fault.RATE_LIMIT else IN_DOUBT
        case "expired_key" if struck in (Fault.DROPPED, Fault.ERROR_BEFORE):
            return USED_AGAIN if len(calls) > 1 else None
        case "expired_key" if struck and refunds:
            return PAID_UNSEEN
        case "listing_lag" if any(refund.id in left_out for refund in refunds):
            return LEFT_OUT if struck else "refunds missing from a list after a clear answer"
    return None
