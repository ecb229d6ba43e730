"""Read the tallies of a range of days, and its unauthorised refunds and breaks.

Tallies are a few rows a day, however many cases there are. Unauthorised refunds and breaks are read
from their own records, so they never lag.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import reduce
from itertools import accumulate
from operator import or_
from typing import NamedTuple, Self

from django.conf import settings
from django.db.models import Count, Q, QuerySet, Sum
from pydantic import BaseModel

from connectors.gateway import RefundStatus
from connectors.kinds import GATEWAYS
from core.errors import Invalid
from core.models import AuditEvent, Connection, Merchant
from core.modes import Mode
from core.money import Money, format_amount
from ledger.periods import midnight
from refunddesk.finance.queries import breaks_in_mode
from refunddesk.reporting.count_events import TEST_FOLLOW_UP, UNAUTHORISED
from refunddesk.reporting.figures import BOUNDS, Figure
from refunddesk.reporting.models import Tally, TallyMark
from refunds.models import GatewayRefund
from refunds.modes import is_test_payment
from workflows import follow_ups
from workflows.models import FollowUp

DEFAULT_DAYS = 30
MAX_DAYS = 366

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class DayRange:
    """Covers whole days in the merchant's time zone, both ends included."""

    merchant: Merchant
    first: date
    last: date
    mode: Mode

    @classmethod
    def read(
        cls, merchant: Merchant, first: str | None, last: str | None, mode: Mode, *, now: datetime
    ) -> Self:
        to = _day(last, "to") if last else merchant.day_of(now)
        since = _day(first, "from") if first else to - (DEFAULT_DAYS - 1) * _DAY
        if since > to:
            raise Invalid(f"The first day is after the last, {to}.", field="from")
        if (to - since).days >= MAX_DAYS:
            raise Invalid(f"Choose up to {MAX_DAYS} days.", field="from")
        return cls(merchant, since, to, mode)

    @property
    def days(self) -> list[date]:
        return [self.first + n * _DAY for n in range((self.last - self.first).days + 1)]

    @property
    def start(self) -> datetime:
        return midnight(self.first, self.merchant.zone)

    @property
    def end(self) -> datetime:
        return midnight(self.last + _DAY, self.merchant.zone)

    def tallies(self) -> QuerySet[Tally]:
        return self.mode.select(Tally.of(self.merchant)).filter(day__range=(self.first, self.last))


def _day(text: str, field: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = date.min
    if not 1970 <= day.year < 2200:
        raise Invalid('Write a day such as "2026-11-30".', field=field)
    return day


class Row(NamedTuple):
    label: str
    part: str
    times: int
    total: int


class Amount(BaseModel):
    amount: str
    currency: str

    @classmethod
    def of(cls, minor: int, currency: str) -> Self:
        return cls(amount=format_amount(minor, currency), currency=currency)

    def __str__(self) -> str:
        return str(Money(int(self.amount.replace(".", "")), self.currency))


class Bucket(BaseModel):
    within_seconds: float | None  # none for the last, which has no end
    count: int


class Duration(BaseModel):
    count: int
    mean_seconds: float | None
    half_within_seconds: float | None  # the bound of the median's bucket
    nine_in_ten_within_seconds: float | None
    buckets: list[Bucket]  # those that are not empty


@dataclass(frozen=True)
class Sums:
    rows: dict[str, list[Row]]

    @classmethod
    def of(cls, tallies: QuerySet[Tally]) -> Self:
        rows: dict[str, list[Row]] = {figure: [] for figure in Figure}
        grouped = tallies.values_list("figure", "label", "part").annotate(
            Sum("count"), Sum("total")
        )
        for figure, label, part, times, total in grouped.order_by("figure", "label", "part"):
            rows[figure].append(Row(label, part, int(times), int(total)))
        return cls(rows)

    def count(self, figure: Figure) -> int:
        return sum(row.times for row in self.rows[figure])

    def by_label(self, figure: Figure) -> dict[str, int]:
        """Count a figure by label, the most frequent first."""
        counts = Counter[str]()
        for row in self.rows[figure]:
            counts[row.label] += row.times
        return dict(counts.most_common())

    def histogram(self, figure: Figure, label: str = "") -> tuple[list[int], float]:
        """Return the count in each bucket, and the seconds in all of them."""
        rows = {float(row.part): row for row in self.rows[figure] if row.label == label}
        counts = [rows[bound].times if bound in rows else 0 for bound in BOUNDS]
        return counts, sum(row.total for row in rows.values()) / 1000

    def duration(self, figure: Figure, label: str = "") -> Duration:
        counts, seconds = self.histogram(figure, label)
        total, bounds = sum(counts), [*BOUNDS[:-1], None]

        def within(percent: int) -> float | None:
            running = zip(bounds, accumulate(counts), strict=True)
            return next((b for b, n in running if n and 100 * n >= percent * total), None)

        return Duration(
            count=total,
            mean_seconds=round(seconds / total, 3) if total else None,
            half_within_seconds=within(50),
            nine_in_ten_within_seconds=within(90),
            buckets=[
                Bucket(within_seconds=b, count=n) for b, n in zip(bounds, counts, strict=True) if n
            ],
        )


MAX_LISTED = 5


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


def unauthorised_refunds(merchant: Merchant, mode: Mode) -> QuerySet[GatewayRefund]:
    """Return the refunds that pay no leg, except those from before their gateway was connected."""
    connected = Connection.of(merchant).values_list("pk", "created_at")
    since = [
        Q(payment__connection=pk, created_at__gt=at - timedelta(seconds=1)) for pk, at in connected
    ]
    refunds = mode.select(GatewayRefund.of(merchant), is_test_payment("payment__"))
    return refunds.filter(reduce(or_, since), leg=None, same_as=None)


def summarise_unauthorised(days: DayRange) -> Unauthorised:
    refunds = unauthorised_refunds(days.merchant, days.mode).filter(
        created_at__gte=days.start, created_at__lt=days.end
    )
    paid = Sum("amount_minor", filter=~Q(status=RefundStatus.FAILED), default=0)
    sums = list(
        refunds.values_list("currency").annotate(Count("pk"), paid=paid).order_by("currency")
    )
    return Unauthorised(
        count=sum(count for _, count, _ in sums),
        totals=[Amount.of(int(minor), currency) for currency, _, minor in sums if minor],
        open_follow_ups=open_follow_ups(days.merchant, days.mode)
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
            for refund in (refunds.order_by("-created_at", "-pk")[:MAX_LISTED] if sums else [])
        ],
    )


def summarise_breaks(days: DayRange, *, now: datetime) -> Breaks:
    every = breaks_in_mode(days.merchant, days.mode)
    opened = Q(opened_at__gte=days.start, opened_at__lt=days.end)
    closed = every.filter(resolved_at__gte=days.start).aggregate(
        opened=Count("pk", filter=opened), resolved=Count("pk", filter=Q(resolved_at__lt=days.end))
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


def counted_until(now: datetime) -> datetime:
    """Return when the oldest uncounted event happened, or `now` if there is none."""
    position = TallyMark.objects.values_list("position", flat=True).first() or 0
    waiting = AuditEvent.all_merchants.filter(pk__gt=position).order_by("pk")
    return waiting.values_list("at", flat=True).first() or now


def has_test_money(merchant: Merchant) -> bool:
    """Say whether it has a test gateway, or test payments at a live one have been counted."""
    gateways = Connection.of(merchant).filter(kind__in=GATEWAYS, live=False)
    return gateways.exists() or Tally.of(merchant).filter(live=False).exists()
