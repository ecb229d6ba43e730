"""Work out which units a request is for, and whether those are the ones that came back."""

from collections import defaultdict
from collections.abc import Sequence

from policies.balances import Balances
from policies.facts import Ask, AskedLine, ReceivedLine
from policies.results import Check
from policies.sales import units_by_line
from policies.wording import listing


def asked_goods(ask: Ask, balances: Balances) -> Sequence[AskedLine]:
    """Return the lines asked for, or all that remain, even those with value left but no units."""
    if ask.names_items or ask.is_bare_amount:
        return ask.lines
    return [
        AskedLine(line=line, quantity=balance.units)
        for line, balance in balances.items()
        if line is not None and (balance.units or any(balance.left))
    ]


def check_units(ask: Ask, balances: Balances) -> Check:
    short = []
    for line, units in units_by_line(ask.lines).items():
        left = balances[line].units if line in balances else 0
        if not 0 < units <= left:
            short.append(f"line {line} has {left:,} left to return, not {units:,}")
    if short:
        return Check("units_available", "refuse", f"Too few units remain: {listing(short)}.")
    return Check("units_available", "pass", "The units asked for have not been returned before.")


def goods_as_received(
    asked: Sequence[AskedLine], received: Sequence[ReceivedLine]
) -> list[ReceivedLine]:
    """Return the units that were both asked for and received, in the receipt's condition."""
    wanted = units_by_line(asked)
    stated = {goods.line: goods.condition for goods in asked}
    both = [ReceivedLine(line=goods.line, quantity=0) for goods in asked if not goods.quantity]
    for goods in received:
        if (units := min(goods.quantity, wanted[goods.line])) > 0:
            wanted[goods.line] -= units
            both.append(
                ReceivedLine(
                    line=goods.line,
                    quantity=units,
                    condition=goods.condition or stated[goods.line],
                    deduction_minor=goods.deduction_minor,
                )
            )
    return both


def check_receipt(
    asked: Sequence[AskedLine], received: Sequence[ReceivedLine], *, same_amount: bool
) -> Check:
    wanted = units_by_line(asked)
    arrived = units_by_line(AskedLine(line=g.line, quantity=g.quantity) for g in received)
    differences = [
        f"line {line} had {wanted[line]:,} asked for and {arrived[line]:,} received"
        for line in wanted | arrived
        if wanted[line] != arrived[line]
    ]
    stated: dict[str, set[str]] = defaultdict(set)
    for wish in asked:
        stated[wish.line].add(wish.condition.casefold())
    for goods in received:
        conditions = stated.get(goods.line, {""})
        if goods.condition and conditions.isdisjoint(("", goods.condition.casefold())):
            differences.append(f"line {goods.line} came in another condition")
        if goods.deduction_minor:
            differences.append(f"line {goods.line} has a deduction")
    if not differences and not same_amount:
        differences.append("the goods' condition changes the fee")
    if differences:
        detail = f"The receipt differs from the request: {listing(differences)}."
        return Check("goods_match", "hold", detail)
    return Check("goods_match", "pass", "The goods received are those that were asked for.")
