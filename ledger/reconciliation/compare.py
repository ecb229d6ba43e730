"""Compare one refund in our books with the same refund in the reports, with no database."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from core.money import Money
from ledger.models import Break

TIMING = "timing"
"""A difference that time will mend, and so no break."""

Kind = Break.Kind


class Movement(NamedTuple):
    amount: Money  # never negative
    at: datetime


@dataclass(frozen=True)
class GatewayRecord:
    """A refund or dispute as its gateway last showed it, booked or not."""

    amount: Money
    failed: bool
    as_of: datetime
    payment: str
    captured_minor: int
    via: str = ""  # another gateway that paid it, and whose rows these reports lack
    booked_as: str = ""  # the shop's refund that stands for it in the books
    withdrawn_at_once: bool = False  # for a chargeback: its gateway takes the money as it opens


Mirror = Callable[[Sequence[str]], Mapping[str, GatewayRecord]]
"""Looks up references for us, since the ledger knows nothing of payments."""


@dataclass
class Sides:
    issued: list[Movement] = field(default_factory=list)  # in our books
    failed: list[Movement] = field(default_factory=list)
    paid: list[Movement] = field(default_factory=list)  # in the reports
    returned: list[Movement] = field(default_factory=list)
    seen: GatewayRecord | None = None

    @property
    def gaps(self) -> dict[str, int]:
        """Return what the unsettled account holds for this refund, by currency."""
        held: Counter[str] = Counter()
        for sign, side in (
            (1, self.issued),
            (-1, self.failed),
            (-1, self.paid),
            (1, self.returned),
        ):
            for amount, _ in side:
                held[amount.currency] += sign * amount.minor
        return {currency: minor for currency, minor in held.items() if minor}


@dataclass(frozen=True)
class Difference:
    kind: str  # of break, or TIMING
    detail: str
    amount: Money
    at: datetime
    matched: bool = False  # the refund's own row agrees, and only its failure is in question


def compare(sides: Sides, is_certain: Callable[[datetime], bool]) -> Difference | None:
    """Say how the two sides differ. `is_certain` says whether reports must show that moment."""
    issued, failed, rows = sides.issued, sides.failed, [*sides.paid, *sides.returned]
    if not issued and rows and (seen := sides.seen):
        issued = [Movement(seen.amount, rows[0].at)]
        failed = [Movement(seen.amount, seen.as_of)] if seen.failed else []
    if not issued:
        detail = f"The report has {listed(rows[:1])}, and our books have no such refund."
        return Difference(Kind.UNKNOWN_TO_US, detail, *rows[0]) if rows else None
    if not rows and total(issued) == total(failed):
        return None
    if not rows and sides.seen and (via := sides.seen.via):
        detail = f"It went back through {via}, so this connection's reports will not show it."
        return Difference(TIMING, detail, *issued[0])
    if not sides.paid:
        if sides.issued and is_certain(issued[0].at):
            detail = f"We paid {listed(issued)}, and the reports for that day do not have it."
            return Difference(Kind.MISSING_FROM_REPORT, detail, *issued[0])
        detail = "The reports do not yet cover its day, with a day to spare."
        return Difference(TIMING, detail, *issued[0])
    return _compare_paid(issued, sides) or _compare_net(issued, failed, sides, is_certain)


def _compare_paid(issued: list[Movement], sides: Sides) -> Difference | None:
    paid = sides.paid
    both = f"We paid {listed(issued)}; the report has {listed(paid)}."
    if len({amount.currency for amount, _ in (*issued, *paid, *sides.returned)}) > 1:
        return Difference(Kind.CURRENCY_MISMATCH, both, *issued[0])
    if total(paid) == total(issued):
        return None
    if len(paid) - len(sides.returned) > len(issued):
        return Difference(Kind.POSTED_TWICE, both, *paid[-1])
    if any(amount.minor != total(issued) for amount, _ in paid):
        return Difference(Kind.AMOUNT_MISMATCH, both, *issued[0])
    return None  # it came back, and was paid again


def _compare_net(
    issued: list[Movement],
    failed: list[Movement],
    sides: Sides,
    is_certain: Callable[[datetime], bool],
) -> Difference | None:
    paid, returned = sides.paid, sides.returned
    if total(paid) - total(returned) == total(issued) - total(failed):
        if sides.issued or failed:
            return None
        if sides.seen and (same := sides.seen.booked_as):
            return Difference(TIMING, f"It is booked at the shop, as {same}.", *paid[0])
        return Difference(TIMING, "The report has it, but it is still pending here.", *paid[0])
    if not returned:
        if is_certain(failed[0].at):
            detail = f"It failed, and the reports do not show {listed(failed)} coming back."
            return Difference(Kind.MISSING_FROM_REPORT, detail, *failed[0], matched=True)
        detail = "It failed, and no report shows the money coming back yet."
        return Difference(TIMING, detail, failed[0].amount, paid[0].at, matched=True)
    if not failed:
        detail = f"The report shows {listed(returned)} coming back, but we know of no failure."
        return Difference(Kind.FAILED_AT_GATEWAY, detail, *returned[0])
    kind = Kind.POSTED_TWICE if max(len(paid), len(returned)) > 1 else Kind.AMOUNT_MISMATCH
    detail = f"It failed; the report has {listed(paid)} going out and {listed(returned)} back."
    return Difference(kind, detail, *returned[-1])


def total(movements: Sequence[Movement]) -> int:
    return sum(amount.minor for amount, _ in movements)


def listed(movements: Sequence[Movement]) -> str:
    more = f" and {len(movements) - 3:,} more" if len(movements) > 3 else ""
    return " and ".join(str(amount) for amount, _ in movements[:3]) + more
