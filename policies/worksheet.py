"""Collect a calculation in progress: its breakdown, what its money is for, and what it uses up."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from core.money import Money
from policies.balances import LineBalance, Value
from policies.facts import Line, Portion
from policies.results import BreakdownLine, Check, PartKind
from policies.values import Amounts


class Returned(NamedTuple):
    """Units of one line in one condition, and what they are refunded before fees."""

    line: Line
    units: int
    condition: str
    deduction_minor: int
    value: Value


@dataclass(slots=True)
class Worksheet:
    """Collects one refund's figures. The breakdown and the parts each sum to the amount."""

    currency: str
    breakdown: list[BreakdownLine] = field(default_factory=list)
    parts: dict[tuple[PartKind, str, str], int] = field(default_factory=lambda: defaultdict(int))
    portions: list[Portion] = field(default_factory=list)
    returned: list[Returned] = field(default_factory=list)
    overpayment_minor: int = 0
    written_off_minor: int = 0
    waived_minor: int = 0
    obstacle: str = ""  # why the order cannot bear this refund, whatever its payments hold
    shipping: Check | None = None
    unlisted: list[str] = field(default_factory=list)  # keys with no amount in this currency

    @property
    def amount_minor(self) -> int:
        return sum(self.parts.values())

    @property
    def kept_minor(self) -> int:
        return -self.parts.get(("kept_fee", "", ""), 0)

    def money(self, minor: int) -> Money:
        return Money(minor, self.currency)

    def add_line(self, label: str, minor: int, rule: str) -> None:
        self.breakdown.append(BreakdownLine(label=label, amount_minor=minor, rule=rule))

    def add_parts(self, kind: PartKind, balance: LineBalance, value: Value) -> None:
        """Count a value, which is its net amount and then each tax, among the parts."""
        self.parts[kind, "", ""] += value[0]
        for tax, minor in zip(balance.taxes, value[1:], strict=True):
            self.parts["tax", tax.rate, tax.country] += minor

    def add(self, kind: PartKind, label: str, minor: int, rule: str) -> None:
        """Add a line and a part for an amount that carries no tax."""
        if minor:
            self.add_line(label, minor, rule)
            self.parts[kind, "", ""] += minor

    def keep(self, label: str, minor: int, rule: str, *, out_of: int) -> None:
        """Keep a fee, but no more than what it is charged on, nor than is still due."""
        kept = min(minor, out_of, self.amount_minor)
        if kept < minor:
            label += f" (limited to {self.money(kept)})"
        self.add("kept_fee", label, -kept, rule)

    def look_up(self, amounts: Amounts, key: str) -> int | None:
        """Return the policy's figure in this currency. A missing one is noted, to hold the case."""
        minor = amounts.minor(self.currency)
        if minor is None and key not in self.unlisted:
            self.unlisted.append(key)
        return minor
