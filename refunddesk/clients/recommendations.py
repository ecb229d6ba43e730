"""Recording what would have been issued, for a request that was held."""

from dataclasses import replace

from django.db.models import Q, Sum

from approvals.bounds import Bounds
from core.models import Actor
from policies import quorum, versions
from policies.document import When
from refunddesk.clients.models import Recommendation
from refunds.context import RefundContext
from refunds.models import Case
from workflows.evaluation import Evaluation


def record(context: RefundContext, case: Case, evaluation: Evaluation) -> None:
    """Only if nothing about the case itself calls for a person."""
    bounds = evaluation.bounds
    if (
        case.requester.kind != Actor.Kind.CLIENT
        or bounds is None
        or not _is_routine(evaluation, bounds)
    ):
        return
    Recommendation.all_merchants.create(
        merchant=case.merchant,
        case=case,
        client_id=case.requester_id,
        day=bounds.day,
        reason=case.ask.reason,
        amount_minor=bounds.amount.minor,
        currency=bounds.amount.currency,
        would_issue=_would_fit(context, case, bounds),
    )


def _is_routine(evaluation: Evaluation, bounds: Bounds) -> bool:
    """An approval rule that matches everything is how a policy runs a pilot, so it is set aside."""
    aside = {check.name for check in bounds.checks} | {"awaiting_goods", "approval_rule"}
    policy, facts, plan = versions.rules_of(evaluation.policy), evaluation.facts, evaluation.plan
    if not (
        policy and facts and plan and all(c.passed or c.name in aside for c in evaluation.checks)
    ):
        return False
    conditions = (rule.when for rule in policy.approval.rules if rule.when != When())
    return not any(quorum.matches(w, facts, plan, exception=False, risk=False) for w in conditions)


def _would_fit(context: RefundContext, case: Case, bounds: Bounds) -> bool:
    """The limits are judged as if every earlier one that would have been issued had been."""
    remaining = bounds.remaining
    if remaining.unbounded or (bounds.reasons and case.ask.reason not in bounds.reasons):
        return False
    earlier = Recommendation.of(case.merchant).filter(would_issue=True, currency=remaining.currency)
    here = {c.pk for c in context.cases if c.state not in Case.ABANDONED} - context.test_only_cases
    on_order = earlier.filter(case__in=here).aggregate(sum=Sum("amount_minor", default=0))
    today = earlier.filter(day=bounds.day, case__live=remaining.live).aggregate(
        own=Sum("amount_minor", filter=Q(client=case.requester_id), default=0),
        all=Sum("amount_minor", default=0),
    )
    imagined = replace(
        remaining,
        lacking="",
        on_order_minor=remaining.on_order_minor + int(on_order["sum"]),
        today_minor=remaining.today_minor + int(today["own"]),
        all_today_minor=remaining.all_today_minor + int(today["all"]),
    )
    return all(check.passed for check in imagined.checks("", bounds.amount.minor))
