"""Plans, from a seed, what is sold, what is asked for, and what the gateway does wrong."""

from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random
from typing import Literal

from sandbox.common.faults import ON_READS, Fault

LIMIT_MINOR = 20_000
"""The client's limit per refund. Above it, the reviewer approves."""
FAULTY_SHARE = 5
READ_FAULTY_SHARE = 50
TWISTED_SHARE = 16

SHAPES = {
    "amount": 64,  # a third of a payment that has no order
    "line": 20,  # one of an order's three units
    "twins": 4,  # one request, sent twice at once under one key
    "contested": 6,  # three requests at once, of which two fit
    "overask": 2,  # a cent more than was paid
    "outside_part": 3,  # someone refunds a third at the dashboard meanwhile
    "outside_all": 1,  # or all of it
}
"""By weight. Most ask for a third, so that the gateway would let a second payment through."""

Twist = Literal["withdrawal", "chargeback", "inquiry", "expired_key", "listing_lag"]
Moment = Literal["sale", "answer", "read", "call"]
"""Before the request; as it is answered; as its refunds are first listed; at its first call."""

_RACES: list[tuple[Moment, Fault | None]] = [
    ("answer", None),
    ("read", None),
    ("call", Fault.RATE_LIMIT),  # so it is approved again, and nothing was sent
    ("call", Fault.DROPPED),
    ("call", Fault.LOST_REPLY),
]
_DISPUTES: tuple[Twist, ...] = ("chargeback", "inquiry")
_PAY_UNSEEN = [Fault.LOST_REPLY, Fault.GARBLED, Fault.ERROR_AFTER, Fault.HANG_AFTER]
_PAY_LATE = [Fault.HANG_BEFORE, Fault.ERROR_THEN_COMPLETES]
_PAY_NOTHING = [Fault.DROPPED, Fault.ERROR_BEFORE]
TWISTS: list[tuple[Twist, Moment, Fault | None]] = [
    *(("withdrawal", *race) for race in _RACES),
    *((kind, *race) for kind in _DISPUTES for race in _RACES),
    *((kind, "sale", None) for kind in _DISPUTES),
    *(("expired_key", "sale", fault) for fault in (*_PAY_UNSEEN, *_PAY_NOTHING)),
    *(("listing_lag", "sale", fault) for fault in (None, *_PAY_UNSEEN, *_PAY_LATE)),
]
"""Each with the fault on its first call. No key expires while its refund is unmade or unlisted:
then the key is all that stands between anyone and paying twice."""


@dataclass(kw_only=True)
class Sale:
    charge: str
    shape: str
    captured_minor: int
    ask_minor: int
    faults: list[Fault] = field(default_factory=list)
    read_fault: Fault | None = None
    seconds: int = 0  # of a hang, or until a late change
    twist: Twist | None = None
    moment: Moment = "sale"
    head_start_seconds: float = 0  # that a withdrawal gets over the gateway's answer

    @property
    def keys(self) -> list[str]:
        """List the Idempotency-Key of each call that is made."""
        numbers = {"twins": [0, 0], "contested": [0, 1, 2]}.get(self.shape, [0])
        return [f"{self.charge}-{number}" for number in numbers]

    @property
    def certain(self) -> int:
        """Count its refunds that are due at the gateway, whoever wins a race."""
        if self.twist in ("withdrawal", *_DISPUTES):
            return 0
        return {"contested": 2, "overask": 0, "outside_all": 0}.get(self.shape, 1)


def make_plan(refunds: int, *, seed: int, timeout_seconds: int) -> list[Sale]:
    """Plan so many refunds, and among them further sales with a twist: at least one of each."""
    random, due = Random(seed), 0
    # Just past the gateway timeout, or past the worker's whole lease.
    lengths = [timeout_seconds + 1, 4 * timeout_seconds]
    sales: list[Sale] = []
    while due < refunds:
        (shape,) = random.choices(list(SHAPES), list(SHAPES.values()))
        sales.append(sale := _sale(f"ch_chaos{len(sales)}", shape, random))
        sale.seconds = random.choice(lengths)
        due += sale.certain
    slots = [sale for sale in sales for _ in range(sale.certain)]
    for sale, fault in zip(random.sample(slots, -(-due // FAULTY_SHARE)), cycle(Fault)):
        sale.faults.append(fault)
    unlucky = random.sample(sales, len(sales) // READ_FAULTY_SHARE)
    for sale, fault in zip(unlucky, cycle(sorted(ON_READS))):
        sale.read_fault = fault
    for twist, moment, first in islice(cycle(TWISTS), max(refunds // TWISTED_SHARE, len(TWISTS))):
        sale = _sale(f"ch_chaos{len(sales)}", random.choice(["amount", "line"]), random)
        sale.twist, sale.moment, sale.faults = twist, moment, [first] if first else []
        sale.seconds, sale.head_start_seconds = random.choice(lengths), random.uniform(0, 0.1)
        sales.insert(random.randint(0, len(sales)), sale)
    return sales


def _sale(charge: str, shape: str, random: Random) -> Sale:
    large = random.random() < (0.3 if shape == "contested" else 0.1)
    ask = random.randint(LIMIT_MINOR + 1, 5 * LIMIT_MINOR) if large else random.randint(100, 6000)
    captured = {"contested": 3 * ask - 1, "overask": ask - 1}.get(shape, 3 * ask)
    return Sale(charge=charge, shape=shape, captured_minor=captured, ask_minor=ask)
