"""Check for signs of abuse or of a mistake. Each holds the case and says why; none refuses."""

from collections.abc import Iterator
from datetime import timedelta

from core.money import Money
from policies.document import RefundRate, Risk
from policies.facts import Facts, History, Sale
from policies.periods import local_day
from policies.results import Check
from policies.wording import counted, listing
from policies.worksheet import Worksheet


def check_risk(risk: Risk, facts: Facts, sheet: Worksheet) -> Iterator[Check]:
    history, reason = facts.history, facts.ask.reason
    if risk.lookalike_hours:
        yield _lookalike(risk.lookalike_hours, facts, sheet.money(sheet.amount_minor))
    if (cap := risk.max_refunds_per_customer_per_day) is not None:
        day = local_day(facts.made_at or facts.ask.requested_at, facts.timezone)
        count = 1 + sum(local_day(c.requested_at, facts.timezone) == day for c in history.cases)
        detail = f"This is the customer's refund number {count:,} that day; the limit is {cap:,}."
        yield Check.hold_unless(count <= cap, "refunds_per_day", detail)
    if risk.refund_rate:
        yield _refund_rate(risk.refund_rate, history)
    if (cap := risk.max_per_reason_per_year.get(reason)) is not None:
        count = 1 + sum(case.reason == reason for case in history.cases)
        detail = f"The customer gave this reason {counted(count, 'time')} in a year; the limit is "
        yield Check.hold_unless(count <= cap, "repeated_reason", f"{detail}{cap:,}.")
    if (cap := risk.max_chargebacks) is not None:
        found = counted(history.chargebacks, "chargeback")
        detail = f"The customer had {found} in a year; the limit is {cap:,}."
        yield Check.hold_unless(history.chargebacks <= cap, "chargebacks", detail)
    if facts.sale and risk.order_flags:
        flags = [flag for flag in risk.order_flags if flag in facts.sale.flags]
        detail = (
            f"The order is flagged: {listing(flags)}." if flags else "The order is not flagged."
        )
        yield Check.hold_unless(not flags, "order_flag", detail)
    if facts.sale and reason in (risk.contradicted_by_delivery or ()):
        yield _contradiction(facts.sale, sheet)


def _lookalike(hours: int, facts: Facts, amount: Money) -> Check:
    ask = facts.ask
    alike = any(
        (case.amount_minor, case.currency) == (amount.minor, amount.currency)
        and (case.same_order or case.reason == ask.reason)
        and abs((facts.made_at or ask.requested_at) - case.requested_at) <= timedelta(hours=hours)
        for case in facts.history.cases
    )
    found = "another" if alike else "no other"
    detail = f"The customer made {found} request like this within {counted(hours, 'hour')}."
    return Check.hold_unless(not alike, "lookalike", detail)


def _refund_rate(rule: RefundRate, history: History) -> Check:
    refunded = history.refunded_orders + 1
    orders = max(history.orders, refunded)
    detail = (
        f"With this one, the customer has refunds on {refunded:,} of {counted(orders, 'order')}"
    )
    if orders < rule.min_orders:
        return Check("refund_rate", "pass", f"{detail}, too few to judge.")
    over = rule.over.is_exceeded_by(refunded, of=orders)
    return Check.hold_unless(not over, "refund_rate", f"{detail}; the limit is {rule.over}.")


def _contradiction(sale: Sale, sheet: Worksheet) -> Check:
    lines = [goods.line for goods in sheet.returned] or sale.lines
    if any(sale.status_of(line) == "delivered" or sale.delivery_of(line) for line in lines):
        return Check("contradiction", "hold", "The order shows a delivery, against this reason.")
    return Check("contradiction", "pass", "The order shows no delivery of these goods.")
