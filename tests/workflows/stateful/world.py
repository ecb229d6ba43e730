"""A fresh shop and sandbox for each example, and the ways in which time passes there."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db import connection
from hypothesis import note

from core.errors import Problem
from core.models import AuditEvent
from core.money import Money
from refunddesk.operations import kill_switch
from refunddesk.verification import verify
from sandbox.common import SandboxError
from sandbox.common.faults import Fault
from sandbox.kinds import GATEWAY_SANDBOXES
from tests.connectors.gateways import DIFFERENCES
from tests.database import rolled_back
from tests.factories import LineFactory
from tests.shop import Shop, body
from tests.workflows.stateful.judge import PER_DAY, PER_REFUND, Dispute, Judge, cents, named
from tests.workflows.stateful.mishaps import (
    Killed,
    Line,
    after_a_read,
    killed_at_statement,
    surviving,
)
from workflows.connections import gateway_of

GATEWAY_FINISHES_IN = timedelta(minutes=10)
"""Giving an attempt up is safe only because a gateway's late work has an end."""
LONGEST_LAG = timedelta(minutes=30)
"""And because its lists catch up within the hour that a person must wait."""
PAST_A_LEASE = timedelta(minutes=3)
PAY_UNSEEN = [
    *(Fault.LOST_REPLY, Fault.ERROR_AFTER, Fault.ERROR_THEN_COMPLETES),
    *(Fault.GARBLED, Fault.HANG_BEFORE, Fault.HANG_AFTER),
]
"""The faults that make a refund and do not say so."""
MOMENTS = {
    "sending": "during the call",
    "approved": "between approval and sending",
    "unknown": "after an unknown outcome",
}
"""By the state of a leg, the nearest to the gateway first."""


@dataclass
class Sale:
    charges: list
    order: dict | None


def legs_of(case):
    return case["proposal"]["legs"] if case["proposal"] else []


def moment_of(legs):
    states = {leg["state"] for leg in legs}
    return next((words for state, words in MOMENTS.items() if state in states), "at another time")


class World:
    def __init__(self, clock, kind, tally):
        self.differences, self.tally = DIFFERENCES[kind], tally
        self.cleanup = ExitStack()
        self.cleanup.enter_context(rolled_back())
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
        self.sales, self.out_of_reach, self._cases = [], False, None
        self.cleanup.enter_context(connection.execute_wrapper(self._forget_cases))

    def _forget_cases(self, execute, *statement):
        self._cases = None
        return execute(*statement)

    @contextmanager
    def may_be_refused(self, what):
        try:
            yield
        except (Problem, SandboxError) as refusal:
            note(f"  {what} was refused: {refusal}")
        else:
            self.tally.saw(what)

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
        """Newest first, as the API shows them. It is asked again after any statement or jump."""
        if self._cases is None:
            page = body(self.shop.agent.get("refunds/", limit=100), 200)
            assert page["next"] is None
            self._cases = page["results"]
        return self._cases

    def legs_on(self, charge):
        legs = (leg for case in self.cases() for leg in legs_of(case))
        return [leg for leg in legs if self.sandbox.payment(leg["payment"]).id == charge]

    def in_doubt(self):
        return any(leg["state"] == "unknown" for case in self.cases() for leg in legs_of(case))

    def withdraw(self, case, moment=None):
        response = self.shop.reviewer.post(f"refunds/{case['id']}/withdraw/")
        assert response.status_code in (200, 409), response.content
        withdrawn = response.status_code == 200
        self.judge.authority[case["id"]].withdrawn |= withdrawn
        moment = moment or moment_of(legs_of(case))
        self.tally.saw(f"withdrawal {moment}: {'granted' if withdrawn else 'turned down'}")

    def open_dispute(self, charge, stage, minor, moment=None, *, too_late=False):
        self.judge.see_calls()
        with self.may_be_refused(f"{stage} {moment or moment_of(self.legs_on(charge))}"):
            made = self.sandbox.open_dispute(charge, minor, inquiry=stage == "inquiry")
            self.judge.disputed(Dispute(made, charge, minor, stage, too_late))

    def close_dispute(self, dispute, stage):
        self.judge.see_calls()
        with self.may_be_refused(f"a dispute was {stage}"):
            self.sandbox.set_dispute_status(dispute.id, stage)
            dispute.stage = stage
            self.judge.disputed(dispute)

    def work(self, mishap=None, *, sync=False):
        """A mishap is the statement at which the worker dies, or else what happens and when."""
        match mishap:
            case int(statement):
                with killed_at_statement(statement, self.tally):
                    self.shop.work(sync=sync)
                self.verify()
            case (what, int(gap)):
                with after_a_read(self.sandbox, gap, partial(self._meanwhile, what, "read")):
                    self.shop.work(sync=sync)
            case (what, moment):
                interrupted = self.line.interrupted(moment, partial(self._meanwhile, what, moment))
                with surviving(f"{moment} the call", self.tally), interrupted:
                    self.shop.work(sync=sync)
            case None:
                self.shop.work(sync=sync)
        self.judge.worker_reads_again()

    def _meanwhile(self, what, when):
        """Do it to the leg that is nearest to the gateway, while the worker stands still."""
        if what == "die":
            raise Killed
        if what == "stall":
            self.tally.saw("another worker took over a lapsed lease")
            self.clock.shift(PAST_A_LEASE)
            self.shop.work()
            return
        legs = [(case, leg) for case in self.cases()[::-1] for leg in legs_of(case)]
        nearest = (pair for state in MOMENTS for pair in legs if pair[1]["state"] == state)
        case, leg = next(nearest, (None, None))
        if leg is None:
            return
        moment = f"just {when} the call"
        if when == "read":
            moment = f"after the worker's read, with the leg {leg['state']}"
        if what == "withdrawal":
            self.withdraw(case, moment)
        else:
            charge = self.sandbox.payment(leg["payment"]).id
            self.open_dispute(charge, what, 4000, moment, too_late=when != "after")

    def jump(self, duration):
        """The gateway's late work is done on the way, and not at the end of a long jump."""
        if duration >= GATEWAY_FINISHES_IN:
            self.line.hang_up()
        first = min(duration, GATEWAY_FINISHES_IN)
        for part in (first, duration - first):
            self.judge.see_calls()
            self.clock.shift(part)
        self.judge.see_calls()
        self._cases = None

    def expire_keys(self, *, early):
        """Early is as soon as all that a key protects is listed. Square promises no time at all."""
        unknown = self.in_doubt()
        if early:
            self.jump(2 * GATEWAY_FINISHES_IN + LONGEST_LAG)
            self.sandbox.expire_keys()
        else:
            self.jump(timedelta(seconds=self.sandbox.key_seconds))
        if unknown:
            self.tally.saw(
                f"a key expired after an unknown outcome, {'early' if early else 'of age'}"
            )

    def verify(self):
        violations = verify(self.shop.merchant)
        assert violations == [], violations

    def repair(self):
        self.out_of_reach = False
        self.sandbox.clear_faults()
        self.sandbox.set_outage(False)
        self.sandbox.set_listing_lag(0)
        self.sandbox.restore_api_key()

    def come_to_rest(self, hours_between_rounds):
        """Faults stop, and no webhook or person helps. Every proposal expires on the way."""
        if self.in_doubt():  # one more try, while the lists still lag
            self.jump(PAST_A_LEASE)
            self.work()
        self.repair()
        self.judge.halted = False
        kill_switch.resume(by=self.shop.operator)
        for hours in hours_between_rounds:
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
                d.minor for d in self.judge.disputes if d.takes_money and d.charge == payment.id
            ]
            assert cents(shown["disputed"]) == sum(taken), shown
        self.verify()
        connection.check_constraints()

    def report_what_was_reached(self):
        saw = self.tally.saw
        for kind, data in AuditEvent.of(self.shop.merchant).values_list("kind", "data"):
            if kind == "follow_up_opened":
                saw(f"follow-up: {data['kind']}")
            elif kind == "answered":
                saw(f"answer: {data['outcome']}{', late' if data['late'] else ''}")
            elif kind == "leg_unknown" and data.get("cause"):
                saw("a lease lapsed")
            elif kind == "proposed" and data.get("version", 1) > 1:
                saw("a new version")
            elif kind in ("verified", "failed", "withdrawn", "withdrawal_withheld", "rejected"):
                saw(f"case: {kind}")
        for write in self.sandbox.writes():
            saw(f"fault: {write.fault}" if write.fault else "a clean call")
            if write.replayed:
                saw("a key was replayed")
        left_out = self.sandbox.refunds_left_out()
        in_doubt = {
            named("leg", w.parameters) for w in self.sandbox.writes() if w.fault in PAY_UNSEEN
        }
        for refund in (each for each in self.sandbox.refunds() if each.id in left_out):
            if refund.source != "api":
                saw("a list lacked a dashboard refund")
            elif named("leg", refund.metadata) in in_doubt:
                saw("a list lacked our refund, after an unknown outcome")
            else:
                saw("a list lacked our refund, after a clear answer")
