"""Plans, from a seed, what is sold, what is asked for, and what the gateway does wrong."""

from dataclasses import dataclass, field
from itertools import cycle
from random import Random

from sandbox.common.faults import ON_READS, Fault

LIMIT_MINOR = 20_000
"""The client's limit per refund. Above it, the reviewer approves."""
FAULTY_SHARE = 5
READ_FAULTY_SHARE = 50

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


@dataclass(kw_only=True)
class Sale:
    charge: str
    shape: str
    captured_minor: int
    ask_minor: int
    faults: list[Fault] = field(default_factory=list)
    read_fault: Fault | None = None
    seconds: int = 0  # of a hang, or until a late change

    @property
    def keys(self) -> list[str]:
        """List the Idempotency-Key of each call that is made."""
        numbers = {"twins": [0, 0], "contested": [0, 1, 2]}.get(self.shape, [0])
        return [f"{self.charge}-{number}" for number in numbers]

    @property
    def certain(self) -> int:
        """Count its refunds that are due at the gateway, whoever wins a race."""
        return {"contested": 2, "overask": 0, "outside_all": 0}.get(self.shape, 1)


def make_plan(refunds: int, *, seed: int, timeout_seconds: int) -> list[Sale]:
    random, due = Random(seed), 0
    sales: list[Sale] = []
    while due < refunds:
        sales.append(sale := _sale(f"ch_chaos{len(sales)}", random))
        # Just past the gateway timeout, or past the worker's whole lease.
        sale.seconds = random.choice([timeout_seconds + 1, 4 * timeout_seconds])
        due += sale.certain
    slots = [sale for sale in sales for _ in range(sale.certain)]
    for sale, fault in zip(random.sample(slots, -(-due // FAULTY_SHARE)), cycle(Fault)):
        sale.faults.append(fault)
    unlucky = random.sample(sales, len(sales) // READ_FAULTY_SHARE)
    for sale, fault in zip(unlucky, cycle(sorted(ON_READS))):
        sale.read_fault = fault
    return sales


def _sale(charge: str, random: Random) -> Sale:
    (shape,) = random.choices(list(SHAPES), list(SHAPES.values()))
    large = random.random() < (0.3 if shape == "contested" else 0.1)
    ask = random.randint(LIMIT_MINOR + 1, 5 * LIMIT_MINOR) if large else random.randint(100, 6000)
    captured = {"contested": 3 * ask - 1, "overask": ask - 1}.get(shape, 3 * ask)
    return Sale(charge=charge, shape=shape, captured_minor=captured, ask_minor=ask)
