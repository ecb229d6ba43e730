"""The approval matrix: which rules match a case, and whom they call for."""

from collections.abc import Sequence
from typing import NamedTuple

from policies.document import ApprovalRule, When
from policies.facts import Facts
from policies.results import Check, Plan, RequiredApprover
from policies.wording import listing

_ONE_REVIEWER = (RequiredApprover(role="reviewer", count=1),)


class Standing(NamedTuple):
    """What the other checks made of a case."""

    exception: bool
    risk: bool


def matches(when: When, facts: Facts, plan: Plan, standing: Standing) -> bool:
    account_type = facts.sale.account_type if facts.sale else "consumer"
    return (
        (when.reason is None or facts.ask.reason in when.reason)
        and (when.account_type is None or account_type in when.account_type)
        and when.exception in (None, standing.exception)
        and when.risk in (None, standing.risk)
        and (when.requester is None or facts.requester in when.requester)
        and when.requested_by in (None, "client" if facts.requester else "person")
        and (when.paid_as is None or any(leg.kind in when.paid_as for leg in plan.legs))
        and _is_over(when, facts, plan)
    )


def _is_over(when: When, facts: Facts, plan: Plan) -> bool:
    """Neither splitting a refund nor using an unlisted currency slips under the rule."""
    most = when.amount_over.minor(plan.currency) if when.amount_over else None
    bonus_minor = sum(leg.bonus_minor for leg in plan.legs)
    return most is None or plan.amount_minor + bonus_minor + facts.refunded_by_us_minor > most


def seats(rules: Sequence[ApprovalRule]) -> tuple[RequiredApprover, ...]:
    counts: dict[str, int] = {}
    for rule in rules:
        for requirement in rule.require:
            counts[requirement.role] = max(counts.get(requirement.role, 0), requirement.count)
    return (
        tuple(RequiredApprover(role=role, count=count) for role, count in counts.items())
        or _ONE_REVIEWER
    )


def check_rules(matched: Sequence[ApprovalRule]) -> Check:
    if not matched:
        return Check("approval_rule", "pass", "No approval rule matches.")
    names = listing([rule.name for rule in matched])
    return Check("approval_rule", "hold", f"The policy calls for approval under: {names}.")
