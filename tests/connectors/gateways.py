"""Driving any gateway's connector against its simulator, and where a gateway departs from the rest.

A difference never skips a test: the contract asserts what happens instead. What a connector
declares itself, such as `evidence_terms` or `refund_window`, is not repeated here.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from connectors.gateway import Declined, Instruction
from connectors.kinds import GATEWAYS


@dataclass(frozen=True, kw_only=True)
class Differences:
    second_id: bool = True  # a payment also goes by the id of its intent or order
    cancels: bool = True  # it releases an authorisation
    cancels_again: bool = True  # it accepts a repeated cancellation
    replays_are_fresh: bool = False  # a replay shows the refund as it is now
    checks_webhooks_itself: bool = False  # so while it is out of reach, we answer 503
    outcomes: dict = field(default_factory=dict)  # of those faults that end otherwise


DIFFERENCES = {
    "stripe": Differences(),
    "paypal": Differences(replays_are_fresh=True, checks_webhooks_itself=True),
    "square": Differences(second_id=False, cancels_again=False),
    "shopify": Differences(cancels_again=False),
}


def connect(sandbox, *, timeout_seconds=10, pace=lambda rate: None, **settings):
    """A setting of None is left out."""
    given = {k: v for k, v in (sandbox.settings | settings).items() if v is not None}
    return GATEWAYS[sandbox.kind](given, timeout_seconds=timeout_seconds, pace=pace)


def instruct(gateway, payment, amount_minor, *, marker="leg_1", cancel=False):
    """As the sender does it: from a read, and not from the simulator's own record."""
    facts = gateway.read_payment(payment.id)
    return Instruction(
        marker=marker,
        case="rf_1",
        payment=facts.reference,
        parent=facts.parent,
        amount_minor=amount_minor,
        currency=facts.currency,
        cancel=cancel,
    )


def send(gateway, payment, amount_minor, *, key="1", cancel=False):
    instruction = instruct(gateway, payment, amount_minor, marker=f"leg_{key}", cancel=cancel)
    return gateway.send(gateway.prepare(instruction), key=f"key-{key}")


def declined(outcome):
    assert isinstance(outcome, Declined), outcome
    return outcome.code


def pages(listing, *, days=90):
    since, cursor = datetime.now(UTC) - timedelta(days=days), None
    for _ in range(100):
        page = listing(since=since, cursor=cursor)
        yield page
        if (cursor := page.cursor) is None:
            return
    raise AssertionError("The list does not end.")


def everything(listing, *, days=90):
    return [item for page in pages(listing, days=days) for item in page.items]
