"""Money that a gateway's own total counts as refunded, though its list of refunds lacks it."""

from collections.abc import Iterable

from connectors.gateway import UNLISTED_REFUND
from core.money import Money
from refunds.context import RefundContext
from refunds.models import Dispute, GatewayRefund, LegKind, LegState, Payment

_MAY_HAVE_PAID = (LegState.SENDING, LegState.UNKNOWN)


def unlisted_minor(
    payment: Payment, refunds: Iterable[GatewayRefund], disputes: Iterable[Dispute]
) -> int:
    """Return the part of the gateway's total that nothing which we have seen accounts for."""
    return max((payment.gateway_refunded_minor or 0) - _seen_minor(refunds, disputes), 0)


def unexplained_minor(context: RefundContext, payment: Payment) -> int:
    """Return what is unlisted and cannot be a refund of ours that the list has yet to show.

    It is 1 if the gateway says only that some was refunded, and nothing accounts for any.
    """
    total_minor = payment.gateway_refunded_minor
    if total_minor == 0:
        return 0
    seen_minor = _seen_minor(context.refunds_on(payment), context.disputes_on(payment))
    seen_minor += sum(
        leg.amount_minor
        for leg in context.legs
        if leg.payment_id == payment.pk
        and leg.kind == LegKind.REFUND
        and leg.state in _MAY_HAVE_PAID
        and not context.refund_of(leg)
    )
    return max((1 if total_minor is None else total_minor) - seen_minor, 0)


def holds_on(context: RefundContext, payment: Payment) -> dict[str, str]:
    """Return the gateway's reasons to hold a refund of this payment, by the name of each check."""
    holds: dict[str, str] = dict(payment.holds)
    if minor := unexplained_minor(context, payment):
        part = "part" if payment.gateway_refunded_minor is None else Money(minor, payment.currency)
        holds[UNLISTED_REFUND] = (
            f"{payment.connection.name} counts {part} of {payment.reference} as refunded,"
            " but lists no such refund. Look there for what it was."
        )
    return holds


def _seen_minor(refunds: Iterable[GatewayRefund], disputes: Iterable[Dispute]) -> int:
    """A total may or may not count failed refunds and reversals, so both can account for it."""
    taken_minor = sum(dispute.amount_minor for dispute in disputes if dispute.takes_money)
    return taken_minor + sum(refund.amount_minor for refund in refunds)
