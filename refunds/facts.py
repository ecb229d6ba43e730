"""Gathering what the calculator needs from a locked scope."""

from dataclasses import replace

from django.db.models import Q

from connectors.gateway import Gateway
from connectors.kinds import GATEWAYS
from core import stored
from core.models import Actor
from policies.facts import Facts, History, Tender, Usage
from refunds.history import history_of
from refunds.models import Case, Payment, Receipt
from refunds.scope import Scope


def gather(scope: Scope, case: Case) -> Facts:
    named = _resolve(scope, case.payment_id)
    original = _resolve(scope, case.duplicate_of_id)
    ask = case.ask
    receipts = receipts_for(scope, case)
    arrived = [r for r in receipts if r.status == Receipt.Status.RECEIVED]
    return Facts(
        ask=replace(
            ask,
            payment=named.reference if named else None,
            duplicate_of=original.reference if original else ask.duplicate_of,
        ),
        timezone=case.merchant.timezone,
        sale=scope.sale,
        tenders=tenders_of(scope, but=case.pk),
        original=_tender(scope, original, case.pk) if original and original.read_at else None,
        same_payer=bool(original and any(_same_payer(p, original) for p in scope.paying)),
        used=used_up(scope, but=case.pk),
        refunded_by_us_minor=sum(leg.amount_minor for leg in scope.holding(but=case.pk)),
        received=tuple(line for r in arrived for line in r.lines) if arrived else None,
        return_shipped=bool(receipts),
        history=_history(scope, case),
        requester=case.requester.name if case.requester.kind == Actor.Kind.CLIENT else "",
    )


def tenders_of(scope: Scope, *, but: str | None = None) -> tuple[Tender, ...]:
    return tuple(_tender(scope, payment, but) for payment in scope.paying)


def used_up(scope: Scope, *, but: str | None = None) -> tuple[Usage, ...]:
    if scope.order is None:
        return ()
    ours = [c.usage for c in scope.cases if c.order_id == scope.order.pk and c.pk != but]
    theirs = [refund.usage for refund in scope.refunds if refund.live]
    return tuple(stored.load(Usage, usage) for usage in ours + theirs if usage is not None)


def _resolve(scope: Scope, payment_id: int | None) -> Payment | None:
    if payment_id is None:
        return None
    payment = scope.payments[payment_id]
    return scope.payments.get(payment.same_as_id or payment_id, payment)


def _tender(scope: Scope, payment: Payment, but: str | None) -> Tender:
    own = {c.pk for c in scope.cases if c.order_id == (scope.order.pk if scope.order else None)}
    legs = [
        leg
        for leg in scope.legs
        if leg.payment_id == payment.pk and leg.state in leg.HOLDING and leg.case_id != but
    ]
    outside = [r for r in scope.refunds_on(payment) if r.live and r.bypassed_approval]
    # A refund from before the payment had this order says nothing of the order's lines either.
    unplaced = [leg.amount_minor for leg in legs if leg.case_id not in own and not leg.duplicate]
    unplaced += [
        r.amount_minor
        for r in outside
        if r.unexplained or (scope.order and r.usage is None and not r.duplicate)
    ]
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
        unexplained_minor=sum(unplaced),
        duplicate_minor=sum(leg.amount_minor for leg in legs if leg.duplicate)
        + sum(refund.amount_minor for refund in outside if refund.duplicate),
    )


def _same_payer(one: Payment, other: Payment) -> bool:
    return any(
        mine and mine == theirs
        for mine, theirs in (
            (one.order_id, other.order_id),
            (one.customer, other.customer),
            (one.email, other.email),
        )
    )


def receipts_for(scope: Scope, case: Case) -> list[Receipt]:
    """Its own; and, for a new case, those of its goods that no living case has counted."""
    if scope.order is None:
        return []
    if case.assessment_id:
        return list(case.receipts.order_by("pk"))
    ask = case.ask
    if ask.is_bare_amount or (ask.shipping and not ask.lines):
        return []
    asked = {line.line for line in ask.lines}
    unclaimed = scope.order.receipts.filter(Q(case=None) | Q(case__state__in=Case.ABANDONED))
    return [
        receipt
        for receipt in unclaimed.order_by("pk")
        if not asked or any(line.line in asked for line in receipt.lines)
    ]


def _history(scope: Scope, case: Case) -> History:
    """As it stood at the first assessment, so that later cases do not count against this one."""
    if case.assessment and case.assessment.facts:
        return stored.load(History, case.assessment.facts["history"])
    return history_of(scope, case)
