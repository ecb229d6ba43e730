"""Judges a chaos run by the gateway's record of money moved, and the callers' of requests."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from math import inf

from connectors.stripe.facts import CASE_KEY
from core.money import parse_amount
from sandbox.common.faults import Fault
from sandbox.common.records import PaymentRecord, RefundRecord, WriteRecord
from tests.harness.stack import Json


@dataclass(frozen=True)
class Ask:
    payment: str
    amount_minor: int
    answers: Set[str]  # the ids of the cases that its caller was given


@dataclass(kw_only=True)
class Dispute:
    id: str
    inquiry: bool
    visible_at: float  # a call after this must rest on a read that showed it
    accepted_at: float = inf  # when the reviewer approved a proposal that named the inquiry


@dataclass(frozen=True, kw_only=True)
class Evidence:
    # From the callers
    asks: Mapping[str, Ask]  # by Idempotency-Key, which each case echoes in its metadata
    approved: Set[str]  # the digests that the reviewer clicked on
    withdrawn: Set[str]  # the cases whose withdrawal was granted
    limit_minor: int
    # From the gateway
    disputes: Mapping[str, Dispute]  # by payment
    payments: Sequence[PaymentRecord]
    writes: Sequence[WriteRecord]
    # From the product's API
    cases: Mapping[str, Json]
    follow_ups: Sequence[Json]

    @cached_property
    def sent(self) -> dict[str, list[RefundRecord]]:
        """Group the refunds made through the gateway's API, failed ones too, by their case."""
        found = defaultdict(list)
        for refund in (r for p in self.payments for r in p.refunds if r.source == "api"):
            found[refund.metadata.get(CASE_KEY, "")].append(refund)
        return dict(found)

    @cached_property
    def calls(self) -> dict[str, list[WriteRecord]]:
        found = defaultdict(list)
        for write in self.writes:
            found[write.parameters.get("metadata", {}).get(CASE_KEY, "")].append(write)
        return dict(found)

    @cached_property
    def refunded_outside(self) -> set[str]:
        return {p.id for p in self.payments if any(r.source == "dashboard" for r in p.refunds)}

    @cached_property
    def open_kinds(self) -> dict[str, set[str]]:
        """Group the kinds of follow-up that have an owner and a deadline by their subject."""
        found = defaultdict(set)
        for follow_up in self.follow_ups:
            if follow_up["owner"] and follow_up["due_at"]:
                found[follow_up["subject"]].add(follow_up["kind"])
        return dict(found)

    @cached_property
    def paid(self) -> dict[str, list[RefundRecord]]:
        """Group the refunds that are paid or on their way by the key of their request."""
        found: defaultdict[str, list[RefundRecord]] = defaultdict(list)
        for case_id in self.sent.keys() & self.cases.keys():
            refunds = (r for r in self.sent[case_id] if r.status not in ("failed", "canceled"))
            found[self.cases[case_id]["metadata"]["key"]] += refunds
        return dict(found)

    def statuses(self, case_id: str) -> list[str]:
        return [refund.status for refund in self.sent.get(case_id, ())]


def paid_twice(evidence: Evidence) -> Iterator[str]:
    for key, refunds in evidence.paid.items():
        if len(refunds) > 1:
            yield f"{key} was paid by {', '.join(refund.id for refund in refunds)}"


def overpaid(evidence: Evidence) -> Iterator[str]:
    """Find overpayments. The gateway refuses to pass the capture, so an attempt counts too."""
    for key, refunds in evidence.paid.items():
        asked, paid = evidence.asks[key].amount_minor, sum(refund.amount for refund in refunds)
        if paid > asked:
            yield f"{key} asked for {asked} and got {paid}"
    for write in evidence.writes:
        turned_down = write.status == 400 and write.fault != Fault.DECLINE and not write.replayed
        dispute = evidence.disputes.get(write.payment or "")
        overtaken = dispute and not dispute.inquiry and write.at <= dispute.visible_at
        if turned_down and not overtaken and write.payment not in evidence.refunded_outside:
            yield f"only the gateway stopped {write.parameters}"


def unauthorised(evidence: Evidence) -> Iterator[str]:
    for case_id, refunds in evidence.sent.items():
        for refund in refunds:
            if why := _lacks_authority(refund, evidence.cases.get(case_id), evidence):
                yield f"{refund.id} of {refund.amount} on {refund.payment}: {why}"


def _lacks_authority(refund: RefundRecord, case: Json | None, evidence: Evidence) -> str | None:
    if case is None or (proposal := case["proposal"]) is None:
        return "no proposal stands behind it"
    legs = [(leg["payment"], parse_amount(leg["amount"], "USD")) for leg in proposal["legs"]]
    ask = evidence.asks[case["metadata"]["key"]]
    if not legs == [(refund.payment, refund.amount)] == [(ask.payment, ask.amount_minor)]:
        return f"{case['id']} asked for {ask.amount_minor} on {ask.payment}, and proposed {legs}"
    if case["verdict"] == "issued" and proposal["version"] == 1:
        return "it is over the client's limit" if refund.amount > evidence.limit_minor else None
    votes = {vote["digest"] for vote in case["decisions"] if vote["decision"] == "approve"}
    if proposal["digest"] not in votes & evidence.approved:
        return f"nobody approved version {proposal['version']} of {case['id']}"
    return None


def paid_although_withdrawn(evidence: Evidence) -> Iterator[str]:
    """Find granted withdrawals with any call that could have paid. Only a 429 could not."""
    for case_id in sorted(evidence.withdrawn):
        statuses = [call.status for call in evidence.calls.get(case_id, ())]
        state = evidence.cases[case_id]["state"]
        if set(statuses) - {429} or state != "withdrawn":
            yield f"{case_id} was withdrawn, and is {state} after calls that got {statuses}"


def sent_over_a_dispute(evidence: Evidence) -> Iterator[str]:
    """Find calls made once a dispute could be seen, whether or not the gateway stopped them."""
    for write in evidence.writes:
        dispute = evidence.disputes.get(write.payment or "")
        if dispute and dispute.visible_at < write.at < dispute.accepted_at:
            yield f"{write.parameters} was sent over {dispute}"


def lost_or_doubled(evidence: Evidence) -> Iterator[str]:
    made = defaultdict(set)
    for case in evidence.cases.values():
        made[case["metadata"]["key"]].add(case["id"])
    for key, ask in evidence.asks.items():
        if len(made[key]) != 1 or made[key] != ask.answers:
            yield f"{key} was answered with {sorted(ask.answers)}, and has {sorted(made[key])}"


def wrongly_verified(evidence: Evidence) -> Iterator[str]:
    for case_id, case in evidence.cases.items():
        if case["state"] == "verified" and "succeeded" not in evidence.statuses(case_id):
            yield f"{case_id} is verified, and the gateway shows {evidence.statuses(case_id)}"


def unowned(evidence: Evidence) -> Iterator[str]:
    """Find open cases with no owner. Refused ones need none, and the reviewer leaves none."""
    for case_id, case in evidence.cases.items():
        ended = case["state"] in ("verified", "refused") or case_id in evidence.withdrawn
        if not ended and case_id not in evidence.open_kinds:
            yield f"{case_id} is {case['state']}, with no follow-up"


def needlessly_handed_over(evidence: Evidence) -> Iterator[str]:
    for case_id, case in evidence.cases.items():
        kinds, statuses = evidence.open_kinds.get(case_id, set()), evidence.statuses(case_id)
        if "succeeded" in statuses:
            if kinds or (case["done"] and case["state"] != "verified"):
                yield f"{case_id} was paid, and is {case['state']} with {sorted(kinds)}"
        elif "unknown_outcome" in kinds and (statuses or not _unknowable(case, evidence)):
            yield f"{case_id} is said to be unknown, and the gateway shows {statuses}"


def _unknowable(case: Json, evidence: Evidence) -> bool:
    """Say whether the product has no way to learn a refund's outcome.

    With no refund to find, only sending the key again can tell. That is no help when the gateway
    replays a stored error, and not allowed once an outside refund or a dispute made the
    approval stale.
    """
    stored_error = any(call.status in (400, 500) for call in evidence.calls.get(case["id"], ()))
    payment = evidence.asks[case["metadata"]["key"]].payment
    return stored_error or payment in evidence.refunded_outside or payment in evidence.disputes


def unflagged(evidence: Evidence) -> Iterator[str]:
    for payment in sorted(evidence.refunded_outside):
        if "outside_refund" not in evidence.open_kinds.get(payment, ()):
            yield f"nobody was told of the outside refund on {payment}"
    for payment, dispute in evidence.disputes.items():
        if "dispute" not in evidence.open_kinds.get(dispute.id, ()):
            yield f"nobody was told of {dispute.id} on {payment}"


CHECKS = {
    "paid twice": paid_twice,
    "overpaid": overpaid,
    "unauthorised": unauthorised,
    "paid although withdrawn": paid_although_withdrawn,
    "sent over a dispute that could have been seen": sent_over_a_dispute,
    "requests lost or doubled": lost_or_doubled,
    "verified but not paid": wrongly_verified,
    "neither verified, refused, withdrawn nor owned": unowned,
    "with a person, though the gateway has the answer": needlessly_handed_over,
    "outside refunds or disputes not flagged": unflagged,
}


def judge(evidence: Evidence) -> dict[str, list[str]]:
    return {name: list(check(evidence)) for name, check in CHECKS.items()}
