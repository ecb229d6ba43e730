"""Put single rules of a policy into plain words, for checks and summaries."""

from collections.abc import Iterator, Sequence

from policies.document import ApprovalRule, Fee, Reason

_WINDOW_STARTS = {
    "delivery": "delivery, or else purchase",
    "last_delivery": "the last delivery, or else purchase",
    "purchase": "purchase",
}
_SHIPPING = {
    "never": "Shipping is not refunded",
    "when_all_returned": "Shipping is refunded once every unit has come back",
    "always": "Shipping is refunded",
}
_UNUSED = {"daily": "days are", "monthly": "whole months are", "exact": "time is"}
_WAITS = {"received": "have been received", "shipped": "are on their way back"}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(items: Sequence[str], *, shown: int = 5) -> str:
    """Join the first few items and count the rest, since an order can have thousands of lines."""
    more = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + more


def describe_shipping(reason: Reason) -> str:
    capped = reason.shipping_max and reason.shipping != "never"
    return _SHIPPING[reason.shipping] + (f", up to {reason.shipping_max}." if capped else ".")


def describe_reason(reason: Reason) -> Iterator[str]:
    if reason.window_days is None:
        yield "There is no time limit."
    else:
        start = _WINDOW_STARTS[reason.window_from]
        yield f"Ask within {counted(reason.window_days, 'day')} of {start}."
    if reason.order_status:
        yield f"The order must be {' or '.join(reason.order_status)}."
    if reason.duplicate_payment:
        hours = reason.duplicate_payment.within_hours
        within = f" within {counted(hours, 'hour')}" if hours else ""
        yield f"A second payment of the same amount{within} is refunded whole."
    else:
        yield from _describe_amount(reason)
    if reason.allow_final_sale:
        yield "Final-sale goods are covered."
    if reason.wait_for:
        yield f"The refund waits until the goods {_WAITS[reason.wait_for]}."
        yield f"The customer has {counted(reason.return_within_days, 'day')} to send them."
    if reason.cancel_subscription:
        yield "The subscription is cancelled."
    if reason.refund_within_days is not None:
        yield f"The refund is due within {counted(reason.refund_within_days, 'day')}."


def _describe_amount(reason: Reason) -> Iterator[str]:
    if reason.prorate:
        days = reason.notice_days
        notice = f", after {counted(days, 'day')} of notice" if days else ""
        yield f"Unused {_UNUSED[reason.prorate]} refunded{notice}."
    if reason.backdate_days is not None:
        yield f"A cancellation may be backdated {counted(reason.backdate_days, 'day')}."
    if reason.early_termination_fee:
        yield f"The early termination fee is {_fee(reason.early_termination_fee)}."
    if reason.restocking_fee:
        yield f"The restocking fee is {_fee(reason.restocking_fee)}."
    for override in reason.restocking_overrides:
        tagged = f" tagged {override.tag}" if override.tag else ""
        state = f" that are {override.condition}" if override.condition else ""
        yield f"For goods{tagged}{state}, the restocking fee is {_fee(override.fee)}."
    if reason.return_label_fee:
        yield f"The return label costs {reason.return_label_fee}."
    if reason.discounts == "take_back":
        yield "A discount is taken back when the goods kept no longer earn it."
    yield describe_shipping(reason)
    if rule := reason.amount_only:
        yield "An amount may be refunded without naming items."
        if rule.max:
            scope = "a refund" if rule.max_per_order else "on one purchase"
            yield f"More than {rule.max} {scope} for this reason needs approval."
        if rule.max_per_order:
            yield f"More than {rule.max_per_order} in all refunds on an order needs approval."


def _fee(fee: Fee) -> str:
    if fee.percent:
        return str(fee.percent)
    return f"{fee.per_unit} a unit" if fee.per_unit else f"{fee.flat} a refund"


def approvers(rule: ApprovalRule) -> str:
    return " and ".join(f"{need.count} {need.role}" for need in rule.require)


def describe_rule(rule: ApprovalRule) -> str:
    over = f" over {rule.when.amount_over}" if rule.when.amount_over else ""
    return f"Under the rule {rule.name}, a refund{over} needs approval by {approvers(rule)}."
