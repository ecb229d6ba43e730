"""Checks of a request against its reason's terms. One that fails makes the case an exception."""

from collections.abc import Iterator
from datetime import datetime

from policies.days import days_between
from policies.document import AmountOnly, Policy, Reason
from policies.facts import Facts
from policies.results import Check
from policies.wording import counted, listing
from policies.worksheet import Worksheet


def check_terms(
    policy: Policy | None, facts: Facts, sheet: Worksheet, *, duplicate: bool
) -> Iterator[Check]:
    if policy is None:
        yield Check("policy_in_force", "hold", "No policy was in force for this purchase.")
        return
    yield Check("policy_in_force", "pass", f"The policy {policy.name} covers this purchase.")
    reason = policy.reasons.get(facts.ask.reason)
    if reason is None:
        known = listing(list(policy.reasons), most=20) or "none"
        yield Check("reason", "hold", f"The policy does not know this reason. It has: {known}.")
        return
    yield Check("reason", "pass", f"The policy has terms for {facts.ask.reason}.")
    if reason.window_days is not None:
        yield _window(reason.window_days, reason, facts, sheet)
    if reason.order_status:
        yield _order_status(reason.order_status, facts)
    yield from _final_sale(policy, reason, sheet)
    if sheet.shipping:
        yield sheet.shipping
    # Where the maximum is a reason's only term, asking for "all that remains" must not dodge it.
    no_goods = facts.sale is None or reason.model_fields_set == {"amount_only"}
    if (facts.ask.is_bare_amount or (no_goods and reason.amount_only)) and not duplicate:
        yield _amount_only(reason.amount_only, facts, sheet)
    if facts.sale is None and not facts.ask.is_bare_amount and not duplicate:
        yield from _order_needed(reason)
    if reason.prorate and sheet.returned:
        yield _period(reason, facts, sheet)
    if sheet.waived_minor:
        detail = f"A reviewer waived {sheet.money(sheet.waived_minor)} of the fees."
        yield Check("fee_waived", "hold", detail)
    if sheet.unlisted:
        detail = (
            f"The policy gives no amount in the order's currency for {listing(sheet.unlisted)}."
        )
        yield Check("policy_currency", "hold", detail)


def _window(window_days: int, reason: Reason, facts: Facts, sheet: Worksheet) -> Check:
    start, event = _window_start(reason, facts, sheet)
    days = max(days_between(start, facts.ask.requested_at, facts.timezone), 0)
    detail = f"Asked {counted(days, 'day')} after {event}; the window is {window_days:,}."
    return Check.hold_unless(days <= window_days, "window", detail)


def _window_start(reason: Reason, facts: Facts, sheet: Worksheet) -> tuple[datetime, str]:
    """Of several lines, the one whose window closes first decides."""
    sale = facts.sale
    if sale is None:
        paid_at = min((t.created_at for t in facts.tenders), default=facts.ask.requested_at)
        return paid_at, "payment"
    purchase = sale.placed_at, "purchase"
    if reason.window_from == "purchase":
        return purchase
    if reason.window_from == "delivery" and sheet.returned:
        moments = (goods.line.delivered_at or sale.delivered_at for goods in sheet.returned)
        return min((moment, "delivery") if moment else purchase for moment in moments)
    known = filter(None, [sale.delivered_at, *(line.delivered_at for line in sale.lines)])
    return max(((moment, "delivery") for moment in known), default=purchase)


def _order_status(allowed: tuple[str, ...], facts: Facts) -> Check:
    status = facts.sale.status if facts.sale else None
    found = f"The order is {status}" if status else "The payment has no order"
    detail = f"{found}; this reason is for orders that are {' or '.join(allowed)}."
    return Check.hold_unless(status in allowed, "order_status", detail)


def _final_sale(policy: Policy, reason: Reason, sheet: Worksheet) -> Iterator[Check]:
    tags = set(policy.final_sale_tags)
    lines = [f"line {g.line.id}" for g in sheet.returned if not tags.isdisjoint(g.line.tags)]
    if lines:
        covered = "covers" if reason.allow_final_sale else "does not cover"
        detail = f"This reason {covered} goods sold as final sale: {listing(lines)}."
        yield Check.hold_unless(reason.allow_final_sale, "final_sale", detail)


def _amount_only(rule: AmountOnly | None, facts: Facts, sheet: Worksheet) -> Check:
    name = "amount_only"
    if rule is None:
        return Check(name, "hold", "This reason does not allow an amount that names no items.")
    for limit, minor, scope in (
        (rule.max, sheet.amount_minor, "a refund"),
        (rule.max_per_order, sheet.amount_minor + facts.refunded_by_us_minor, "an order"),
    ):
        if limit is None:
            continue
        most = limit.minor(sheet.currency)
        if most is None:
            return Check(name, "hold", f"This reason sets no maximum in {sheet.currency}.")
        if minor > most:
            detail = f"{sheet.money(minor)} is over this reason's {sheet.money(most)} {scope}."
            return Check(name, "hold", detail)
    return Check(name, "pass", "This reason allows this amount without items.")


def _order_needed(reason: Reason) -> Iterator[Check]:
    keys = ("restocking_fee", "restocking_overrides", "return_label_fee", "prorate", "wait_for")
    if unmet := [key for key in keys if getattr(reason, key)]:
        detail = f"The payment has no order, so these could not be applied: {listing(unmet)}."
        yield Check("order_needed", "hold", detail)


def _period(reason: Reason, facts: Facts, sheet: Worksheet) -> Check:
    if lines := [f"line {goods.line.id}" for goods in sheet.returned if not goods.line.period]:
        detail = f"With no period to prorate by, these are priced in full: {listing(lines)}."
        return Check("period", "hold", detail)
    ask, most = facts.ask, reason.backdate_days
    if most is not None and ask.cancel_at:
        days = days_between(ask.cancel_at, ask.requested_at, facts.timezone)
        if days > most:
            detail = f"The cancellation is backdated {counted(days, 'day')}; the limit is {most:,}."
            return Check("period", "hold", detail)
    return Check("period", "pass", "The unused part of each period is refunded.")
