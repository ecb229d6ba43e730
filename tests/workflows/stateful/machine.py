"""Everything that agents, people, the gateway and the clock can do, in any order.

A rule picks its target by a number, newest first, so that what is drawn never depends on state.
"""

import sys
from datetime import timedelta
from random import Random

from hypothesis import event, note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from approvals import clients
from approvals.models import Client
from policies.facts import AskedLine
from refunddesk.clients import grants
from refunddesk.operations import kill_switch
from refunds.models import GatewayRefund, LegKind
from sandbox.common.faults import ON_READS, Fault
from tests.shop import body
from tests.workflows.stateful.judge import cents, is_live
from tests.workflows.stateful.mishaps import killed_at_statement
from tests.workflows.stateful.world import GATEWAY_FINISHES_IN, World, may_be_refused
from workflows import backoff
from workflows.review import failed_refunds, outside_refunds, reopen
from workflows.review.revise import revise
from workflows.submit import unknown_outcome
from workflows.submit.fulfilments import FulfilmentDocument, record_fulfilment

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
    one_of(list(Fault)),
    st.none(),
)
mishaps = st.one_of(
    st.none(),
    st.tuples(one_of(["die", "stall"]), one_of(["before", "after"])),
    one_of(range(1, 130)),
)
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)
jumps = one_of([3 * MINUTE, MINUTE, 15 * MINUTE, 2 * HOUR, 21 * HOUR, 25 * HOUR, 49 * HOUR])


def pick(items, number):
    return items[number % len(items)] if items else None


class Refunds(RuleBasedStateMachine):
    clock = log = patch = kind = None  # fixtures, lent by the test

    def __init__(self):
        super().__init__()
        self.log.clear()
        self.patch.setattr(backoff, "_jitter", Random(0))
        self.world = World(self.clock, self.kind)
        self.shop, self.sandbox, self.judge = self.world.shop, self.world.sandbox, self.world.judge
        self.finance, self.reviewer = self.shop.finance.actor, self.shop.reviewer.actor
        self.requests, self.first_shown, self.events_posted = [], {}, 0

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

    @initialize(refunds=st.lists(st.tuples(sale_kinds, asks, faults), min_size=2, max_size=3))
    def open_shop(self, refunds):
        """A run may leave out any rule, so each starts with something for the others to act on."""
        for kind, ask, fault in refunds:
            self.sell_and_refund(kind, ask, fault, 1, None)
        self.world.sell(refunds[0][0])
        self.ask_for(0, refunds[0][1], held=True)

    @rule(number=which, ask=asks, held=st.booleans(), killed_at=st.none() | one_of(range(1, 70)))
    def request(self, number, ask, held, killed_at):
        self.ask_for(number, ask, held, killed_at)

    def ask_for(self, number, ask, held=False, killed_at=None):
        sale, caller = self.sale(number), self.shop.helper if held else self.world.bot
        if sale.order is None:
            ask = {"payment": sale.charges[0]} | {k: v for k, v in ask.items() if k != "units"}
        document, key = self.shop.request_body(sale.order, **ask), f"key-{len(self.requests)}"
        if killed_at:
            with killed_at_statement(killed_at):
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

    @rule(kind=sale_kinds, ask=asks, fault=faults, times=one_of([1, 2, 6]), mishap=mishaps)
    def sell_and_refund(self, kind, ask, fault, times, mishap):
        self.world.sell(kind)
        self.refund(0, ask, fault, times, mishap)

    @rule(number=which, ask=asks, fault=faults, times=one_of([1, 2, 6]), mishap=mishaps)
    def refund(self, number, ask, fault, times, mishap):
        """Several steps in one, so that short runs get as far as the gateway."""
        self.add_fault(fault, self.sale(number).charges[-1], times)
        case = self.ask_for(number, ask)
        if case and case["state"] == "proposed":
            self.vote(case, "approve")
        self.world.work(mishap)

    @rule(number=which, changed=st.booleans())
    def repeat_a_key(self, number, changed):
        if not self.requests or self.judge.revoked:
            return
        caller, document, key, case_id = pick(self.requests[::-1], number)
        if changed:
            body(caller.post("refunds/", document | {"agent_summary": "More"}, key=key), 409)
        else:
            assert body(caller.post("refunds/", document, key=key), 200)["id"] == case_id

    @rule(number=which)
    def withdraw(self, number):
        if case := self.case(number, "proposed", "approved", "submitted"):
            response = self.shop.reviewer.post(f"refunds/{case['id']}/withdraw/")
            assert response.status_code in (200, 409), response.content
            self.judge.authority[case["id"]].withdrawn |= response.status_code == 200

    @rule(number=which, change=one_of(["flag", "price", "payment", "drop"]))
    def update_order(self, number, change):
        sale = self.sale(number)
        if (order := sale.order) is None:
            return
        if change == "flag":
            order["flags"] = [] if order.get("flags") else ["gift"]
        elif change == "price":
            order["lines"][0]["unit_price"] = "30.00"
        elif change == "drop":
            order["payments"] = order["payments"][:1]
        else:
            sale.charges.append(self.shop.charge("20.00"))
            order["payments"].append({"reference": sale.charges[-1], "amount": "20.00"})
        body(self.shop.agent.post("orders/", order), 200)

    # People

    def vote(self, case, decision):
        if case["proposal"] is None:
            return
        response = self.shop.reviewer.decide(case, decision)
        assert response.status_code in (201, 409), response.content
        if response.status_code == 409:
            event(f"decision turned down: {response.json()['code']}")
        elif decision == "approve":
            assert response.json()["proposal"]["digest"] == case["proposal"]["digest"]
            self.judge.approved(case)  # as it was shown, not as it is now

    @rule(number=which, decision=one_of(["approve", "approve", "reject"]), old_page=st.booleans())
    def decide(self, number, decision, old_page):
        if case := self.case(number, "proposed"):
            self.vote(self.first_shown[case["id"]] if old_page else case, decision)

    @rule(number=which, minor=one_of([1, 2000, 9000]), by_line=st.booleans(), approve=st.booleans())
    def revise_and_approve(self, number, minor, by_line, approve):
        case = self.case(number, "proposed")
        if case and case["proposal"]:
            row, seen = self.shop.row(case), case["proposal"]["digest"]
            lines = row.ask.lines if by_line else ()
            with may_be_refused("revised"):
                revise(row, digest=seen, lines=lines, amount_minor=minor, by=self.reviewer)
                assert cents(self.shop.case(case)["proposal"]["amount"]) == minor
                self.vote(self.shop.case(case) if approve else case, "approve")

    @rule(number=which, approve_first=st.booleans())
    def undo(self, number, approve_first):
        case = self.case(number, "proposed" if approve_first else "approved", "submitted")
        if case and case["proposal"]:
            if approve_first:
                self.vote(case, "approve")
            seen = case["proposal"]["digest"]
            with may_be_refused("undone"):
                reopen.undo_approval(self.shop.row(case), digest=seen, by=self.reviewer)
                del self.judge.authority[case["id"]]

    @rule(number=which)
    def reopen(self, number):
        if case := self.case(number, "rejected", "expired"):
            with may_be_refused("reopened"):
                reopen.reopen(self.shop.row(case), note="Still due.", by=self.reviewer)

    @rule(level=one_of(["capability", "certificate"]))
    def revoke_or_certify(self, level):
        client = Client.of(self.shop.merchant).get(pk=self.world.bot.actor.pk)
        if self.judge.revoked:
            clients.certify(client, depth=4, attestation="Tested again.", by=self.shop.operator)
        else:
            grants.revoke(client, level, by=self.shop.operator)
        self.judge.revoked = not self.judge.revoked

    @rule()
    def halt_or_resume(self):
        (kill_switch.resume if self.judge.halted else kill_switch.halt)(by=self.shop.operator)
        self.judge.halted = not self.judge.halted

    @rule(number=which, wait=st.booleans(), approve=st.booleans(), mishap=mishaps)
    def confirm_not_sent(self, number, wait, approve, mishap):
        if case := self.case(number, "submitted"):
            if wait:
                self.world.jump(2 * HOUR)
            with may_be_refused("confirmed as not sent"):
                unknown_outcome.confirm_not_sent(self.shop.row(case), by=self.finance)
                self.pay_again(case, approve, mishap)

    @rule(number=which, credit=st.booleans(), approve=st.booleans(), mishap=mishaps)
    def propose_again(self, number, credit, approve, mishap):
        if case := self.case(number, "failed"):
            with may_be_refused("proposed again"):
                paid_as = LegKind.STORE_CREDIT if credit else None
                failed_refunds.propose_again(self.shop.row(case), paid_as=paid_as, by=self.finance)
                self.pay_again(case, approve, mishap)

    def pay_again(self, case, approve, mishap):
        if approve:
            self.vote(self.shop.case(case), "approve")
            self.world.work(mishap)

    @rule(number=which, status=st.sampled_from(["granted", "failed"]))
    def report_store_credit(self, number, status):
        if case := self.case(number, "submitted", "failed"):
            with may_be_refused("reported as store credit"):
                said = FulfilmentDocument(status=status, note="From the shop.")
                record_fulfilment(self.shop.row(case), said, by=self.finance)

    @rule(number=which)
    def close_unpaid(self, number):
        if case := self.case(number, "failed"):
            with may_be_refused("closed unpaid"):
                failed_refunds.close_unpaid(self.shop.row(case), note="Not owed.", by=self.finance)

    @rule(number=which)
    def pay_by_hand_and_link(self, number):
        """A careful person: they wait for the gateway, and see that nothing was paid."""
        case = self.case(number, "failed", "submitted")
        legs = case["proposal"]["legs"] if case and case["proposal"] else []
        leg = next((x for x in legs if x["state"] in ("unknown", "failed")), None)
        if leg is None or leg["kind"] != "refund":
            return
        self.world.jump(2 * HOUR)
        charge = self.sandbox.payment(leg["payment"]).id
        if any(r.payment == charge for r in self.judge.refunds_by_case()[case["id"]] if is_live(r)):
            return
        with may_be_refused("linked to a dashboard refund"):
            made = self.sandbox.dashboard_refund(charge, cents(leg["amount"]))
            unknown_outcome.check_again(self.shop.row(case), by=self.finance)
            for refund in GatewayRefund.of(self.shop.merchant).filter(reference=made.id):
                outside_refunds.link_refund(self.shop.row(case), refund, by=self.finance)
                self.judge.linked[made.id] = case["id"]

    @rule(number=which, units=st.integers(0, 2))
    def explain(self, number, units):
        rows = GatewayRefund.of(self.shop.merchant).order_by("-pk")
        if refund := pick([row for row in rows if row.unexplained], number):
            lines = [AskedLine(line="1", quantity=units)] if units else []
            with may_be_refused("explained an outside refund"):
                outside_refunds.explain_refund(refund, lines=lines, by=self.finance)

    # The gateway

    @rule(number=which, minor=one_of([2500, 1000, None]), heard=st.booleans())
    def refund_at_the_dashboard(self, number, minor, heard):
        with may_be_refused("an outside refund"):
            self.sandbox.dashboard_refund(self.sale(number).charges[0], minor)
        if heard:
            self.post_webhooks(0, lost=0)

    @rule(number=which, inquiry=st.booleans(), minor=one_of([4000, 1000]))
    def open_dispute(self, number, inquiry, minor):
        charge = self.sale(number).charges[0]
        with may_be_refused("a dispute"):
            dispute = self.sandbox.open_dispute(charge, minor, inquiry=inquiry)
            self.world.disputes[dispute] = (charge, minor, not inquiry)

    @rule(number=which, status=one_of(["won", "lost"]))
    def close_dispute(self, number, status):
        if dispute := pick(list(self.world.disputes), number):
            with may_be_refused("a dispute ended"):
                self.sandbox.set_dispute_status(dispute, status)
                self.world.disputes[dispute] = (*self.world.disputes[dispute][:2], status == "lost")

    @rule(number=which, status=one_of(["failed", "succeeded", "pending"]), heard=st.booleans())
    def change_a_refund_later(self, number, status, heard):
        refunds = [r for r in self.sandbox.refunds() if is_live(r) and r.status != status]
        if refund := pick(refunds[::-1], number):
            event(f"a refund went from {refund.status} to {status}")
            self.sandbox.set_refund_status(refund.id, status)
            self.judge.see_calls()
        if heard:
            self.post_webhooks(0, lost=0)

    @rule(number=which, minor=one_of([None, 6000]))
    def capture(self, number, minor):
        held = [p for p in self.sandbox.payments() if not (p.captured or p.cancelled)]
        if payment := pick(held, number):
            self.sandbox.capture_payment(payment.id, minor)

    @rule(
        trouble=one_of([*sorted(ON_READS), "outage", "bad key", "listing lag"]), lasts=st.booleans()
    )
    def trouble_reading(self, trouble, lasts):
        self.world.out_of_reach |= trouble in ("outage", "bad key")
        if trouble == "outage":
            self.sandbox.set_outage(True)
        elif trouble == "bad key":
            self.sandbox.revoke_api_key()
        elif trouble == "listing lag":
            self.sandbox.set_listing_lag(60)
        else:
            self.sandbox.add_fault(trouble, on="read", times=6 if lasts else 1, seconds=0)

    @rule()
    def end_the_trouble(self):
        self.world.repair()
        self.world.work(sync=True)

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

    @rule()
    def verify_while_live(self):
        self.world.verify()

    @invariant()
    def the_promises_hold(self):
        self.no_job_met_a_bug()
        self.judge.check_money()
        self.judge.check_words(self.world.cases())

    def no_job_met_a_bug(self):
        assert not [record.exc_text for record in self.log.records if record.exc_info]

    def teardown(self):
        with self.world.cleanup:
            if sys.exception() is None:
                self.world.come_to_rest()
                self.no_job_met_a_bug()
                self.world.check_at_rest()
                self.world.report_what_was_reached()
