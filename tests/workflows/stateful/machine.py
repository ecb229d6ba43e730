"""Everything that agents, people, the gateway and the clock can do to several sales."""

from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule

from approvals import clients
from approvals.models import Client
from policies.facts import AskedLine
from refunddesk.clients import grants
from refunddesk.operations import kill_switch
from refunds.models import GatewayRefund, LegKind
from sandbox.common.faults import ON_READS
from tests.shop import body
from tests.workflows.stateful.judge import cents, is_live
from tests.workflows.stateful.one_refund import (
    HOUR,
    OneRefund,
    asks,
    faults,
    lags,
    mishaps,
    one_of,
    pick,
    repeats,
    sale_kinds,
    which,
)
from workflows.review import failed_refunds, outside_refunds, reopen
from workflows.review.revise import revise
from workflows.submit import unknown_outcome
from workflows.submit.fulfilments import FulfilmentDocument, record_fulfilment


class Refunds(OneRefund):
    length = 25
    rest = (2, 2, 2, 80, 80, 2)

    # Agents

    @initialize(
        refunds=st.lists(st.tuples(sale_kinds, asks, faults), min_size=2, max_size=3), lag=lags
    )
    def open_shop(self, refunds, lag):
        """A run may leave out any rule, so each starts with something for the others to act on."""
        self.sandbox.set_listing_lag(lag)
        for kind, ask, fault in refunds:
            self.sell_and_refund(kind, ask, fault, 1, None)
        self.world.sell(refunds[0][0])
        self.ask_for(0, refunds[0][1], held=True)

    @rule(number=which, ask=asks, held=st.booleans(), killed_at=st.none() | one_of(range(1, 70)))
    def request(self, number, ask, held, killed_at):
        self.ask_for(number, ask, held, killed_at)

    @rule(kind=sale_kinds, ask=asks, fault=faults, times=repeats, mishap=mishaps)
    def sell_and_refund(self, kind, ask, fault, times, mishap):
        self.world.sell(kind)
        self.refund(0, ask, fault, times, mishap)

    @rule(number=which, changed=st.booleans())
    def repeat_a_key(self, number, changed):
        if not self.requests or self.judge.revoked:
            return
        caller, document, key, case_id = pick(self.requests[::-1], number)
        if changed:
            body(caller.post("refunds/", document | {"agent_summary": "More"}, key=key), 409)
        else:
            assert body(caller.post("refunds/", document, key=key), 200)["id"] == case_id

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

    @rule(number=which, minor=one_of([1, 2000, 9000]), by_line=st.booleans(), approve=st.booleans())
    def revise_and_approve(self, number, minor, by_line, approve):
        case = self.case(number, "proposed")
        if case and case["proposal"]:
            row, seen = self.shop.row(case), case["proposal"]["digest"]
            lines = row.ask.lines if by_line else ()
            with self.world.may_be_refused("revised"):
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
            with self.world.may_be_refused("undone"):
                reopen.undo_approval(self.shop.row(case), digest=seen, by=self.reviewer)
                del self.judge.authority[case["id"]]

    @rule(number=which)
    def reopen(self, number):
        if case := self.case(number, "rejected", "expired"):
            with self.world.may_be_refused("reopened"):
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

    @rule(number=which, credit=st.booleans(), approve=st.booleans(), mishap=mishaps)
    def propose_again(self, number, credit, approve, mishap):
        if case := self.case(number, "failed"):
            with self.world.may_be_refused("proposed again"):
                paid_as = LegKind.STORE_CREDIT if credit else None
                failed_refunds.propose_again(self.shop.row(case), paid_as=paid_as, by=self.finance)
                self.pay_again(case, approve, mishap)

    @rule(number=which, status=st.sampled_from(["granted", "failed"]))
    def report_store_credit(self, number, status):
        if case := self.case(number, "submitted", "failed"):
            with self.world.may_be_refused("reported as store credit"):
                said = FulfilmentDocument(status=status, note="From the shop.")
                record_fulfilment(self.shop.row(case), said, by=self.finance)

    @rule(number=which)
    def close_unpaid(self, number):
        if case := self.case(number, "failed"):
            with self.world.may_be_refused("closed unpaid"):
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
        with self.world.may_be_refused("linked to a dashboard refund"):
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
            with self.world.may_be_refused("explained an outside refund"):
                outside_refunds.explain_refund(refund, lines=lines, by=self.finance)

    # The gateway

    @rule(number=which, minor=one_of([2500, 1000, None]), heard=st.booleans())
    def refund_at_the_dashboard(self, number, minor, heard):
        with self.world.may_be_refused("an outside refund"):
            self.sandbox.dashboard_refund(self.sale(number).charges[0], minor)
        if heard:
            self.post_webhooks(0, lost=0)

    @rule(number=which, status=one_of(["failed", "succeeded", "pending"]), heard=st.booleans())
    def change_a_refund_later(self, number, status, heard):
        refunds = [r for r in self.sandbox.refunds() if is_live(r) and r.status != status]
        if refund := pick(refunds[::-1], number):
            self.tally.saw(f"a refund went from {refund.status} to {status}")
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

    @rule()
    def verify_while_live(self):
        self.world.verify()
