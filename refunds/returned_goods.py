"""Allocate returned goods to cases. The result is worked out each time, and never stored."""

from collections import Counter
from dataclasses import dataclass, field, replace

from core import stored
from core.money import share
from policies.facts import ReceivedLine, Usage
from policies.sales import units_by_line, units_left
from refunds.context import RefundContext
from refunds.models import Case, Receipt


@dataclass
class Share:
    """One case's part of the goods."""

    missing: Counter[str]
    lines: list[ReceivedLine] = field(default_factory=list)
    receipts: set[int] = field(default_factory=set)


def allocate_goods(
    context: RefundContext, status: str, *, also: Case | None = None
) -> dict[str, Share]:
    """Divide the receipts with this status among the order's cases, and return shares by case id.

    Approved cases take what they paid for, then the undecided, oldest first. `also` is the case in
    hand, which may be newer than what is stored.
    """
    known = {case.pk: case for case in [*context.cases, *([also] if also else [])]}
    cases = sorted(
        (c for c in known.values() if c.needs_goods and c.state not in Case.ABANDONED),
        key=lambda case: (case.usage is None, case.pk),
    )
    cases = [case for case in cases if context.order and case.order_id == context.order.pk]
    shares = {case.pk: Share(_wanted(context, case)) for case in cases}
    for receipt in (r for r in context.receipts if r.status == status) if cases else ():
        lines = list(receipt.lines)
        for case in cases:
            lines = _take(shares[case.pk], receipt, lines)
        if lines and (case_id := _told_of_surplus(cases, shares, receipt)):
            shares[case_id].lines += lines
            shares[case_id].receipts.add(receipt.pk)
    return shares


def on_its_way(context: RefundContext, case: Case) -> bool:
    """Say whether a case's return was shipped, by its label's scans or the merchant's receipts."""
    shipped = allocate_goods(context, Receipt.Status.SHIPPED, also=case).get(case.pk)
    return bool(case.parcel or (shipped and shipped.lines and not +shipped.missing))


def _wanted(context: RefundContext, case: Case) -> Counter[str]:
    if case.usage is not None:
        portions = stored.load(Usage, case.usage).portions
        return Counter({p.line: p.units for p in portions if p.line and p.units})
    if case.done or context.sale is None:
        return Counter()
    if case.ask.lines:
        return units_by_line(case.ask.lines)
    return +Counter(units_left(context.sale, context.used_up(but=case.pk)))


def _take(mine: Share, receipt: Receipt, lines: list[ReceivedLine]) -> list[ReceivedLine]:
    """Move what the case still misses into its share, and return the rest."""
    rest = []
    for line in lines:
        units = min(mine.missing[line.line], line.quantity)
        deduction_minor = share(line.deduction_minor, units, of=line.quantity)
        if units:
            mine.missing[line.line] -= units
            mine.lines.append(replace(line, quantity=units, deduction_minor=deduction_minor))
            mine.receipts.add(receipt.pk)
        if units < line.quantity:
            kept_minor = line.deduction_minor - deduction_minor
            rest.append(replace(line, quantity=line.quantity - units, deduction_minor=kept_minor))
    return rest


def _told_of_surplus(cases: list[Case], shares: dict[str, Share], receipt: Receipt) -> str | None:
    """Choose the case on which a person sees that other goods came than were announced."""
    takers = [case for case in cases if receipt.pk in shares[case.pk].receipts]
    expecting = (
        case.pk
        for case in takers or cases
        if case.usage is None and not case.done and case.created_at <= receipt.recorded_at
    )
    return next(expecting, None)
