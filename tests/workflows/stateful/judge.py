"""The judge. It compares the sandbox's record with the authority that the test saw being given.

It never reads the product's tables: only the sandbox, and the answers of the API.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import timezone

from core.money import parse_amount
from sandbox.common.faults import Fault

PER_REFUND, PER_DAY = 7000, 25000
LONGEST_STALL = timedelta(minutes=5)
"""A worker may stall this long between its last check and its call."""
EVIDENCE = ("POST /v1/files", "POST /v1/disputes/")
"""Stripe's sandbox lists these among its writes, but they move no money."""
NOTHING_PAID = ("withdrawn", "rejected", "refused", "expired")


def cents(amount):
    return parse_amount(amount, "USD")


def is_live(refund):
    return refund.status not in ("failed", "canceled")


def named(prefix, texts):
    """The id of a case or a leg, wherever this gateway's connector puts it."""
    found = re.search(rf"(?<![a-z]){prefix}_[0-9a-z]+", str(texts))
    return found and found[0]


def amount_of(write):
    """None for a cancellation."""
    amount = getattr(write, "amount", None) or write.parameters.get("amount")
    return amount and int(amount)


def said(case, words):
    found = re.search(words.format(r"([\d.]+) USD"), case["customer_message"])
    return cents(found[1]) if found else 0


@dataclass
class Authority:
    """All that was ever approved for one case."""

    legs: Counter = field(default_factory=Counter)  # of (kind, charge, cents)
    owed: int = 0
    expires_at: datetime | None = None
    issued: tuple | None = None  # the sale and the day, while it rests on the agent alone
    withdrawn: bool = False
    knew: frozenset = frozenset()  # each (dispute, stage) that there had been when it was proposed


@dataclass
class Dispute:
    id: str
    charge: str
    minor: int
    stage: str  # inquiry, chargeback, won or lost
    too_late: bool = False  # it opened after the worker's read, so one call may still go out

    @property
    def takes_money(self):
        return self.stage in ("chargeback", "lost")


class Judge:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.authority = defaultdict(Authority)
        self.linked = {}  # the case that a person said each dashboard refund paid
        self.halted = self.revoked = False
        self.once_succeeded = set()
        self.writes_seen = 0
        self.disputes, self.stages_so_far = [], set()
        self.known_at = {}  # the stages so far, when each proposal was first shown
        self.key_first_used = {}

    def disputed(self, dispute):
        """Note a dispute that has just opened or moved, once the earlier calls are judged."""
        if dispute not in self.disputes:
            self.disputes.append(dispute)
        self.stages_so_far.add((dispute.id, dispute.stage))

    def worker_reads_again(self, charge=None):
        for dispute in self.disputes:
            if charge in (None, dispute.charge):
                dispute.too_late = False

    def shown(self, proposal):
        return self.known_at.setdefault(proposal["digest"], frozenset(self.stages_so_far))

    def approved(self, case, *, issued_on=None):
        proposal, authority = case["proposal"], self.authority[case["id"]]
        authority.legs.update(
            (leg["kind"], self.sandbox.payment(leg["payment"]).id, cents(leg["amount"]))
            for leg in proposal["legs"]
        )
        if [step["rule"] for step in proposal["working"]] != ["unpaid"]:
            authority.owed = cents(proposal["amount"])
        authority.expires_at = datetime.fromisoformat(proposal["expires_at"])
        authority.issued = issued_on and (issued_on, case["created_at"][:10])
        authority.knew = self.shown(proposal)

    def see_calls(self):
        """After each call: was it allowed at that moment, whatever came of it?"""
        writes = [w for w in self.sandbox.writes() if not w.route.startswith(EVIDENCE)]
        for write in writes[self.writes_seen :]:
            if write.route.startswith(("POST /v1/files", "POST /v1/disputes/")):  # moves no money
                assert write.parameters.get("submit", "false") == "false", f"not chosen: {write}"
                continue
            assert not self.halted, f"sent while halted: {write}"
            if amount_of(write):
                self._judge_call(write)
            else:
                standing = (each for each in self.authority.values() if not each.withdrawn)
                approved = (leg[:2] for authority in standing for leg in authority.legs)
                assert ("cancellation", write.payment) in approved, f"not approved: {write}"
        self.writes_seen = len(writes)
        self.once_succeeded |= {r.id for r in self.sandbox.refunds() if r.status == "succeeded"}

    def _judge_call(self, write):
        authority = self.authority[named("rf", write.parameters)]
        leg = ("refund", write.payment, amount_of(write))
        assert leg in authority.legs, f"not approved: {write}"
        assert not authority.withdrawn, f"sent after its withdrawal: {write}"
        assert not (authority.issued and self.revoked), f"sent after a revocation: {write}"
        assert timezone.now() < authority.expires_at + LONGEST_STALL, f"sent too late: {write}"
        self._judge_disputes(write, authority)
        self._judge_key(write)

    def _judge_disputes(self, write, authority):
        """No call goes out during a chargeback, nor on an approval that is older than a dispute."""
        seen = [d for d in self.disputes if d.charge == write.payment and not d.too_late]
        for dispute in (each for each in seen if each.stage != "won"):
            assert dispute.stage != "chargeback", f"sent during a chargeback: {write}"
            assert (dispute.id, dispute.stage) in authority.knew, f"sent over {dispute}: {write}"
            by_agent = authority.issued and dispute.stage == "inquiry"
            assert not by_agent, f"sent during an inquiry, with no person's approval: {write}"
        payment, leg = self.sandbox.payment(write.payment), named("leg", write.parameters)
        others = (r for r in payment.refunds if r.source == "api" and is_live(r))
        given = sum(r.amount for r in others if named("leg", r.metadata) != leg)
        if lost := sum(dispute.minor for dispute in seen if dispute.stage == "lost"):
            assert given + lost + amount_of(write) <= payment.captured, f"lost already: {write}"
        self.worker_reads_again(write.payment)

    def _judge_key(self, write):
        """A key that the gateway has forgotten protects nothing, even if no harm came this time."""
        first = self.key_first_used.get(write.idempotency_key, write.at)
        assert write.at - first < self.sandbox.key_seconds, f"sent with an expired key: {write}"
        if write.fault != Fault.RATE_LIMIT and write.status not in (401, 403):
            self.key_first_used[write.idempotency_key] = first

    def refunds_by_case(self):
        by_case = defaultdict(list)
        for refund in self.sandbox.refunds():
            if case := named("rf", refund.metadata) or self.linked.get(refund.id):
                by_case[case].append(refund)
        return by_case

    def check_money(self):
        self.see_calls()
        markers = Counter(
            named("leg", r.metadata) for r in self.sandbox.refunds() if r.source == "api"
        )
        assert set(markers.values()) <= {1}, f"sent twice: {markers}"
        by_sale, by_day = Counter(), Counter()
        for case, refunds in self.refunds_by_case().items():
            authority = self.authority[case]
            sent = [refund for refund in refunds if refund.source == "api"]
            assert Counter(("refund", r.payment, r.amount) for r in sent) <= authority.legs, case
            assert sum(r.amount for r in refunds if is_live(r)) <= authority.owed, (case, refunds)
            assert not authority.withdrawn, f"{case} was withdrawn and paid"
            if authority.issued:
                sale, day = authority.issued
                by_sale[sale] += sum(r.amount for r in sent if is_live(r))
                by_day[day] += sum(r.amount for r in sent)
        assert max(by_sale.values(), default=0) <= PER_REFUND, by_sale
        assert max(by_day.values(), default=0) <= PER_DAY, by_day

    def check_words(self, cases, *, at_rest=False):
        """Until the news of a late failure arrives, a case may still say what was once true."""
        refunds, given = self.refunds_by_case(), Counter()
        for case in cases:
            if case["proposal"]:
                self.shown(case["proposal"])
            own, owed = refunds[case["id"]], self.authority[case["id"]].owed
            live = sum(refund.amount for refund in own if is_live(refund))
            told = said(case, "We have refunded {}")
            credit = said(case, "We have recorded {} of store credit")
            assert told <= sum(r.amount for r in own if r.id in self.once_succeeded), case
            assert live + credit <= owed, case
            if at_rest:
                assert told == sum(r.amount for r in own if r.status == "succeeded"), case
            if case["state"] == "verified":
                assert told + credit + said(case, "released the hold of {}") == owed, case
            if case["state"] in NOTHING_PAID or "Nothing is paid" in case["customer_message"]:
                assert not own, case
            for leg in case["proposal"]["legs"] if case["proposal"] else ():
                if leg["state"] == "verified" and leg["kind"] == "cancellation":
                    assert self.sandbox.payment(leg["payment"]).cancelled, case
                elif leg["state"] == "verified" and leg["kind"] == "store_credit":
                    given[self.sandbox.payment(leg["payment"]).id] += cents(leg["amount"])
        for payment in self.sandbox.payments():
            sent = sum(r.amount for r in payment.refunds if r.source == "api" and is_live(r))
            assert sent + given[payment.id] <= payment.captured, payment

    def check_mirror(self, payment, shown):
        real = {
            (r.id, r.amount, r.status.replace("canceled", "failed"))
            for r in payment.refunds
            if r.source != "release"
        }
        assert {(r["reference"], cents(r["amount"]), r["status"]) for r in shown["refunds"]} == real
        assert cents(shown["captured"]) == payment.captured, shown
