"""Record the outside facts that a proposal rests on. When they change, it is stale."""

from collections.abc import Collection
from typing import Any

from connectors.gateway import UNLISTED_REFUND
from core.money import Money
from refunds.context import RefundContext
from refunds.models import Payment
from refunds.unlisted_refunds import holds_on, unexplained_minor

Preconditions = dict[str, Any]


def preconditions_of(context: RefundContext) -> Preconditions:
    """Snapshot the order's revision, and each payment's amount, outside refunds and disputes."""
    return {
        "order": context.order.revision if context.order else None,
        "payments": {
            str(payment.pk): _of_payment(context, payment) for payment in _watched(context)
        },
    }


def _watched(context: RefundContext) -> list[Payment]:
    """Return the refundable payments, and a duplicate's original, which must stay unrefunded."""
    extra = context.original and context.original not in context.paying
    return [*context.paying, context.original] if context.original and extra else context.paying


def _of_payment(context: RefundContext, payment: Payment) -> dict[str, Any]:
    return {
        "paid": [payment.paid_minor, payment.currency, payment.uncaptured],
        "outside": {
            refund.reference: refund.amount_minor
            for refund in context.refunds_on(payment)
            if not refund.failed and refund.leg_id is None
        },
        "disputes": {d.reference: str(d.status) for d in context.disputes_on(payment)},
        **({"credited": [*payment.credited]} if payment.credited else {}),
        **({"holds": holds} if (holds := holds_on(context, payment)) else {}),
        **({"unlisted": minor} if (minor := unexplained_minor(context, payment)) else {}),
    }


def changes_since(
    before: Preconditions, context: RefundContext, *, ignore: Collection[int] = ()
) -> list[str]:
    """List in plain words what differs from a snapshot. The payments in `ignore` are skipped."""
    now = preconditions_of(context)
    changes = []
    if before["order"] != now["order"]:
        changes.append("The order was changed.")
    elif before["payments"].keys() != now["payments"].keys():
        changes.append("The gateway knows the payment under another id.")
    for payment in _watched(context):
        old, new = before["payments"].get(str(payment.pk)), now["payments"][str(payment.pk)]
        if old and payment.pk not in ignore:
            changes += _payment_changes(payment, old, new)
    return changes


def _payment_changes(payment: Payment, old: dict[str, Any], new: dict[str, Any]) -> list[str]:
    changes = []
    if old["paid"] != new["paid"]:
        how = "authorised" if payment.uncaptured else "captured"
        paid = Money(payment.paid_minor, payment.currency)
        changes.append(f"The gateway now shows {paid} {how} on {payment.reference}.")
    for reference, minor in new["outside"].items():
        if old["outside"].get(reference) != minor:
            amount = Money(minor, payment.currency)
            changes.append(f"{amount} was refunded outside Refunddesk ({reference}).")
    for reference in sorted(old["outside"].keys() - new["outside"].keys()):
        changes.append(f"The refund {reference} no longer counts as an outside refund.")
    for reference, status in new["disputes"].items():
        if old["disputes"].get(reference) != status:
            changes.append(f"The dispute {reference} now has the status {status}.")
    changes += [each for each in new.get("credited", ()) if each not in old.get("credited", ())]
    grew = new.get("unlisted", 0) > old.get("unlisted", 0)
    for name, sentence in new.get("holds", {}).items():
        if name not in old.get("holds", ()) or (grew and name == UNLISTED_REFUND):
            changes.append(sentence)
    return changes
