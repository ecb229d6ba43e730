"""Deduct the fees that the merchant keeps of a return. No fee makes a refund negative."""

from collections import defaultdict
from typing import NamedTuple

from policies.document import Fee, Reason
from policies.facts import Facts
from policies.worksheet import Returned, Worksheet


class _Charged(NamedTuple):
    """What a fee is charged on."""

    net_minor: int
    gross_minor: int
    units: int = 0

    @classmethod
    def of(cls, goods: list[Returned]) -> "_Charged":
        return cls(
            net_minor=sum(each.value[0] for each in goods),
            gross_minor=sum(sum(each.value) for each in goods),
            units=sum(each.units for each in goods),
        )


def keep_fees(sheet: Worksheet, refunded: list[Returned], reason: Reason, facts: Facts) -> None:
    """Keep the fees on these goods. Those of a bare amount are its shares of the lines."""
    key = f"reasons.{facts.ask.reason}"
    by_rule: dict[tuple[str, Fee], list[Returned]] = defaultdict(list)
    for goods in refunded:
        if goods.deduction_minor:
            label = f"Deducted on receipt of {goods.line.title or f'line {goods.line.id}'}"
            sheet.keep(label, goods.deduction_minor, "receipt", out_of=sum(goods.value))
        if rule := _restocking_rule(goods, reason):
            by_rule[rule].append(goods)
    for (name, fee), charged in by_rule.items():
        _keep(sheet, "Restocking fee", fee, _Charged.of(charged), f"{key}.{name}")
    if subscriptions := [goods for goods in refunded if goods.line.period]:
        _keep_termination_fee(sheet, _Charged.of(subscriptions), reason, key)
    if sheet.returned:
        _keep_label_fee(sheet, reason, facts, key)


def keep_fees_without_order(sheet: Worksheet, reason: Reason, facts: Facts) -> None:
    """Keep the fees that need no lines. Nothing is known of tax, so they are on the whole."""
    key = f"reasons.{facts.ask.reason}"
    whole = _Charged(sheet.amount_minor, sheet.amount_minor)
    if fee := reason.restocking_fee:
        _keep(sheet, "Restocking fee", fee, whole, f"{key}.restocking_fee")
    _keep_termination_fee(sheet, whole, reason, key)
    if not facts.ask.is_bare_amount:
        _keep_label_fee(sheet, reason, facts, key)


def _keep_termination_fee(sheet: Worksheet, charged: _Charged, reason: Reason, key: str) -> None:
    if fee := reason.early_termination_fee:
        _keep(sheet, "Early termination fee", fee, charged, f"{key}.early_termination_fee")


def _keep_label_fee(sheet: Worksheet, reason: Reason, facts: Facts, key: str) -> None:
    rule = f"{key}.return_label_fee"
    if reason.return_label_fee and facts.label_missing:
        sheet.add_line("No fee for a return label, since none was bought", 0, rule)
    elif reason.return_label_fee:
        minor = sheet.look_up(reason.return_label_fee, rule) or 0
        sheet.keep("Return label", minor, rule, out_of=sheet.amount_minor)


def adjust(sheet: Worksheet, minor: int) -> None:
    """Apply a reviewer's change. The units are used up all the same, so none is refunded twice."""
    if minor < 0:
        sheet.keep("Kept by the reviewer", -minor, "revised", out_of=sheet.amount_minor)
    elif minor:
        sheet.waived_minor = min(minor, sheet.kept_minor)
        sheet.add("kept_fee", "Fees waived by the reviewer", sheet.waived_minor, "revised")


def _restocking_rule(goods: Returned, reason: Reason) -> tuple[str, Fee] | None:
    for index, override in enumerate(reason.restocking_overrides):
        tagged = override.tag is None or override.tag in goods.line.tags
        condition = override.condition
        if tagged and (condition is None or condition.casefold() == goods.condition.casefold()):
            return f"restocking_overrides[{index}]", override.fee
    return ("restocking_fee", reason.restocking_fee) if reason.restocking_fee else None


def _keep(sheet: Worksheet, name: str, fee: Fee, charged: _Charged, key: str) -> None:
    """Charge a fee once on all the goods under its rule, so that it is rounded once."""
    minor = 0
    if fee.percent:
        name += f", {fee.percent} of {sheet.money(charged.net_minor)}"
        minor = fee.percent.of(charged.net_minor)
    elif fee.per_unit:
        each_minor = sheet.look_up(fee.per_unit, key) or 0
        name += f", {charged.units:,} x {sheet.money(each_minor)}"
        minor = charged.units * each_minor
    elif fee.flat:
        minor = sheet.look_up(fee.flat, key) or 0
    sheet.keep(name, minor, key, out_of=charged.gross_minor)
