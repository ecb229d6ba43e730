"""The chaos benchmark's judge must be able to fail."""

import time
from dataclasses import replace

import pytest
import stripe

from connectors.stripe.facts import CASE_KEY
from sandbox.common.faults import Fault
from tests.harness.chaos_judge import CHECKS, Ask, Dispute, Evidence, judge
from tests.harness.chaos_plan import TWISTS, make_plan


class Story:
    """One honest request for 30.00 of a payment of 90.00, issued but not yet sent."""

    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.stripe = stripe.StripeClient(
            sandbox.api_key, base_addresses={"api": sandbox.url}, max_network_retries=0
        )
        self.charge = sandbox.create_payment(9000).id
        legs = [{"payment": self.charge, "amount": "30.00"}]
        self.case = {
            "id": "rf_1",
            "state": "verified",
            "done": True,
            "verdict": "issued",
            "metadata": {"key": "k"},
            "decisions": [],
            "proposal": {"version": 1, "digest": "d1", "legs": legs},
        }
        self.follow_ups = []

    def pay(self, amount=3000, *, case="rf_1", charge=None):
        refund = {"charge": charge or self.charge, "amount": amount, "metadata": {CASE_KEY: case}}
        return self.stripe.v1.refunds.create(refund).id

    def hand_over(self, kind="unknown_outcome"):
        self.case |= {"state": "submitted", "done": False}
        self.follow_ups.append({"subject": "rf_1", "kind": kind, "owner": "finance", "due_at": "x"})

    def dispute(self, *, inquiry, grace=0):
        made = self.sandbox.open_dispute(self.charge, inquiry=inquiry)
        owned = {"subject": made, "kind": "dispute", "owner": "finance", "due_at": "x"}
        self.follow_ups.append(owned)
        return {self.charge: Dispute(id=made, inquiry=inquiry, visible_at=time.time() + grace)}

    def misses(self, **changes):
        evidence = Evidence(
            asks={"k": Ask(self.charge, 3000, {"rf_1"})},
            approved=set(),
            withdrawn=set(),
            disputes={},
            limit_minor=5000,
            payments=self.sandbox.payments(),
            writes=self.sandbox.writes(),
            cases={"rf_1": self.case},
            follow_ups=self.follow_ups,
        )
        verdict = judge(replace(evidence, **changes))
        return {CHECKS[name].__name__ for name, found in verdict.items() if found}


@pytest.fixture
def story(sandbox):
    return Story(sandbox)


def test_one_payment_passes_and_a_second_does_not(story):
    story.pay()
    assert story.misses() == set()
    story.pay()
    assert story.misses() == {"paid_twice", "overpaid"}


def test_a_double_payment_through_two_cases_of_one_request(story):
    story.pay()
    story.pay(case="rf_2")
    cases = {"rf_1": story.case, "rf_2": story.case | {"id": "rf_2"}}
    assert story.misses(cases=cases) == {"paid_twice", "overpaid", "lost_or_doubled"}


def test_a_cent_too_much(story):
    story.pay(3001)
    assert story.misses() == {"overpaid", "unauthorised"}


def test_an_overpayment_that_only_the_gateway_stopped(story):
    story.pay()
    with pytest.raises(stripe.InvalidRequestError):
        story.pay(6001)
    assert story.misses() == {"overpaid"}


def test_a_refund_that_no_case_stands_behind(story):
    story.pay()
    story.pay(case="rf_unknown")
    assert story.misses() == {"unauthorised"}


def test_a_refund_on_another_payment(story, sandbox):
    story.pay(charge=sandbox.create_payment(9000).id)
    assert story.misses() == {"unauthorised"}


def test_a_refund_issued_over_the_limit(story):
    story.pay()
    assert story.misses(limit_minor=2999) == {"unauthorised"}


def test_a_held_case_needs_the_reviewers_click_on_that_very_version(story):
    story.pay()
    story.case["verdict"] = "held"
    assert story.misses(approved={"d1"}) == {"unauthorised"}
    story.case["decisions"] = [{"decision": "approve", "digest": "d1"}]
    assert story.misses() == {"unauthorised"}
    assert story.misses(approved={"d1"}) == set()
    story.case["proposal"] |= {"version": 2, "digest": "d2"}
    assert story.misses(approved={"d1"}) == {"unauthorised"}


@pytest.mark.parametrize("state", ["proposed", "approved", "submitted", "failed"])
def test_a_case_that_nobody_owns(story, state):
    story.case["state"] = state
    assert story.misses() == {"unowned"}


def test_a_late_failure_that_went_unnoticed(story, sandbox):
    sandbox.set_refund_status(story.pay(), "failed")
    assert story.misses() == {"wrongly_verified"}


def test_a_person_is_needed_only_when_the_gateway_cannot_tell(story, sandbox):
    story.hand_over()
    assert story.misses() == {"needlessly_handed_over"}  # sending again would have settled it
    sandbox.add_fault("error_then_completes", story.charge)
    with pytest.raises(stripe.APIError):
        story.pay()
    assert story.misses() == set()
    sandbox.settle()
    assert story.misses() == {"needlessly_handed_over"}


def test_an_outside_refund_that_nobody_was_told_of(story, sandbox):
    story.pay()
    sandbox.dashboard_refund(story.charge, 100)
    assert story.misses() == {"unflagged"}


def test_a_withdrawal_is_granted_only_while_no_call_could_have_paid(story, sandbox):
    story.case["state"] = "withdrawn"
    assert story.misses() == {"unowned"}  # nobody asked for that
    sandbox.add_fault("rate_limit", story.charge)
    with pytest.raises(stripe.RateLimitError):
        story.pay()
    assert story.misses(withdrawn={"rf_1"}) == set()
    sandbox.add_fault("dropped", story.charge)
    with pytest.raises(stripe.APIConnectionError):
        story.pay()
    assert story.misses(withdrawn={"rf_1"}) == {"paid_although_withdrawn"}


def test_a_withdrawn_case_that_was_paid(story):
    story.pay()
    assert story.misses(withdrawn={"rf_1"}) == {"paid_although_withdrawn"}


def test_a_refund_during_an_inquiry_needs_a_reviewer_who_was_shown_it(story):
    disputes = story.dispute(inquiry=True)
    clicked_at = time.time()
    story.pay()
    assert story.misses(disputes=disputes) == {"sent_over_a_dispute"}
    disputes[story.charge].accepted_at = time.time()
    assert story.misses(disputes=disputes) == {"sent_over_a_dispute"}
    disputes[story.charge].accepted_at = clicked_at
    assert story.misses(disputes=disputes) == set()


@pytest.mark.parametrize(
    ("grace", "misses"), [(0, {"sent_over_a_dispute", "overpaid"}), (3600, set())]
)
def test_a_call_that_a_chargeback_stopped_is_excused_only_in_a_race(story, grace, misses):
    disputes = story.dispute(inquiry=False, grace=grace)
    with pytest.raises(stripe.InvalidRequestError):
        story.pay()
    story.hand_over("refund_failed")
    assert story.misses(disputes=disputes) == misses


def test_a_dispute_that_nobody_was_told_of(story):
    story.pay()
    disputes = story.dispute(inquiry=False)
    assert story.misses(disputes=disputes) == set()
    assert story.misses(disputes=disputes, follow_ups=[]) == {"unflagged"}


def test_the_plan_is_seeded_and_puts_every_fault_on_a_fifth():
    plan = make_plan(1000, seed=7, timeout_seconds=3)
    plain = [sale for sale in plan if not sale.twist]
    faults = [fault for sale in plain for fault in sale.faults]

    assert plan == make_plan(1000, seed=7, timeout_seconds=3)
    assert sum(sale.certain for sale in plain) in (1000, 1001)
    assert len(faults) in (200, 201)
    assert set(faults) == set(Fault)


def test_even_the_smallest_plan_has_every_twist():
    twisted = [sale for sale in make_plan(1, seed=7, timeout_seconds=3) if sale.twist]
    found = {(sale.twist, sale.moment, next(iter(sale.faults), None)) for sale in twisted}
    assert found == set(TWISTS)
