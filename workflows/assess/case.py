"""Run every check on a case, in a fixed order. Nothing here is saved."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from approvals.bounds import Allowance, bounds_for
from connectors.carrier import Progress
from connectors.gateway import PaymentStatus
from core import stored
from core.batched_reads import Rows, load_together
from core.money import Money
from policies import versions
from policies.assessing import assess
from policies.facts import History
from policies.models import PolicyVersion
from policies.results import Calculation, Check
from refunds.context import RefundContext
from refunds.customer_history import Purchases
from refunds.models import Case, Payment, RequestDetails
from refunds.policy_facts import gather
from workflows.assess import checks, holds, repeats
from workflows.assess.executor_conflicts import check_executor, connected_shops
from workflows.evaluation import NOT_CHECKED, Evaluation
from workflows.features import features

ANSWERED = "The gateway has answered."
"""Why a case that had to wait for its gateway is assessed at last."""
_AWAITED = {
    "received": "The policy pays once the goods are back.",
    "shipped": "The policy pays once the return is on its way.",
}


def payments_meant(context: RefundContext, case: Case) -> list[Payment]:
    """Return the payment that the case names, or else all that can be refunded."""
    named = context.payments[case.payment_id] if case.payment_id else None
    meant = [p for p in context.paying if named and p.pk in (named.pk, named.same_as_id)]
    return meant or context.paying


def uncleared_debit(payments: list[Payment]) -> Payment | None:
    """Return the first of these payments that is a bank debit and still pending."""
    return next((p for p in payments if p.bank_debit and p.status == PaymentStatus.PENDING), None)


def assess_case(
    context: RefundContext, case: Case, details: RequestDetails, *, now: datetime
) -> Evaluation:
    """Check the claimant, price the request by its policy, and check our records and the bounds.

    The context must be locked. A wrong claimant or an unconfirmed payment can end it before the
    policy.
    """
    identity = checks.check_identity(context, case, details)
    if identity.effect == "refuse":
        return _unassessed([identity])
    if context.order is None and not context.paying[0].currency:
        return _without_payment(identity, context.paying[0])
    if case.proposal is None and (debit := uncleared_debit(payments_meant(context, case))):
        detail = f"The bank debit {debit.reference} has not cleared. It is assessed once it has."
        return _unassessed([identity, Check("payment_confirmed", "hold", detail)], "gateway")

    allowance = Allowance(case.requester, case.merchant.day_of(now))
    shops = connected_shops(case.merchant_id)
    version, history = _policy_and_history(context, case, along=[*allowance.rows, shops])
    policy, ask = versions.rules_of(version), case.ask
    terms = policy.reasons.get(ask.reason) if policy else None
    returns_units = bool(ask.lines) or not (ask.shipping or ask.is_bare_amount)
    case.needs_goods = bool(context.order and terms and terms.wait_for and returns_units)
    facts = gather(context, case, history)
    if terms and terms.return_label_fee:
        facts = replace(facts, label_missing=features.return_label_missing(context, case, facts))
    result = assess(policy, facts)
    delivered = result.wait_for == "received" and case.parcel == Progress.DELIVERED
    unchecked = delivered and not case.accepted_holds  # an approved one needs only its receipt
    result = replace(result, wait_for=None) if unchecked else result
    currency = (
        result.plan.currency if result.plan else (context.order or context.paying[0]).currency
    )
    repaid = [context.paying[leg.tender] for leg in result.plan.legs] if result.plan else []
    bounds = bounds_for(
        allowance,
        Money(result.plan.amount_minor if result.plan else 0, currency),
        reason=ask.reason,
        on_order_minor=sum(x.amount_minor for x in context.holding(but=case.pk) if x.automatic),
        live=any(payment.live for payment in repaid or context.paying),
        now=now,
    )
    payments = payments_meant(context, case)
    own = [
        identity,
        checks.check_disputes(context, payments),
        *checks.check_rejections(context, case),
        *repeats.check_repeat(context, case, payments, result.plan),
        *check_executor(context, payments, shops),
        *checks.check_shop(context, case),
        *checks.check_records(context, payments),
        *checks.check_modes(repaid),
        *checks.check_refund_window(payments if ask.destination == "original" else [], now=now),
        *checks.check_bank_debits(payments, now=now),
        *checks.check_text(details),
        *([checks.GOODS_UNCHECKED] if unchecked else []),
    ]
    found = combine(own, result, bounds.checks)
    on_its_way = bool(case.return_asked_at and facts.return_shipped)
    return Evaluation(
        checks=found,
        policy=version,
        facts=facts,
        result=result,
        bounds=bounds,
        waiting_for=result.wait_for or "",
        decide_first=bool(
            result.wait_for and not on_its_way and holds.undecided_exceptions(case, found)
        ),
    )


def combine(own: list[Check], result: Calculation, bounds: list[Check]) -> list[Check]:
    """Put our own checks, the policy's and the requester's in the order that decides the code."""
    awaited = result.wait_for
    return [
        *own,
        *(check for check in result.checks if check.name != "approval_rule"),
        *([Check(holds.AWAITING_GOODS, "hold", _AWAITED[awaited])] if awaited else []),
        *bounds,
        *(check for check in result.checks if check.name == "approval_rule"),
    ]


def awaiting_gateway(identity: Check) -> Evaluation:
    """Return an evaluation that holds the request until its gateway answers."""
    detail = "The gateway did not answer. The request is assessed once it does."
    return _unassessed([identity, Check("payment_confirmed", "hold", detail)], "gateway")


def _without_payment(identity: Check, payment: Payment) -> Evaluation:
    if not payment.not_found:
        return awaiting_gateway(identity)
    detail = f"{payment.connection.name} does not know the payment {payment.reference}."
    return _unassessed([identity, Check("payment_confirmed", "refuse", detail)])


def _unassessed(first: list[Check], waiting_for: str = "") -> Evaluation:
    """Return an evaluation that ended early. The five bounds are listed, as not checked."""
    skipped = [Check(name, "hold", NOT_CHECKED) for name in checks.ALWAYS_LISTED]
    return Evaluation(checks=[*first, *skipped], waiting_for=waiting_for)


def _policy_and_history(
    context: RefundContext, case: Case, *, along: list[Rows[Any]]
) -> tuple[PolicyVersion | None, History]:
    """Return the purchase's policy and the customer's history, reading `along` with them.

    A case that was assessed keeps both as they were, so that later versions and cases do not count.
    """
    if case.assessment and case.assessment.facts is not None:
        load_together(context.rows.cases, *along)
        return case.assessment.policy, stored.load(History, case.assessment.facts["history"])
    paid_at = context.order.placed_at if context.order else context.paying[0].paid_at
    policy = versions.select_for_purchase(case.merchant, context.sale, paid_at=paid_at)
    purchases = Purchases(context, case)
    load_together(context.rows.cases, policy, *purchases.rows, *along)
    return policy.first(), purchases.history()
