"""Summarise a whole policy in plain words, and list the starters that come with Refunddesk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from importlib.resources import files

from policies.document import ApprovalRule, Policy, Promotion, Risk, When
from policies.wording import approvers, counted, describe_reason

STARTERS = {
    file.name.removesuffix(".yaml"): file for file in (files("policies") / "starters").iterdir()
}

_SPLITS = {
    "hold": "waits for a person, with a pro rata split proposed",
    "pro_rata": "is split pro rata",
    "manual_first": "goes to manual payments, such as gift cards, first",
    "manual_last": "goes to manual payments, such as gift cards, last",
}
_PAID_AS = {
    "refund": "as a refund",
    "cancellation": "as a cancellation",
    "store_credit": "as store credit",
    "manual": "by hand",
}


@dataclass(frozen=True)
class Passage:
    title: str
    sentences: list[str]


def describe_policy(policy: Policy) -> list[Passage]:
    return [
        Passage("Covers", list(_cover(policy))),
        *(
            Passage(_spoken(name).capitalize(), list(describe_reason(reason)))
            for name, reason in policy.reasons.items()
        ),
        Passage("Any reason", list(_general(policy))),
        Passage("Approval", list(_approval(policy))),
        Passage("Held as a risk", list(_risks(policy.risk)) or ["No risk check is on."]),
    ]


def _spoken(name: str) -> str:
    return name.replace("_", " ")


def _either(names: Sequence[str]) -> str:
    return " or ".join(map(_spoken, names))


def _cover(policy: Policy) -> Iterator[str]:
    day = policy.effective_from
    who = f" by {policy.account_type} customers" if policy.account_type else ""
    contract = f" under the contract {policy.contract}" if policy.contract else ""
    yield f"Purchases{who}{contract} from {day.day} {day:%B} {day.year}."
    yield "A request outside these terms is held for a person."


def _general(policy: Policy) -> Iterator[str]:
    if policy.final_sale_tags:
        yield f"Goods tagged {' or '.join(policy.final_sale_tags)} are final sale."
    yield f"A partial refund of an order with several payments {_SPLITS[policy.several_payments]}."
    if policy.store_credit:
        yield f"A customer who takes store credit gets {policy.store_credit.bonus} more."
    yield from map(_promotion, policy.promotions)


def _promotion(promotion: Promotion) -> str:
    if promotion.bundle:
        kept = f"one each of {', '.join(promotion.bundle)}"
    elif promotion.min_quantity is not None:
        kept = counted(promotion.min_quantity, "unit")
    else:
        kept = f"goods worth {promotion.min_spend}"
    tagged = f" on goods tagged {promotion.tag}" if promotion.tag else ""
    discount = f"The {promotion.level} discount {promotion.name}{tagged}"
    return f"{discount} stands while the customer keeps {kept}."


def _approval(policy: Policy) -> Iterator[str]:
    approval = policy.approval
    yield from map(_rule, approval.rules)
    yield f"{'Any other' if approval.rules else 'A'} held case needs 1 reviewer."
    if approval.self_approval:
        yield "People may approve their own requests, and that is recorded."
    else:
        yield "Nobody approves their own request."
    yield f"A proposal expires after {_span(approval.expires_after)}."


def _span(span: timedelta) -> str:
    seconds = int(span.total_seconds())
    units = ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))
    return next(counted(seconds // size, unit) for size, unit in units if seconds % size == 0)


def _rule(rule: ApprovalRule) -> str:
    conditions = ", ".join(_conditions(rule.when))
    which = f"A refund {conditions}" if conditions else "Every refund"
    return f"{which} needs {approvers(rule)} (rule {rule.name})."


def _conditions(when: When) -> Iterator[str]:
    if when.amount_over:
        yield f"over {when.amount_over} with earlier ones on the order, or in another currency"
    if when.reason:
        yield f"for the reason {_either(when.reason)}"
    if when.account_type:
        yield f"to a {_either(when.account_type)} customer"
    if when.exception is not None:
        yield f"{'outside' if when.exception else 'within'} the terms"
    if when.risk is not None:
        yield f"{'held' if when.risk else 'not held'} as a risk"
    if when.requester:
        yield f"requested by the client {' or '.join(when.requester)}"
    if when.requested_by:
        yield f"requested by a {when.requested_by}"
    if when.paid_as:
        yield f"paid {' or '.join(_PAID_AS[kind] for kind in when.paid_as)}"


def _risks(risk: Risk) -> Iterator[str]:
    if risk.lookalike_hours:
        yield f"A request that looks like another within {counted(risk.lookalike_hours, 'hour')}."
    if (cap := risk.max_refunds_per_customer_per_day) is not None:
        yield f"More than {counted(cap, 'request')} from a customer in one day."
    if rate := risk.refund_rate:
        orders = counted(rate.min_orders, "order")
        yield f"A customer with {orders} or more, over {rate.over} of them refunded."
    for reason, cap in risk.max_per_reason_per_year.items():
        yield f"The reason {_spoken(reason)}, given more than {counted(cap, 'time')} a year."
    if risk.max_chargebacks is not None:
        yield f"A customer with more than {counted(risk.max_chargebacks, 'chargeback')}."
    if risk.order_flags:
        yield f"An order flagged {' or '.join(risk.order_flags)}."
    if risk.contradicted_by_delivery:
        yield f"The reason {_either(risk.contradicted_by_delivery)}, for an order shown delivered."
