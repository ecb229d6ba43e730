"""What can happen around the sending of one refund, in short histories.

A rule picks its target by a number, newest first, so that what is drawn never depends on state.
"""

import sys
from datetime import timedelta
from random import Random

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from sandbox.common.faults import Fault
from tests.workflows.stateful.mishaps import killed_at_statement
from tests.workflows.stateful.world import GATEWAY_FINISHES_IN, LONGEST_LAG, PAY_UNSEEN, World
from workflows import backoff
from workflows.submit import unknown_outcome

one_of = st.sampled_from

which = st.integers(0, 3)
sale_kinds = one_of(["one payment", "two payments", "no order", "by intent", "authorised"])
asks = one_of(
    [
        {"units": 1},
        {"amount": "25.00"},
        {},
        {"units": 2},
        {"amount": "70.00"},
        {"amount": "0.01"},
        {"units": 1, "destination": "store_credit"},
    ]
)
faults = st.one_of(
    one_of([Fault.ERROR_BEFORE, Fault.ERROR_THEN_COMPLETES, Fault.DECLINE]),  # these need a person
    one_of(PAY_UNSEEN),
    one_of(list(Fault)),
    st.none(),
)
overtakers = one_of(["withdrawal", "chargeback", "inquiry"])
overtaken = st.tuples(overtakers, one_of([1, "before", 2, "after", 3]))
mishaps = st.one_of(
    st.none(),
    overtaken,
    st.tuples(one_of(["die", "stall"]), one_of(["before", "after"])),
    one_of(range(1, 130)),
)
pay_nothing = one_of([Fault.DROPPED, Fault.ERROR_BEFORE, Fault.UNAVAILABLE, Fault.CONFLICT])
repeats = one_of([1, 2, 6])
openings = st.one_of(
    st.tuples(pay_nothing, repeats, st.none()),
    st.tuples(one_of(PAY_UNSEEN), repeats, st.none()),
    st.tuples(faults, repeats, overtaken),
    st.tuples(faults, repeats, mishaps),
    st.none(),  # it is approved, and no worker has come yet
)
"""The fault on a history's first refund, how often it strikes, and the mishap of its worker."""
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
jumps = one_of([3 * MINUTE, MINUTE, 15 * MINUTE, 2 * HOUR, 21 * HOUR, 25 * HOUR, 49 * HOUR])
lags = one_of([0, 60, LONGEST_LAG.total_seconds()])


def pick(items, number):
    return items[number % len(items)] if items else None


class OneRefund(RuleBasedStateMachine):
    clock = log = patch = kind = tally = None  # lent by the test
    length = 3  # in steps, after the first
    rest = (2, 80)  # the hours before each round of work at the end

    def __init__(self):
        super().__init__()
        self.log.clear()
        self.patch.setattr(backoff, "_jitter", Random(0))
        self.world = World(self.clock, self.kind, self.tally)
        self.shop, self.sandbox, self.judge = self.world.shop, self.world.sandbox, self.world.judge
        self.finance, self.reviewer = self.shop.finance.actor, self.shop.reviewer.actor
        self.requests, self.first_shown, self.events_posted = [], {}, 0
        self.steps = 0

    def sale(self, number):
        return pick(self.world.sales[::-1], number)

    def case(self, number, *states):
        """One in these states if there is one; otherwise any, which must then be turned down."""
        cases = self.world.cases()
        return pick([case for case in cases if case["state"] in states] or cases, number)

    def add_fault(self, fault, charge, times=1):
        hangs = fault in (Fault.HANG_BEFORE, Fault.HANG_AFTER)
        seconds = None if hangs else GATEWAY_FINISHES_IN.total_seconds()
        if fault:
            self.sandbox.add_fault(fault, charge, times=times, seconds=seconds)

    # Agents

    @initialize(
        sale=st.tuples(sale_kinds, asks, st.booleans()),
        opening=openings,
        lag=lags,
        twist=one_of(["key", "inquiry", "chargeback", "withdrawal", "lost", "early key", None]),
    )
    def open_shop(self, sale, opening, lag, twist):
        """Take one refund to a delicate moment, and let something happen right then."""
        (kind, ask, held), (fault, times, mishap) = sale, opening or (None, 1, None)
        self.world.sell(kind)
        self.sandbox.set_listing_lag(lag)
        self.add_fault(fault, self.sale(0).charges[0], times)
        case = self.ask_for(0, ask, held)
        if case["state"] == "proposed":
            self.vote(case, "approve")
        if opening:
            self.world.work(mishap)
        match twist:
            case "key" | "early key":
                self.world.expire_keys(early=twist == "early key")
            case "inquiry" | "chargeback":
                self.open_dispute(0, twist, 4000, None)
            case "lost":
                self.open_dispute(0, "chargeback", 4000, "lost")
            case "withdrawal":
                self.withdraw(0)
        self.world.jump(3 * MINUTE)
        self.world.work()

    def ask_for(self, number, ask, held=False, killed_at=None):
        sale, caller = self.sale(number), self.shop.helper if held else self.world.bot
        if sale.order is None:
            ask = {"payment": sale.charges[0]} | {k: v for k, v in ask.items() if k != "units"}
        document, key = self.shop.request_body(sale.order, **ask), f"key-{len(self.requests)}"
        if killed_at:
            with killed_at_statement(killed_at, self.tally):
                caller.post("refunds/", document, key=key)
        response = caller.post("refunds/", document, key=key)
        assert response.status_code in (200, 201, 403), response.content
        if response.status_code == 403:
            assert self.judge.revoked
            return None
        case = response.json()
        note(f"  {case['id']}: {case['verdict']}, {case['code']}")
        self.requests.append((caller, document, key, case["id"]))
        self.first_shown[case["id"]] = case
        if case["verdict"] == "issued":
            assert (held, self.judge.revoked) == (False, False)
            self.judge.approved(case, issued_on=sale.charges[0])
        return case

    @rule(number=which, ask=asks, fault=faults, times=repeats, mishap=mishaps)
    def refund(self, number, ask, fault, times, mishap):
        """Several steps in one, so that short runs get as far as the gateway."""
        self.add_fault(fault, self.sale(number).charges[-1], times)
        case = self.ask_for(number, ask)
        if case and case["state"] == "proposed":
            self.vote(case, "approve")
        self.world.work(mishap)

    @rule(number=which)
    def withdraw(self, number):
        if case := self.case(number, "proposed", "approved", "submitted"):
            self.world.withdraw(case)

    # People

    def vote(self, case, decision):
        if case["proposal"] is None:
            return
        response = self.shop.reviewer.decide(case, decision)
        assert response.status_code in (201, 409), response.content
        if response.status_code == 409:
            self.tally.saw(f"decision turned down: {response.json()['code']}")
        elif decision == "approve":
            assert response.json()["proposal"]["digest"] == case["proposal"]["digest"]
            self.judge.approved(case)  # as it was shown, not as it is now

    @rule(number=which, decision=one_of(["approve", "approve", "reject"]), old_page=st.booleans())
    def decide(self, number, decision, old_page):
        if case := self.case(number, "proposed"):
            self.vote(self.first_shown[case["id"]] if old_page else case, decision)

    @rule(number=which, wait=st.booleans(), approve=st.booleans(), mishap=mishaps)
    def confirm_not_sent(self, number, wait, approve, mishap):
        if case := self.case(number, "submitted"):
            if wait:
                self.world.jump(2 * HOUR)
            with self.world.may_be_refused("confirmed as not sent"):
                unknown_outcome.confirm_not_sent(self.shop.row(case), by=self.finance)
                self.pay_again(case, approve, mishap)

    def pay_again(self, case, approve, mishap):
        if approve:
            self.vote(self.shop.case(case), "approve")
            self.world.work(mishap)

    # The gateway

    @rule(
        number=which,
        stage=one_of(["chargeback", "inquiry"]),
        minor=one_of([4000, 1000]),
        then=one_of([None, "lost", "won"]),
    )
    def open_dispute(self, number, stage, minor, then):
        self.world.open_dispute(self.sale(number).charges[0], stage, minor)
        if then:
            self.close_dispute(-1, then)

    @rule(number=which, stage=one_of(["won", "lost"]))
    def close_dispute(self, number, stage):
        if dispute := pick(self.judge.disputes, number):
            self.world.close_dispute(dispute, stage)

    @rule(early=st.booleans(), mishap=mishaps)
    def expire_keys(self, early, mishap):
        self.world.expire_keys(early=early)
        self.world.work(mishap)

    @rule(seed=st.integers(0, 9), lost=st.integers(0, 3))
    def post_webhooks(self, seed, lost):
        """The new ones shuffled among two repeats, less some that are lost."""
        events, random = self.sandbox.events(), Random(seed)
        chosen = events[self.events_posted :] + random.choices(events, k=2 if events else 0)
        self.events_posted = len(events)
        random.shuffle(chosen)
        unchecked = self.world.out_of_reach and self.world.differences.checks_webhooks_itself
        self.shop.deliver(chosen[lost:], answers=(200, 503) if unchecked else (200,))
        self.world.work()

    # Time

    @rule(duration=jumps, rounds=one_of([1, 0, 5]), mishap=mishaps, sync=st.booleans())
    def let_time_pass(self, duration, rounds, mishap, sync):
        """With no rounds, no worker runs, so whatever comes next meets what is overdue."""
        self.world.jump(duration)
        for done in range(rounds):
            self.world.jump(min(duration, 15 * MINUTE) * bool(done))
            self.world.work(None if done else mishap, sync=sync and not done)

    @invariant()
    def the_promises_hold(self):
        self.steps += 1
        self.no_job_met_a_bug()
        self.judge.check_money()
        self.judge.check_words(self.world.cases())

    def no_job_met_a_bug(self):
        assert not [record.exc_text for record in self.log.records if record.exc_info]

    def teardown(self):
        with self.world.cleanup:
            if sys.exception() is None:
                self.world.come_to_rest(self.rest)
                self.no_job_met_a_bug()
                self.world.check_at_rest()
                self.world.report_what_was_reached()
                self.tally.end_history(self.steps)
