"""Define what an assessment yields. It is stored with the case, so a new field needs a default."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from policies.facts import Usage

Effect = Literal["pass", "hold", "refuse"]
LegKind = Literal["refund", "cancellation", "store_credit", "manual"]
PartKind = Literal[
    "goods", "shipping", "goodwill", "tax", "kept_fee", "duplicate", "credit_bonus", "unallocated"
]


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    effect: Effect
    detail: str  # a plain sentence for the reviewer, true whichever way the check went

    @property
    def passed(self) -> bool:
        return self.effect == "pass"

    @classmethod
    def hold_unless(cls, passed: bool, name: str, detail: str) -> "Check":
        return cls(name, "pass" if passed else "hold", detail)


@dataclass(frozen=True, kw_only=True, slots=True)
class BreakdownLine:
    """One row of the breakdown. The rows sum to the amount."""

    label: str
    amount_minor: int
    rule: str  # the policy key, or the fixed rule, that it follows


@dataclass(frozen=True, kw_only=True, slots=True)
class Part:
    """What some of a leg's money is for, as the journal needs it. A kept fee is negative."""

    kind: PartKind
    amount_minor: int
    rate: str = ""
    country: str = ""


@dataclass(frozen=True, kw_only=True, slots=True)
class PlannedLeg:
    tender: int  # its index in `Facts.tenders`
    kind: LegKind
    amount_minor: int  # what counts against the payment; always above zero
    bonus_minor: int = 0  # store credit on top of that
    parts: tuple[Part, ...]  # they sum to the amount plus the bonus; none for a cancellation


@dataclass(frozen=True, kw_only=True, slots=True)
class Plan:
    amount_minor: int  # the sum of the legs' amounts; zero, with no legs, when nothing is due
    currency: str
    full: bool  # whether it returns all that was paid
    breakdown: tuple[BreakdownLine, ...]
    usage: Usage
    legs: tuple[PlannedLeg, ...]
    duplicate: bool = False  # it repays a duplicate payment, and uses up nothing


@dataclass(frozen=True, kw_only=True, slots=True)
class RequiredApprover:
    role: str
    count: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Cancellation:
    at: datetime | None  # the end of the time that stays paid for; None when none does
    whole: bool  # false when only some of its lines or seats are given up


@dataclass(frozen=True, kw_only=True, slots=True)
class Calculation:
    plan: Plan | None  # None exactly when a check refuses
    checks: tuple[Check, ...]  # in a fixed order
    quorum: tuple[RequiredApprover, ...]  # who must approve if it is held, for whatever cause
    self_approval: bool
    expires_after: timedelta
    basis: tuple[str, ...]  # the rules that applied, in plain words
    wait_for: Literal["received", "shipped"] | None = None  # what has yet to happen to the goods
    due_at: datetime | None = None  # the legal deadline
    cancellation: Cancellation | None = None  # if the subscription ends with this refund
