"""Check a request against its reason's terms. A check that fails makes the case an exception."""

from collections.abc import Iterator
from datetime import datetime

from policies.document import AmountOnly, Policy, Reason
from policies.facts import Facts
from policies.periods import days_between
from policies.proration import days_backdated, gains_by_backdating
from policies.results import Check
from policies.sales import units_left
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
        known = listing(list(policy.reasons), shown=20) or "none"
        yield Check("reason", "hold", f"The policy does not know this reason. It has: {known}.")
        return
    yield Check("reason", "pass", f"The policy has terms for {facts.ask.reason}.")
    if reason.window_days is not None:
        yield _window(reason.window_days, reason, facts, sheet)
    if reason.order_status:
        yield _order_status(reason.order_status, facts, sheet)
    yield from _final_sale(policy, reason, sheet)
    if sheet.shipping:
        yield sheet.shipping
    rule, bare = reason.amount_only, facts.ask.is_bare_amount and not duplicate
    unmet = [] if duplicate else _terms_needing_items(reason, bare=facts.ask.is_bare_amount)
    if bare or (rule and rule.capped):
        yield _amount_only(rule, facts, sheet, unmet=unmet if bare and facts.sale else [])
    if facts.sale is None and unmet:
        detail = f"The payment has no order, so these could not be applied: {listing(unmet)}."
        yield Check("order_needed", "hold", detail)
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
    if reason.window_from == "last_delivery" and _awaits_back_order(facts):
        return Check("window", "pass", "The window has not begun: some goods have yet to be sent.")
    start, event = _window_start(reason, facts, sheet)
    days = max(days_between(start, facts.ask.requested_at, facts.timezone), 0)
    detail = f"Asked {counted(days, 'day')} after {event}; the window is {window_days:,}."
    return Check.hold_unless(days <= window_days, "window", detail)


def _awaits_back_order(facts: Facts) -> bool:
    sale = facts.sale
    if sale is None or sale.status == "pending":
        return False
    pending = [line.id for line in sale.lines if line.status == "pending"]
    left = units_left(sale, facts.used) if pending else {}
    return any(left[line] for line in pending)


def _window_start(reason: Reason, facts: Facts, sheet: Worksheet) -> tuple[datetime, str]:
    """Return when the window began, and with what. Of several lines, the earliest decides."""
    sale = facts.sale
    if sale is None:
        paid_at = min((t.created_at for t in facts.tenders), default=facts.ask.requested_at)
        return paid_at, "payment"
    purchase = sale.placed_at, "purchase"
    if reason.window_from == "purchase":
        return purchase
    if reason.window_from == "delivery" and sheet.returned:
        moments = (sale.delivery_of(goods.line) for goods in sheet.returned)
        return min((moment, "delivery") if moment else purchase for moment in moments)
    known = filter(None, [sale.delivered_at, *(line.delivered_at for line in sale.lines)])
    return max(((moment, "delivery") for moment in known), default=purchase)


def _order_status(allowed: tuple[str, ...], facts: Facts, sheet: Worksheet) -> Check:
    """Judge the lines asked for, or the order if the request is for none."""
    sale, name = facts.sale, "order_status"
    rule = f"this reason is for orders that are {' or '.join(allowed)}."
    if sale is None:
        return Check(name, "hold", f"The payment has no order; {rule}")
    statuses = {goods.line.id: sale.status_of(goods.line) for goods in sheet.returned}
    if set(statuses.values()) <= {sale.status}:
        detail = f"The order is {sale.status}; {rule}"
        return Check.hold_unless(sale.status in allowed, name, detail)
    others = {line: status for line, status in statuses.items() if status not in allowed}
    found = listing([f"line {line} is {status}" for line, status in (others or statuses).items()])
    return Check.hold_unless(not others, name, f"{found[0].upper()}{found[1:]}; {rule}")


def _final_sale(policy: Policy, reason: Reason, sheet: Worksheet) -> Iterator[Check]:
    tags = set(policy.final_sale_tags)
    lines = [f"line {g.line.id}" for g in sheet.returned if not tags.isdisjoint(g.line.tags)]
    if lines:
        covered = "covers" if reason.allow_final_sale else "does not cover"
        detail = f"This reason {covered} goods sold as final sale: {listing(lines)}."
        yield Check.hold_unless(reason.allow_final_sale, "final_sale", detail)


def _amount_only(
    rule: AmountOnly | None, facts: Facts, sheet: Worksheet, *, unmet: list[str]
) -> Check:
    """Hold whatever is above a cap, however it was asked for, and in however many requests."""
    name = "amount_only"
    if rule is None:
        return Check(name, "hold", "This reason does not allow an amount that names no items.")
    for limit, earlier_minor, scope in (
        (rule.max, 0, " a refund"),
        (None if rule.max_per_order else rule.max, facts.refunded_for_reason_minor, ""),
        (rule.max_per_order, facts.refunded_by_us_minor, " an order"),
    ):
        if limit is None:
            continue
        cap = limit.minor(sheet.currency)
        if cap is None:
            return Check(name, "hold", f"This reason sets no maximum in {sheet.currency}.")
        if (minor := sheet.amount_minor + earlier_minor) > cap:
            given = f", with the {sheet.money(earlier_minor)} already given," * (earlier_minor > 0)
            detail = f"{sheet.money(minor)}{given} is over this reason's {sheet.money(cap)}"
            return Check(name, "hold", f"{detail}{scope}.")
    if unmet:
        detail = f"The request names no items, so these could not be applied: {listing(unmet)}."
        return Check(name, "hold", detail)
    return Check(name, "pass", "This reason allows this amount.")


def _terms_needing_items(reason: Reason, *, bare: bool) -> list[str]:
    """List the keys that cannot be applied unless it is known which units are refunded.

    A cap on bare amounts says how much may be given while the customer keeps the goods.
    """
    needs = {
        "restocking_fee": reason.restocking_fee and reason.restocking_fee.per_unit,
        "restocking_overrides": reason.restocking_overrides,
        "return_label_fee": bare and reason.return_label_fee,
        "prorate": reason.prorate,
        "wait_for": reason.wait_for
        and not (bare and reason.amount_only and reason.amount_only.capped),
    }
    return [key for key, needed in needs.items() if needed]


def _period(reason: Reason, facts: Facts, sheet: Worksheet) -> Check:
    if lines := [f"line {goods.line.id}" for goods in sheet.returned if not goods.line.period]:
        detail = f"With no period to prorate by, these are priced in full: {listing(lines)}."
        return Check("period", "hold", detail)
    periods = {goods.line.period for goods in sheet.returned if goods.line.period}
    days, cap = max(days_backdated(period, facts) for period in periods), reason.backdate_days
    backdated = f"The cancellation is backdated {counted(days, 'day')}"
    if cap is not None and days > cap:
        return Check("period", "hold", f"{backdated}; the limit is {cap:,}.")
    unvouched = cap is None and days > 0 and not facts.ask.dates_vouched
    if unvouched and any(gains_by_backdating(period, reason, facts) for period in periods):
        return Check("period", "hold", f"{backdated}, and nobody that we trust vouches for that.")
    return Check("period", "pass", "The unused part of each period is refunded.")
