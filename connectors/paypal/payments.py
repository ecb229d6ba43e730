"""Read a payment by the id of its order, authorisation or capture.

PayPal lists a capture's refunds only in its order, so every read ends there. When the order
shows less than the capture says went back, transaction search finds the rest.
"""

import re
from contextlib import suppress
from dataclasses import replace

from connectors.connector import NotFound, NotPermitted, Unreachable, Unsupported
from connectors.gateway import PaymentFacts, PaymentStatus, RefundFacts, RefundStatus
from connectors.http import Http
from connectors.paypal import disputes, search
from connectors.paypal.client import fetch
from connectors.paypal.objects import Movement, Order, Refund, Unit, is_id

LEG_PREFIX = "refunddesk-"

_CAPTURES = {
    **dict.fromkeys(("COMPLETED", "PARTIALLY_REFUNDED", "REFUNDED"), PaymentStatus.CAPTURED),
    **dict.fromkeys(("DECLINED", "FAILED"), PaymentStatus.FAILED),
}
_AUTHORISATIONS = {
    "CREATED": PaymentStatus.AUTHORISED,
    "VOIDED": PaymentStatus.CANCELLED,
    "EXPIRED": PaymentStatus.CANCELLED,
    "DENIED": PaymentStatus.FAILED,
}
_REFUNDS = {
    "COMPLETED": RefundStatus.SUCCEEDED,
    "FAILED": RefundStatus.FAILED,
    "CANCELLED": RefundStatus.FAILED,
}


def leg_id_in(*texts: str) -> str:
    """Find our leg's id by its prefix, as other refunds can inherit the sale's invoice id."""
    found = (re.match(rf"{LEG_PREFIX}([\w-]+)", text) for text in texts)
    return next((match[1] for match in found if match), "")


def refund_facts(refund: Refund, *, payment: str) -> RefundFacts:
    return RefundFacts(
        reference=refund.id,
        payment=payment,
        amount_minor=refund.amount.minor,
        currency=refund.amount.currency_code,
        status=_REFUNDS.get(refund.status, RefundStatus.PENDING),
        detail=refund.status_details.reason.lower(),
        marker=leg_id_in(refund.invoice_id, refund.custom_id),
        trace_number=refund.acquirer_reference_number,
        created_at=refund.create_time,
    )


def read(http: Http, reference: str) -> PaymentFacts:
    """Read a payment, trying each kind of id, as they look alike. A refund's gives its capture."""
    if not is_id(reference):
        raise NotFound("That is not a PayPal id.")
    if capture := fetch(http, Movement, "v2/payments/captures", reference):
        return _captured(http, _order_of(http, capture), capture)
    if held := fetch(http, Movement, "v2/payments/authorizations", reference):
        order = _order_of(http, held)
        if held.status not in _AUTHORISATIONS or _paid(_unit_of(order, held)):
            return _within(http, order, _unit_of(order, held), held)
        return _authorised(order, held)
    if found := fetch(http, Order, "v2/checkout/orders", reference):
        if len(found.purchase_units) != 1:
            raise Unsupported("This PayPal order has several parts. Name one capture.")
        return _within(http, found, found.purchase_units[0], None)
    refund = fetch(http, Refund, "v2/payments/refunds", reference)
    if refund and (above := refund.above("captures")):
        capture = fetch(http, Movement, "v2/payments/captures", above)
    if refund and capture:
        return _captured(http, _order_of(http, capture), capture, refund)
    raise NotFound("PayPal has no such payment.")


def _order_of(http: Http, movement: Movement) -> Order:
    order = movement.order_id and fetch(http, Order, "v2/checkout/orders", movement.order_id)
    if not order:
        raise Unsupported(
            "PayPal shows no order for this payment, so its refunds cannot be read. Refund it at"
            " PayPal."
        )
    return order


def _unit_of(order: Order, movement: Movement) -> Unit:
    for unit in order.purchase_units:
        if any(m.id == movement.id for m in unit.payments.captures + unit.payments.authorizations):
            return unit
    raise Unreachable("PayPal's order does not show this payment yet.")


def _paid(unit: Unit) -> list[Movement]:
    return [c for c in unit.payments.captures if _CAPTURES.get(c.status) != PaymentStatus.FAILED]


def _open(unit: Unit) -> list[Movement]:
    return [a for a in unit.payments.authorizations if a.status not in ("VOIDED", "DENIED")]


def _within(http: Http, order: Order, unit: Unit, held: Movement | None) -> PaymentFacts:
    """Return the one payment that an order or an authorisation stands for."""
    paid, payments = _paid(unit), unit.payments
    if len(paid) > 1 or (not paid and not held and len(_open(unit)) > 1):
        raise Unsupported("This PayPal order was paid in several parts. Name one capture.")
    if paid:
        return _captured(http, order, paid[0])
    if held := held or next(reversed(_open(unit) or payments.authorizations), None):
        return _authorised(order, held)
    if payments.captures:
        return _captured(http, order, payments.captures[-1])
    raise NotFound("This PayPal order has not been paid.")


def _facts(order: Order, movement: Movement, status: PaymentStatus) -> PaymentFacts:
    return PaymentFacts(
        reference=movement.id,
        parent="",
        status=status,
        currency=movement.amount.currency_code,
        authorised_minor=movement.amount.minor,
        captured_minor=movement.amount.minor if status == PaymentStatus.CAPTURED else 0,
        customer=order.buyer.payer_id,
        email=order.buyer.email_address,
        description=_unit_of(order, movement).description,
        created_at=movement.create_time,
    )


def _authorised(order: Order, held: Movement) -> PaymentFacts:
    facts = _facts(order, held, _AUTHORISATIONS.get(held.status, PaymentStatus.PENDING))
    others = [other for other in _open(_unit_of(order, held)) if other.id != held.id]
    return facts if others or len(order.purchase_units) > 1 else replace(facts, parent=order.id)


def _captured(http: Http, order: Order, capture: Movement, *also: Refund) -> PaymentFacts:
    unit = _unit_of(order, capture)
    facts = _facts(order, capture, _CAPTURES.get(capture.status, PaymentStatus.PENDING))
    if [paid.id for paid in _paid(unit)] == [capture.id]:  # only then do the other ids name it
        names = [held.id for held in unit.payments.authorizations]
        names += [order.id] if len(order.purchase_units) == 1 else []
        facts = replace(facts, parent=next(iter(names), ""))
        if facts.status == PaymentStatus.CAPTURED:  # until then another may take its place
            facts = replace(facts, aliases=tuple(names[1:]))
    own = [r for r in unit.payments.refunds if _capture_of(http, unit, r) == capture.id]
    returned = list({refund.id: refund for refund in (*own, *also)}.values())
    listed_minor = sum(refund.amount.minor for refund in returned)
    total_minor = _refunded_minor(capture, returned)
    if listed_minor < (1 if total_minor is None else total_minor):
        returned += _unlisted_refunds(http, capture, {refund.id for refund in returned})
    refunds = [refund_facts(r, payment=capture.id) for r in returned if not _is_reversal(r)]
    reversals = [refund_facts(r, payment=capture.id) for r in returned if _is_reversal(r)]
    return replace(
        facts,
        refunded_minor=_refunded_minor(capture, returned),
        refunds=tuple(refunds),
        disputes=disputes.against(http, facts, refunds, reversals),
    )


def _refunded_minor(capture: Movement, refunds: list[Refund]) -> int | None:
    """Return the refunded total, from the refunds' running totals. A capture says all or some."""
    if capture.status == "REFUNDED":
        return capture.amount.minor
    totals = (refund.seller_payable_breakdown.total_refunded_amount for refund in refunds)
    currency = capture.amount.currency_code
    most = max((t.minor for t in totals if t and t.currency_code == currency), default=0)
    return most or (None if capture.status == "PARTIALLY_REFUNDED" else 0)


def _unlisted_refunds(http: Http, capture: Movement, listed: set[str]) -> list[Refund]:
    """Search for refunds that the order omits. One that it cannot show yet is in the total."""
    found = []
    with suppress(NotPermitted):
        for reference in search.refunds_of(http, capture.id, since=capture.create_time):
            if reference not in listed:
                found.append(fetch(http, Refund, "v2/payments/refunds", reference))
    return [refund for refund in found if refund]


def _capture_of(http: Http, unit: Unit, refund: Refund) -> str:
    if above := refund.above("captures"):
        return above
    if len(paid := _paid(unit)) == 1:
        return paid[0].id
    whole = fetch(http, Refund, "v2/payments/refunds", refund.id)
    if whole and (above := whole.above("captures")):
        return above
    raise Unreachable("PayPal does not say which capture a refund belongs to.")


def _is_reversal(refund: Refund) -> bool:
    """Say whether this "refund" is money that PayPal itself took back."""
    ours = leg_id_in(refund.invoice_id, refund.custom_id)
    return not ours and (refund.amount.negative or refund.note_to_payer == "Payment reversed")
