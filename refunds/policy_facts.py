"""Gather what the policy's calculator needs from a locked `RefundContext`."""

from dataclasses import replace

from django.db.models import Q

from connectors.billing import Billing
from connectors.gateway import Gateway
from connectors.kinds import GATEWAYS, kinds_of
from core.models import Actor
from policies.facts import Facts, History, Tender
from refunds.context import RefundContext
from refunds.models import Case, Payment, Receipt
from refunds.returned_goods import allocate_goods, on_its_way

_BILLERS = kinds_of(Billing)


def gather(context: RefundContext, case: Case, history: History) -> Facts:
    """Collect the facts for pricing a case, as if it had reserved nothing itself."""
    named = _resolve(context, case.payment_id)
    original, ask = context.original, case.ask
    shares = allocate_goods(context, Receipt.Status.RECEIVED, also=case) if case.needs_goods else {}
    received = shares.get(case.pk)
    holding = context.holding(but=case.pk)
    alike = {other.pk for other in context.cases if other.asked["reason"] == ask.reason}
    return Facts(
        ask=replace(
            ask,
            payment=named.reference if named else None,
            duplicate_of=original.reference if original else ask.duplicate_of,
        ),
        timezone=case.merchant.timezone,
        sale=context.sale,
        tenders=tenders_of(context, but=case.pk),
        original=_tender(context, original, case.pk) if original and original.read_at else None,
        same_payer=bool(original and any(same_payer(p, original) for p in context.paying)),
        used=context.used_up(but=case.pk),
        refunded_by_us_minor=sum(leg.amount_minor for leg in holding),
        refunded_for_reason_minor=sum(leg.amount_minor for leg in holding if leg.case_id in alike),
        received=tuple(received.lines) if received and received.lines else None,
        return_shipped=case.needs_goods and on_its_way(context, case),
        made_at=case.created_at,
        history=history,
        requester=case.requester.name if case.requester.kind == Actor.Kind.CLIENT else "",
    )


def tenders_of(context: RefundContext, *, but: str | None = None) -> tuple[Tender, ...]:
    """Describe each refundable payment for the calculator, ignoring the legs of the case `but`."""
    return tuple(_tender(context, payment, but) for payment in context.paying)


def _resolve(context: RefundContext, payment_id: int | None) -> Payment | None:
    if payment_id is None:
        return None
    payment = context.payments[payment_id]
    return context.payments.get(payment.same_as_id or payment_id, payment)


def _tender(context: RefundContext, payment: Payment, but: str | None) -> Tender:
    own = {
        c.pk for c in context.cases if c.order_id == (context.order.pk if context.order else None)
    }
    legs = [
        leg
        for leg in context.legs
        if leg.payment_id == payment.pk and leg.state in leg.HOLDING and leg.case_id != but
    ]
    outside = [r for r in context.refunds_on(payment) if not r.failed and r.leg_id is None]
    # A refund from before the payment had this order says nothing of the order's lines either.
    unplaced = [leg.amount_minor for leg in legs if leg.case_id not in own and not leg.duplicate]
    unplaced += [
        r.amount_minor
        for r in outside
        if r.unexplained or (context.order and r.usage is None and not r.duplicate)
    ]
    disputes = [dispute for dispute in context.disputes_on(payment) if dispute.takes_money]
    disputed_minor = sum(
        d.amount_minor
        for d in disputes
        if d.explained_by_id is None or (context.order and d.usage is None and not d.duplicate)
    )
    orderless = {case.pk for case in context.cases if case.order_id is None}
    parts = (part for leg in legs if leg.case_id in orderless for part in leg.parts)
    return Tender(
        reference=payment.reference,
        currency=payment.currency,
        paid_minor=payment.paid_minor,
        available_minor=payment.available_minor,
        created_at=payment.paid_at,
        smallest_minor=GATEWAYS.get(payment.connection.kind, Gateway).smallest_minor(
            payment.currency
        ),
        uncaptured=payment.uncaptured,
        manual=payment.connection.is_manual,
        unexplained_minor=sum(unplaced) + disputed_minor,
        disputed_minor=disputed_minor,
        duplicate_minor=sum(leg.amount_minor for leg in legs if leg.duplicate)
        + sum(refund.amount_minor for refund in outside if refund.duplicate)
        + sum(dispute.amount_minor for dispute in disputes if dispute.duplicate),
        kept_fee_minor=-sum(part["amount_minor"] for part in parts if part["kind"] == "kept_fee"),
        credit_balance=_BILLERS.get(payment.connection.kind, Billing).is_credit_balance(
            payment.reference
        ),
        stated_minor=_stated_minor(context, payment),
    )


def _stated_minor(context: RefundContext, payment: Payment) -> int | None:
    """Return the order's figure for a payment in another currency, which gives the rate."""
    if context.order is None or payment.currency == context.order.currency:
        return None
    links = context.order.links.filter(
        Q(payment=payment) | Q(payment__same_as=payment), current=True
    )
    return links.values_list("stated_minor", flat=True).first()


def same_payer(one: Payment, other: Payment) -> bool:
    """Say whether two payments share an order, a customer id or an email address."""
    return any(
        mine and mine == theirs
        for mine, theirs in (
            (one.order_id, other.order_id),
            (one.customer, other.customer),
            (one.email, other.email),
        )
    )
