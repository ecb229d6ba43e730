"""Assess a request. This is the one calculator behind quotes, requests, approvals and backtests."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Literal

from policies import money_checks, quorum
from policies.balances import open_balances
from policies.document import Approval, Policy, Reason, Split
from policies.duplicates import check_duplicate, claims_duplicate, find_duplicate, price_duplicate
from policies.facts import Facts, Tender, Usage
from policies.goods import check_units
from policies.legs import divide, plan_legs, room_by_tender, without_credit_balance
from policies.pricing import price_order, price_payment
from policies.proration import cancellation_of
from policies.results import Calculation, Check, Plan
from policies.risk import check_risk
from policies.terms import check_terms
from policies.wording import describe_reason, describe_rule
from policies.worksheet import Worksheet

_NO_TERMS = Reason()
_DEFAULT_APPROVAL = Approval()


@dataclass(slots=True, kw_only=True)
class _Calculation:
    sheet: Worksheet
    duplicate: Tender | None
    receipt: Check | None
    units: Check | None
    named: str | None  # the one payment that must bear it all
    split: Split
    room: list[int]  # by tender
    shares: list[int]  # by tender; all zero when the amount does not fit


def assess(policy: Policy | None, facts: Facts) -> Calculation:
    """Price a request and run every check. The result depends on the arguments alone."""
    known = policy.reasons.get(facts.ask.reason) if policy else None
    reason = known or _NO_TERMS
    approval = policy.approval if policy else _DEFAULT_APPROVAL
    calculation = _calculate(policy, reason, facts)
    sheet = calculation.sheet
    plan = _plan(calculation, policy, facts)

    money = list(_check_money(calculation, reason, facts))
    terms = list(check_terms(policy, facts, sheet, duplicate=plan.duplicate))
    receipt = [calculation.receipt] if calculation.receipt else []
    risks = list(check_risk(policy.risk, facts, sheet)) if policy else []
    exception, risk = (not all(check.passed for check in checks) for checks in (terms, risks))
    matches = partial(quorum.matches, facts=facts, plan=plan, exception=exception, risk=risk)
    matched = [rule for rule in approval.rules if matches(rule.when)]
    rules = [quorum.check_rules(matched)] if approval.rules else []

    refused = any(check.effect == "refuse" for check in money)
    days = None if refused else reason.refund_within_days
    return Calculation(
        plan=None if refused else plan,
        checks=(*money, *terms, *receipt, *risks, *rules),
        quorum=quorum.required_approvers(matched),
        self_approval=approval.self_approval,
        expires_after=approval.expires_after,
        basis=(*(describe_reason(known) if known else ()), *map(describe_rule, matched)),
        wait_for=None if refused else _awaited(reason, facts, sheet),
        due_at=None if days is None else facts.ask.requested_at + timedelta(days=days),
        cancellation=None if refused else cancellation_of(reason, facts),
    )


def _calculate(policy: Policy | None, reason: Reason, facts: Facts) -> _Calculation:
    sale, ask = facts.sale, facts.ask
    balances = open_balances(sale, facts.used) if sale else {}
    duplicate = find_duplicate(facts) if claims_duplicate(facts, reason) else None
    receipt = None
    if duplicate:
        sheet = price_duplicate(duplicate)
    elif sale:
        promotions = policy.promotions if policy else ()
        sheet, receipt = price_order(sale, balances, facts, reason, promotions)
    else:
        sheet = price_payment(facts, reason)

    named = duplicate.reference if duplicate else ask.payment
    split = policy.several_payments if policy else "hold"
    room = room_by_tender(facts, sheet.currency, named)
    fits = not sheet.obstacle and sheet.amount_minor <= sum(room)
    return _Calculation(
        sheet=sheet,
        duplicate=duplicate,
        receipt=receipt,
        units=check_units(ask, balances) if ask.lines else None,
        named=named,
        split=split,
        room=room,
        shares=divide(sheet.amount_minor if fits else 0, room, facts.tenders, split),
    )


def _plan(calculation: _Calculation, policy: Policy | None, facts: Facts) -> Plan:
    sheet, duplicate = calculation.sheet, calculation.duplicate
    minor = sheet.amount_minor
    credit = policy.store_credit if policy and facts.ask.destination == "store_credit" else None
    money_minor = sum(without_credit_balance(calculation.shares, facts.tenders))
    bonus_minor = credit.bonus.of(money_minor) if credit else 0
    paid_minor = sum(t.paid_minor - t.duplicate_minor for t in facts.tenders)
    return Plan(
        amount_minor=minor,
        currency=sheet.currency,
        full=0 < minor == (duplicate.paid_minor if duplicate else paid_minor),
        breakdown=tuple(sheet.breakdown),
        usage=Usage(
            portions=tuple(sheet.portions),
            overpayment_minor=sheet.overpayment_minor,
            written_off_minor=sheet.written_off_minor,
        ),
        legs=plan_legs(sheet, calculation.shares, facts, bonus_minor=bonus_minor),
        duplicate=duplicate is not None,
    )


def _check_money(calculation: _Calculation, reason: Reason, facts: Facts) -> Iterator[Check]:
    sheet, ask, duplicate = calculation.sheet, facts.ask, calculation.duplicate
    sale = None if duplicate else facts.sale
    yield money_checks.INSTRUMENT[ask.destination]
    yield from money_checks.check_currency(ask, sheet.currency)
    if calculation.units:
        yield calculation.units
    if claims_duplicate(facts, reason):
        yield check_duplicate(duplicate, facts, reason)
    yield from money_checks.check_authorisation(facts, calculation.shares)
    yield money_checks.check_capture(sheet, sum(calculation.room), named=calculation.named)
    yield from money_checks.check_scale(facts, calculation.shares)
    if sale:
        yield money_checks.check_order_total(sale, facts)
    if len(facts.tenders) > 1 and any(calculation.shares):
        minor, room = sheet.amount_minor, calculation.room
        yield money_checks.check_which_payment(minor, room, facts, calculation.split)
    if sale:
        yield from money_checks.check_outside_refunds(sale, facts)
    comparable = ask.currency in (None, sheet.currency)
    if ask.amount_minor is not None and (ask.names_items or duplicate) and comparable:
        yield money_checks.check_amount_asked(ask.amount_minor, sheet)


def _awaited(
    reason: Reason, facts: Facts, sheet: Worksheet
) -> Literal["received", "shipped"] | None:
    if not sheet.returned or facts.received is not None:
        return None
    return None if reason.wait_for == "shipped" and facts.return_shipped else reason.wait_for
