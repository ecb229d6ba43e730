"""Check our requests to PayPal and Square, and the simulators' answers, against their specs.

Usage: python -m benchmarks.check_gateways SPECS_DIR

SPECS_DIR holds `paypal*.json`, from github.com/paypal/paypal-rest-api-specifications, and
`square*.json`, from github.com/square/connect-api-specification, whole or cut down. What they
leave out is checked against the providers' SDKs, if `squareup` and `paypal-server-sdk` are
installed. A field that the provider does not name is a problem, even where the schema
would allow it.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from benchmarks.providers import openapi, sdks
from connectors.connector import ConnectorError
from connectors.gateway import Gateway, Instruction, Rebuttal
from connectors.kinds import GATEWAYS
from sandbox.common import GatewaySandbox
from sandbox.common.rest import match
from sandbox.paypal import PayPalSandbox
from sandbox.square import SquareSandbox
from sandbox.square.server import OAUTH

FAULTS = (
    *("pending_then_succeeds", "pending_then_fails", "succeeds_then_fails"),
    *("decline", "conflict", "rate_limit", "error_after"),
)


class Tour:
    """Has the real connector take an account through every state that changes a reply's form."""

    def __init__(self, sandbox: GatewaySandbox) -> None:
        self.sandbox, self.gateway = sandbox, self.connect(sandbox)
        sandbox.exchanges = []
        sandbox.set_webhook_mode("hold")

    @staticmethod
    def connect(sandbox: GatewaySandbox, **settings: Any) -> Gateway:
        build = GATEWAYS[sandbox.kind]
        return build(sandbox.settings | settings, timeout_seconds=10, pace=lambda rate: None)

    def send(self, payment: str, minor: int, key: str, *, cancel: bool = False) -> None:
        facts = self.gateway.read_payment(payment)
        instruction = Instruction(
            marker=f"leg_{key}",
            case="rf_1",
            payment=facts.reference,
            parent=facts.parent,
            amount_minor=minor,
            currency=facts.currency,
            cancel=cancel,
        )
        self.gateway.send(self.gateway.prepare(instruction), key=key)

    def pay(self) -> None:
        sell = self.sandbox.create_payment
        sale = sell(9000, email="c17@example.com", customer="QYR5Z8XDVJNXQ", description="Mug").id
        for minor, key in ((100, "a"), (100, "a"), (200, "a"), (9001, "b")):
            self.send(sale, minor, key)
        self.sandbox.set_refund_status(self.sandbox.refunds()[0].id, "succeeded", trace_number="74")
        for fault in FAULTS:
            self.sandbox.add_fault(fault)
            self.send(sale, 100, fault)
        self.sandbox.settle()
        self.sandbox.set_refund_status(self.sandbox.dashboard_refund(sale, 1).id, "canceled")
        self.send(sell(9000, "jpy").id, 500, "yen")
        held, captured = sell(9000, captured=0).id, sell(9000, captured=0).id
        for key in "cd":
            self.send(held, 9000, key, cancel=True)
        self.sandbox.capture_payment(captured, 6000)
        sell(9000, status="pending")
        sell(9000, status="failed")
        for _ in range(101):
            self.sandbox.open_dispute(sell(100).id)

    def dispute(self) -> None:
        for inquiry, won in ((True, True), (False, True), (False, False)):
            sale = self.sandbox.create_payment(9000).id
            refunds = () if inquiry else (self.sandbox.dashboard_refund(sale, 100).id,)
            dispute = self.sandbox.open_dispute(sale, inquiry=inquiry)
            rebuttal = Rebuttal(dispute=dispute, summary="Paid.", pdf=b"%PDF-1.4", refunds=refunds)
            self.sandbox.add_fault("lost_reply")
            for key in ("first", "second"):
                with suppress(ConnectorError):
                    self.gateway.answer_dispute(rebuttal, submit=True, key=f"{dispute}-{key}")
            self.sandbox.set_dispute_status(dispute, "won" if won else "lost")

    def read(self) -> None:
        gateway, since = self.gateway, datetime.now(UTC) - timedelta(days=90)
        gateway.check()
        for listing in (gateway.list_payments, gateway.list_refunds, gateway.list_disputes):
            page = listing(since=since, cursor=None)
            while page.cursor:
                page = listing(since=since, cursor=page.cursor)
        payments = self.sandbox.payments()
        named = [payment.id for payment in payments[:8] + payments[-5:]]
        for reference in named + [refund.id for refund in self.sandbox.refunds()[-2:]]:
            with suppress(ConnectorError):
                gateway.read_payment(reference)
        for _ in range(2):
            gateway = self.connect(self.sandbox, **gateway.register_webhook(self.sandbox.url))
        for event in {event.type: event for event in self.sandbox.events()}.values():
            gateway.read_webhook(event.body, event.headers)
        self.sandbox.revoke_api_key()
        with suppress(ConnectorError):
            gateway.read_payment(payments[0].id)

    def visit_what_only_one_has(self) -> None:
        sandbox, sale = self.sandbox, self.sandbox.create_payment(9000).id
        if isinstance(sandbox, PayPalSandbox):
            sandbox.add_capture(sale, 500)
            sandbox.reverse_payment(sale, 1500)
        elif isinstance(sandbox, SquareSandbox):
            sandbox.describe_payment(sale, tip=500, location="LOTHER")
            self.connect(
                sandbox,
                access_token=OAUTH["refresh_token"],
                application_id=OAUTH["client_id"],
                application_secret=OAUTH["client_secret"],
            ).check()


def check(sandbox: PayPalSandbox | SquareSandbox, specs: openapi.Specs) -> Iterator[str]:
    """Yield the problems, and print what was covered."""
    with sandbox:
        tour = Tour(sandbox)
        for step in (tour.pay, tour.dispute, tour.visit_what_only_one_has, tour.read):
            step()
    validators = {"the spec": specs, "the SDK": sdks.validator_for(sandbox.kind)}
    checked: Counter[str] = Counter()
    routes: dict[str, set[str]] = {}
    for request, reply in sandbox.exchanges or ():
        if not (request := match(sandbox.routes, request)).route:
            raise LookupError(f"The simulator has no route for {request.method} {request.path}.")
        able = (name for name, each in validators.items() if each and each.knows(request.route))
        by = next(able, "nothing")
        checked[by] += 1
        routes.setdefault(by, set()).add(request.route)
        if validator := validators.get(by):
            yield from (f"{request.route}: {found}" for found in validator.problems(request, reply))
        yield from specs.evidence_problems(request)
    events = [json.loads(event.body) for event in sandbox.events()]
    for event in events:
        yield from specs.event_problems(event)
    for route in sorted(sandbox.routes.keys() - {r for each in routes.values() for r in each}):
        yield f"{route} was not driven"
    print(f"{sandbox.kind}: {len(events)} webhooks against the spec")
    for by, count in checked.items():
        named = f" ({', '.join(sorted(routes[by]))})" if by == "nothing" else ""
        print(f"{sandbox.kind}: {count} exchanges on {len(routes[by])} routes against {by}{named}")


def main() -> int:
    parser = argparse.ArgumentParser(description="Check PayPal and Square against their specs.")
    parser.add_argument("specs_dir", type=Path, help="holds paypal*.json and square*.json")
    folder, found = parser.parse_args().specs_dir, Counter[str]()
    for sandbox in (PayPalSandbox(), SquareSandbox()):
        if not (paths := sorted(folder.glob(f"{sandbox.kind}*.json"))):
            parser.error(f"{folder} holds no {sandbox.kind}*.json")
        found.update(check(sandbox, openapi.Specs(paths)))
    for problem, count in found.items():
        print(f"{count:4} x {problem}")
    print(f"{found.total()} problems")
    return 1 if found else 0


if __name__ == "__main__":
    raise SystemExit(main())
