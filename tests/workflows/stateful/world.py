"""A fresh shop and sandbox for each example, and the ways in which time passes there."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import connection, transaction
from hypothesis import event, note

from core.errors import Problem
from core.models import AuditEvent
from core.money import Money
from refunddesk.operations import kill_switch
from refunddesk.verification import verify
from sandbox.common import SandboxError
from sandbox.kinds import GATEWAY_SANDBOXES
from tests.connectors.gateways import DIFFERENCES
from tests.factories import LineFactory
from tests.shop import Shop, body
from tests.workflows.stateful.judge import PER_DAY, PER_REFUND, Judge, cents
from tests.workflows.stateful.mishaps import Killed, Line, killed_at_statement, surviving
from workflows.connections import gateway_of

GATEWAY_FINISHES_IN = timedelta(minutes=10)
"""Giving an attempt up is safe only because a gateway's late work has an end."""
PAST_A_LEASE = timedelta(minutes=3)


@dataclass
class Sale:
    charges: list
    order: dict | None


@contextmanager
def may_be_refused(what):
    try:
        yield
    except (Problem, SandboxError) as refusal:
        note(f"  {what} was refused: {refusal}")
    else:
        event(what)


class World:
    def __init__(self, clock, kind):
        self.differences = DIFFERENCES[kind]
        self.cleanup = ExitStack()
        self.cleanup.callback(transaction.savepoint_rollback, transaction.savepoint())
        clock.move_to(Shop.morning() + timedelta(days=1))
        self.clock, self.sandbox = clock, self.cleanup.enter_context(GATEWAY_SANDBOXES[kind]())
        self.shop = Shop(self.sandbox, clock)
        self.bot = self.shop.add_client(
            "bot", per_refund=[str(Money(PER_REFUND, "USD"))], per_day=[str(Money(PER_DAY, "USD"))]
        )
        self.judge = Judge(self.sandbox)
        gateway = gateway_of(self.shop.connection)
        self.line = Line(self.sandbox, gateway, after_each=self.judge.see_calls)
        self.cleanup.callback(self.line.close)
        self.sales, self.disputes, self.out_of_reach = [], {}, False

    def sell(self, kind):
        shop = self.shop
        amounts = ["60.00", "40.00"] if kind == "two payments" else ["100.00"]
        held = kind == "authorised" and self.differences.cancels
        options = {"captured": 0} if held else {}
        charges = [shop.charge(amount, **options) for amount in amounts]
        order = None
        if kind != "no order":
            by_parent = kind == "by intent" and self.differences.second_id
            names = [self.sandbox.payment(c).intent if by_parent else c for c in charges]
            order = shop.sell(
                lines=[LineFactory(quantity=4, unit_price="25.00")],
                payments=[
                    {"reference": n, "amount": a} for n, a in zip(names, amounts, strict=True)
                ],
            )
        self.sales.append(Sale(charges, order))

    def cases(self):
        """Newest first, as the API shows them."""
        page = body(self.shop.agent.get("refunds/", limit=100), 200)
        assert page["next"] is None
        return page["results"]

    def work(self, mishap=None, *, sync=False):
        def die():
            raise Killed

        def stall():
            event("another worker took over a lapsed lease")
            self.clock.shift(PAST_A_LEASE)
            self.shop.work()

        match mishap:
            case int(statement):
                with killed_at_statement(statement):
                    self.shop.work(sync=sync)
                self.verify()
            case (what, moment):
                action = die if what == "die" else stall
                with surviving(f"{moment} the call"), self.line.interrupted(moment, action):
                    self.shop.work(sync=sync)
            case None:
                self.shop.work(sync=sync)

    def jump(self, duration):
        if duration >= GATEWAY_FINISHES_IN:
            self.line.hang_up()
        self.judge.see_calls()
        self.clock.shift(duration)
        self.judge.see_calls()

    def verify(self):
        assert verify(self.shop.merchant) == []

    def repair(self):
        self.out_of_reach = False
        self.sandbox.clear_faults()
        self.sandbox.set_outage(False)
        self.sandbox.set_listing_lag(0)
        self.sandbox.restore_api_key()

    def come_to_rest(self):
        """Faults stop, and no webhook or person helps. Every proposal expires on the way."""
        self.repair()
        self.judge.halted = False
        kill_switch.resume(by=self.shop.operator)
        for hours in (2, 2, 2, 80, 80, 2):
            self.jump(timedelta(hours=hours))
            self.work(sync=True)

    def check_at_rest(self):
        cases, follow_ups = self.cases(), self.shop.follow_ups(limit=100)
        self.judge.check_money()
        self.judge.check_words(cases, at_rest=True)
        for case in cases:
            kinds = {f["kind"] for f in follow_ups if f["subject"] == case["id"]}
            if not case["done"]:
                assert case["owner"], case
                stuck = {"unknown_outcome", "action_required", "pending_too_long"}
                assert kinds & {*stuck, "store_credit"}, case
            if "could not pay" in case["customer_message"]:
                assert "refund_failed" in kinds, case
        assert not {f["kind"] for f in follow_ups} & {"stalled", "connection_paused"}, follow_ups
        for payment in self.sandbox.payments():
            shown = self.shop.payment(payment.id)
            self.judge.check_mirror(payment, shown)
            taken = [
                n for charge, n, takes in self.disputes.values() if takes and charge == payment.id
            ]
            assert cents(shown["disputed"]) == sum(taken), shown
        self.verify()
        connection.check_constraints()

    def report_what_was_reached(self):
        for kind, data in AuditEvent.of(self.shop.merchant).values_list("kind", "data"):
            if kind == "follow_up_opened":
                event(f"follow-up: {data['kind']}")
            elif kind == "answered":
                event(f"answer: {data['outcome']}{', late' if data['late'] else ''}")
            elif kind == "leg_unknown" and data.get("cause"):
                event("a lease lapsed")
            elif kind == "proposed" and data.get("version", 1) > 1:
                event("a new version")
            elif kind in ("verified", "failed", "withdrawn", "withdrawal_withheld", "rejected"):
                event(f"case: {kind}")
        for write in self.sandbox.writes():
            event(f"fault: {write.fault}" if write.fault else "a clean call")
            if write.replayed:
                event("a key was replayed")
