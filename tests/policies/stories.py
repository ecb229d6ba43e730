"""Short ways to write an order, a policy and a request, and to follow one order over time."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

from policies.assessing import assess
from policies.facts import Ask, AskedLine, Facts, Line, Sale, Tax, Tender
from policies.parser import read_policy
from policies.sales import total_minor

BOUGHT = datetime(2026, 3, 1, 12, tzinfo=UTC)
HEAD = "name: standard\neffective_from: 2026-01-01\n"


def policy(terms="", rest=""):
    """A policy whose one reason is `returned`."""
    return read_policy(f"{HEAD}reasons:\n  returned: {{{terms}}}\n{rest}")


OPEN = policy("amount_only: {}")


def tax(minor, rate="", country=""):
    return (Tax(amount_minor=minor, rate=rate, country=country),)


def line(price, quantity=1, *, id="1", **more):
    return Line(id=id, title="Mug", quantity=quantity, unit_price_minor=price, **more)


def sale(*lines, currency="USD", status="delivered", **more):
    return Sale(currency=currency, status=status, placed_at=BOUGHT, lines=lines, **more)


def tender(paid, reference="ch_1", *, outside=0, **more):
    usual = {"currency": "USD", "available_minor": paid - outside, "created_at": BOUGHT}
    return Tender(reference=reference, paid_minor=paid, unexplained_minor=outside, **usual | more)


def units(quantity=1, *, of="1", condition=""):
    return (AskedLine(line=of, quantity=quantity, condition=condition),)


class Story:
    """An order and its payments. `quote` changes nothing; `refund` also approves the plan."""

    def __init__(self, order, *tenders, under=OPEN, timezone="UTC", **facts):
        self.sale, self.policy, self.timezone, self.more = order, under, timezone, facts
        self.tenders = list(tenders)
        if not tenders and total_minor(order):
            self.tenders = [tender(total_minor(order), currency=order.currency)]
        self.plans = []
        self.outside = []
        self.reasons = {}  # by plan, where it is not the usual one

    @property
    def used(self):
        return (*self.outside, *(plan.usage for plan in self.plans))

    def facts(self, lines=(), **ask):
        tenders = list(self.tenders)
        for plan in self.plans:
            for leg in plan.legs:
                was = tenders[leg.tender]
                tenders[leg.tender] = replace(
                    was,
                    available_minor=was.available_minor - leg.amount_minor,
                    duplicate_minor=was.duplicate_minor + leg.amount_minor * plan.duplicate,
                    kept_fee_minor=was.kept_fee_minor + (0 if self.sale else kept(leg)),
                )
        asked = Ask(lines=lines, **{"reason": "returned", "requested_at": BOUGHT} | ask)
        alike = (p for p in self.plans if self.reasons.get(p, "returned") == asked.reason)
        return Facts(
            ask=asked,
            refunded_for_reason_minor=sum(plan.amount_minor for plan in alike),
            timezone=self.timezone,
            sale=self.sale,
            tenders=tuple(tenders),
            used=self.used,
            refunded_by_us_minor=sum(plan.amount_minor for plan in self.plans),
            **self.more,
        )

    def quote(self, lines=(), **ask):
        return assess(self.policy, self.facts(lines, **ask))

    def amount(self, lines=(), **ask):
        return self.quote(lines, **ask).plan.amount_minor

    def refund(self, lines=(), **ask):
        assessment = self.quote(lines, **ask)
        assert assessment.plan, failed(assessment)
        self.plans.append(assessment.plan)
        self.reasons[assessment.plan] = ask.get("reason", "returned")
        return assessment.plan.amount_minor


def kept(leg):
    return -sum(part.amount_minor for part in leg.parts if part.kind == "kept_fee")


def failed(assessment):
    return {check.name: check.effect for check in assessment.checks if not check.passed}


def detail(assessment, name):
    (found,) = (check.detail for check in assessment.checks if check.name == name)
    return found


def steps(assessment):
    return [step.amount_minor for step in assessment.plan.breakdown]


def legs(assessment):
    return [(leg.tender, leg.kind, leg.amount_minor) for leg in assessment.plan.legs]


def parts(*plans):
    """By kind, or by rate for a tax that has one."""
    totals = Counter()
    for plan in plans:
        for leg in plan.legs:
            for part in leg.parts:
                totals[part.rate or part.kind] += part.amount_minor
    return dict(totals)
