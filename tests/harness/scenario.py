"""Sets up a shop that sells mugs, and carries its refunds from an empty home to `verified`."""

import json
from datetime import UTC, datetime

from sandbox.stripe import StripeSandbox
from tests.harness.stack import Caller, Failure, Json, Stack

EMAIL = "c17@example.com"


def open_shop(stack: Stack, sandbox: StripeSandbox, *, webhooks: bool = True) -> Caller:
    """Set up a shop without serving, and return an agent that is issued up to 60.00 USD."""
    stack.connect(sandbox, webhooks=webhooks)
    stack.publish()
    return stack.add_client(per_refund="60.00 USD")


def order_for(charge: str) -> Json:
    """Describe an order of four mugs at 50.00 USD. Its reference is the charge's id."""
    return {
        "reference": charge,
        "currency": "USD",
        "status": "delivered",
        "placed_at": datetime.now(UTC).isoformat(),
        "customer": {"id": "c_17", "email": EMAIL},
        "lines": [{"id": "1", "title": "Mug", "quantity": 4, "unit_price": "50.00"}],
        "payments": [{"connection": "stripe", "reference": charge, "amount": "200.00"}],
    }


def new_charge(sandbox: StripeSandbox) -> str:
    return sandbox.create_payment(20_000, email=EMAIL).id


def return_of(order: str, *, mugs: int = 1) -> Json:
    return {
        "order": order,
        "reason": "changed_mind",
        "lines": [{"line": "1", "quantity": mugs}],
        "claimant": {"customer": "c_17", "verified_by": "signed_in"},
    }


def paid(sandbox: StripeSandbox, charge: str) -> list[int]:
    """Return the gateway's own record of each refund, in cents."""
    return [refund.amount for refund in sandbox.payment(charge).refunds]


def require(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise Failure(f"{what}: expected {expected!r}, found {found!r}.")


def do_the_job(stack: Stack, sandbox: StripeSandbox) -> tuple[Caller, Json]:
    """Pay one issued refund and one that a reviewer approves, and leave the server running.

    Returns the signed-in reviewer and the case that they approved.
    """
    agent = open_shop(stack, sandbox)
    stack.add_user()
    imported, posted = new_charge(sandbox), new_charge(sandbox)
    (stack.home / "orders.jsonl").write_text(json.dumps(order_for(imported)) + "\n")
    stack.run("import_orders", "orders.jsonl")
    stack.start()
    agent.post("orders/", order_for(posted))

    held = agent.request_refund(return_of(posted, mugs=2))
    require("Over the limit", (held["verdict"], held["code"]), ("held", "per_refund_limit"))
    issued = agent.request_refund(return_of(imported))
    require("Inside the limit", issued["verdict"], "issued")
    agent.wait_for(issued, "verified")
    require("Paid on the issued case", paid(sandbox, imported), [5000])
    require("Sent before the approval", sandbox.writes(posted), [])

    reviewer = stack.sign_in()
    reviewer.approve(held)
    approved = agent.wait_for(held, "verified")
    require("Paid on the approved case", paid(sandbox, posted), [10_000])
    require("Follow-ups", agent.all("follow-ups/"), [])
    stack.run("verify")
    return reviewer, approved
