"""Price a return: the goods and their tax, unused time, shipping, and the fees kept."""

from collections.abc import Sequence

from core.money import allocate, share
from policies.balances import Balances, LineBalance, Value, left_minor, split
from policies.document import Promotion, Reason
from policies.facts import AskedLine, Facts, Line, ReceivedLine, Sale
from policies.fees import keep_fees
from policies.promotions import take_back_discounts
from policies.proration import elapsed
from policies.results import Check
from policies.shortfalls import Refundable
from policies.wording import describe_shipping
from policies.worksheet import Returned, Worksheet


def price_return(
    goods: Sequence[AskedLine | ReceivedLine],
    refundable: Refundable,
    *,
    sale: Sale,
    facts: Facts,
    reason: Reason,
    promotions: tuple[Promotion, ...],
) -> Worksheet:
    sheet = Worksheet(sale.currency)
    key = f"reasons.{facts.ask.reason}"
    after = dict(refundable.balances)
    cost_minor = _add_goods(sheet, goods, after, sale, facts, reason)
    if sheet.returned or facts.ask.shipping or (not facts.ask.lines and facts.received is None):
        _add_shipping(sheet, after, reason, key, asked=facts.ask.shipping)
    free = sheet.returned and not cost_minor
    if not sheet.amount_minor and not free:
        sheet.obstacle = "Nothing remains to refund of what was asked for."
        if not facts.ask.names_items and (shipping_minor := sum(after[None].left)):
            sheet.obstacle += f" The shipping, {sheet.money(shipping_minor)}, must be asked for."
    _write_off(sheet, refundable, facts)
    if reason.discounts == "take_back":
        take_back_discounts(sheet, promotions, sale, after)
    keep_fees(sheet, sheet.returned, reason, facts)
    return sheet


def _write_off(sheet: Worksheet, refundable: Refundable, facts: Facts) -> None:
    """Take what the customer still owes off the refund, so that all they keep is paid for."""
    due_minor = sheet.amount_minor
    if not (minor := min(refundable.owed_minor, due_minor)):
        return
    paid_minor = max(left_minor(refundable.balances) - refundable.owed_minor, 0)
    if facts.ask.names_items and due_minor > paid_minor:
        sheet.obstacle = (
            f"The items come to {sheet.money(due_minor)}, but {sheet.money(paid_minor)} is left"
            " of what was paid. Ask for an amount, or for all that remains."
        )
    elif minor == due_minor and not (sheet.returned and paid_minor):
        sheet.obstacle = "What was asked for was never paid."
    sheet.written_off_minor = minor
    sheet.add_line("Never paid", -minor, "never_paid")
    rest = allocate(due_minor - minor, list(sheet.parts.values()))
    sheet.parts.update(zip(list(sheet.parts), rest, strict=True))
    for index, goods in enumerate(sheet.returned):
        worth_minor = share(sum(goods.value), due_minor - minor, of=due_minor)
        sheet.returned[index] = goods._replace(value=split(worth_minor, goods.value))


def _add_goods(
    sheet: Worksheet,
    goods: Sequence[AskedLine | ReceivedLine],
    balances: Balances,
    sale: Sale,
    facts: Facts,
    reason: Reason,
) -> int:
    """Show each line at what it cost, then what changes that. Returns the cost of them all."""
    cost_minor = tax_minor = worth_minor = 0
    used_time: dict[str, int] = {}
    for item in goods:
        balance = balances.get(item.line)
        if not (balance and balance.line):
            continue
        # Asking for more is refused by `units_available`; the other checks still need a figure.
        line, units = balance.line, min(max(item.quantity, 0), balance.units)
        value = balance.worth(units)
        balances[line.id] = balance.less(value, units)
        sheet.portions.append(balance.portion(value, units))

        cost = _cost(balance, units, value)
        on_top_minor = 0 if sale.tax_included else sum(cost[1:])
        if units:
            sheet.add_line(_label(line, units, sale), sum(cost) - on_top_minor, "price_paid")
        cost_minor += sum(cost)
        tax_minor += on_top_minor
        worth_minor += sum(value)

        if reason.prorate and line.period:
            used, total, unit = elapsed(line.period, reason, facts)
            unused_minor = share(sum(value), total - used, of=total)
            label = f"Time used, {used:,} of {total:,} {unit}"
            used_time[label] = used_time.get(label, 0) + sum(value) - unused_minor
            value = split(unused_minor, value)
        sheet.add_parts("goods", balance, value)
        if units:
            deduction_minor = item.deduction_minor if isinstance(item, ReceivedLine) else 0
            sheet.returned.append(Returned(line, units, item.condition, deduction_minor, value))

    _show_changes(sheet, tax_minor=tax_minor, change_minor=worth_minor - cost_minor)
    for label, minor in used_time.items():
        sheet.add_line(label, -minor, f"reasons.{facts.ask.reason}.prorate")
    return cost_minor


def _cost(balance: LineBalance, units: int, worth: Value) -> Value:
    minor = balance.cost_minor(units)
    if minor == sum(worth):
        return worth
    taxes = [tax.amount_minor for tax in balance.taxes]
    return split(minor, [max(balance.paid_minor - sum(taxes), 0), *taxes])


def _label(line: Line, units: int, sale: Sale) -> str:
    label = f"{units:,} x {line.title or f'line {line.id}'}"
    if line.discount_minor or sale.discount_minor:
        label += ", after discounts"
    return f"{label}, with tax" if sale.tax_included and line.taxes else label


def _show_changes(sheet: Worksheet, *, tax_minor: int, change_minor: int) -> None:
    if tax_minor:
        sheet.add_line("Tax charged on these goods", tax_minor, "tax_as_charged")
    if change_minor < 0:
        sheet.add_line("Already refunded, or never paid", change_minor, "what_remains")
    elif change_minor:
        sheet.add_line("Left over from earlier refunds", change_minor, "what_remains")


def _add_shipping(
    sheet: Worksheet, after: Balances, reason: Reason, key: str, *, asked: bool
) -> None:
    """Add the shipping. If it is asked for against the rule, it is priced and holds the case."""
    shipping = after[None]
    left_minor = minor = sum(shipping.left)
    allowed = reason.shipping == "always" or (
        reason.shipping == "when_all_returned" and not any(b.units for b in after.values())
    )
    label, rule = "Shipping", f"{key}.shipping"
    if allowed and left_minor and reason.shipping_max:
        cap = sheet.look_up(reason.shipping_max, f"{key}.shipping_max")
        if cap is not None and cap < shipping.paid_minor:
            room_minor = cap - (shipping.paid_minor - left_minor)
            allowed = room_minor > 0
            if allowed:
                label, rule = f"Shipping, up to {sheet.money(cap)}", f"{key}.shipping_max"
                minor = room_minor
    if asked:
        detail = describe_shipping(reason) if left_minor else "Nothing remains of the shipping."
        sheet.shipping = Check.hold_unless(allowed or not left_minor, "shipping", detail)
    if minor and (allowed or asked):
        value = split(minor, shipping.left)
        label += ", with tax" if any(value[1:]) else ""
        sheet.add_line(label, minor, rule if allowed else "as_requested")
        sheet.add_parts("shipping", shipping, value)
        sheet.portions.append(shipping.portion(value))
