"""Unauthorised refunds and breaks. They are read from their own records, so they never lag."""

from collections import Counter
from datetime import datetime, timedelta
from functools import reduce
from operator import or_

from django.conf import settings
from django.db.models import Count, Q, QuerySet, Sum
from pydantic import BaseModel

from connectors.gateway import RefundStatus
from core.models import Connection, Merchant
from core.modes import Mode
from ledger.models import Break
from refunddesk.reporting.count_events import TEST_FOLLOW_UP, UNAUTHORISED
from refunddesk.reporting.spans import Span
from refunddesk.reporting.sums import Amount
from refunds.models import GatewayRefund
from refunds.modes import is_test_payment
from workflows import follow_ups
from workflows.models import FollowUp

LISTED = 5


class UnauthorisedRefund(BaseModel):
    reference: str
    amount: Amount
    created_at: datetime
    status: str
    explained: bool
    url: str


class Unauthorised(BaseModel):
    count: int
    totals: list[Amount]  # of those that did not fail
    open_follow_ups: int  # now, whenever their refunds were made
    latest: list[UnauthorisedRefund]


class Breaks(BaseModel):
    opened: int
    resolved: int
    open: int  # now, as are the next two
    overdue: int
    open_by_kind: dict[str, int]


def open_follow_ups(merchant: Merchant, mode: Mode) -> QuerySet[FollowUp]:
    return mode.select(follow_ups.still_open(merchant), TEST_FOLLOW_UP)


def all_breaks(merchant: Merchant, mode: Mode) -> QuerySet[Break]:
    return mode.select(Break.of(merchant), Q(connection__live=False))


def unauthorised_refunds(merchant: Merchant, mode: Mode) -> QuerySet[GatewayRefund]:
    """Those from before their gateway was connected are history, and nobody's fault."""
    connected = Connection.of(merchant).values_list("pk", "created_at")
    since = [
        Q(payment__connection=pk, created_at__gt=at - timedelta(seconds=1)) for pk, at in connected
    ]
    refunds = mode.select(GatewayRefund.of(merchant), is_test_payment("payment__"))
    return refunds.filter(reduce(or_, since), leg=None, same_as=None)


def unauthorised(span: Span) -> Unauthorised:
    refunds = unauthorised_refunds(span.merchant, span.mode).filter(
        created_at__gte=span.start, created_at__lt=span.end
    )
    paid = Sum("amount_minor", filter=~Q(status=RefundStatus.FAILED), default=0)
    sums = list(
        refunds.values_list("currency").annotate(Count("pk"), paid=paid).order_by("currency")
    )
    return Unauthorised(
        count=sum(count for _, count, _ in sums),
        totals=[Amount.of(int(minor), currency) for currency, _, minor in sums if minor],
        open_follow_ups=open_follow_ups(span.merchant, span.mode)
        .filter(kind__in=UNAUTHORISED)
        .count(),
        latest=[
            UnauthorisedRefund(
                reference=refund.reference,
                amount=Amount.of(refund.amount_minor, refund.currency),
                created_at=refund.created_at,
                status=refund.status,
                explained=refund.explained_by_id is not None,
                url=f"{settings.PUBLIC_URL}/payments/{refund.payment_id}/",
            )
            for refund in (refunds.order_by("-created_at", "-pk")[:LISTED] if sums else [])
        ],
    )


def breaks(span: Span, *, now: datetime) -> Breaks:
    every = all_breaks(span.merchant, span.mode)
    opened = Q(opened_at__gte=span.start, opened_at__lt=span.end)
    closed = every.filter(resolved_at__gte=span.start).aggregate(
        opened=Count("pk", filter=opened), resolved=Count("pk", filter=Q(resolved_at__lt=span.end))
    )
    kinds = list(
        every.filter(resolved_at=None)
        .values_list("kind")
        .annotate(Count("pk"), new=Count("pk", filter=opened))
        .annotate(overdue=Count("pk", filter=Q(due_at__lt=now)))
    )
    return Breaks(
        opened=closed["opened"] + sum(row[2] for row in kinds),
        resolved=closed["resolved"],
        open=sum(row[1] for row in kinds),
        overdue=sum(row[3] for row in kinds),
        open_by_kind=dict(Counter({row[0]: row[1] for row in kinds}).most_common()),
    )
