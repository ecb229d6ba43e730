"""Report a merchant's month: the operations verified, and the exceptions handled."""

from datetime import datetime

from django.utils import timezone
from pydantic import BaseModel

from core.models import Actor
from core.modes import Mode
from core.money import format_amount
from core.snapshots import snapshot
from ledger import periods
from refunddesk.finance.permissions import require_report_reader
from refunddesk.reporting import queries
from refunddesk.reporting.figures import Figure
from refunddesk.reporting.queries import Amount, DayRange, Row, Sums
from refunds.modes import default_mode

_NONE = Row("", "", 0, 0)


class Operations(BaseModel):
    kind: str
    currency: str
    verified: int
    verified_amount: str
    reversed: int
    reversed_amount: str
    net_amount: str

    @property
    def amounts(self) -> list[Amount]:
        figures = self.verified_amount, self.reversed_amount, self.net_amount
        return [Amount(amount=figure, currency=self.currency) for figure in figures]


class Exceptions(BaseModel):
    kind: str
    opened: int
    closed_by_people: int
    closed_by_itself: int


class Statement(BaseModel):  # the activity report, under the name that the API publishes
    merchant: str
    mode: Mode
    includes_test_money: bool
    month: str
    timezone: str
    counted_until: datetime
    complete: bool  # the month is over, and all of it is counted
    unauthorised: queries.Unauthorised
    verified_cases: int
    verified_operations: int
    operations: list[Operations]
    exceptions_handled: int
    exceptions: list[Exceptions]
    decisions: dict[str, int]
    breaks_resolved: int


def activity_report(month: str | None = None, *, mode: Mode | None = None, by: Actor) -> Statement:
    """Report on a month such as "2026-11", or by default on the current one."""
    require_report_reader(by)
    merchant, now = by.merchant, timezone.now()
    chosen = periods.month_of(
        merchant, periods.parse_month(month) if month else merchant.day_of(now)
    )
    days = DayRange(merchant, chosen.first_day, chosen.last_day, mode or default_mode(merchant))
    with snapshot():
        sums, until = Sums.of(days.tallies()), queries.counted_until(now)
        return Statement(
            merchant=merchant.slug,
            mode=days.mode,
            includes_test_money=days.mode.shows(live=False),
            month=str(chosen),
            timezone=merchant.timezone,
            counted_until=until,
            complete=days.end <= until,
            unauthorised=queries.summarise_unauthorised(days),
            verified_cases=sums.by_label(Figure.REACHED).get("verified", 0),
            verified_operations=sums.count(Figure.PAID),
            operations=_operations(sums),
            exceptions_handled=sums.count(Figure.HANDLED),
            exceptions=_exceptions(sums),
            decisions={"approved": 0, "rejected": 0} | sums.by_label(Figure.DECISIONS),
            breaks_resolved=queries.summarise_breaks(days, now=now).resolved,
        )


def _operations(sums: Sums) -> list[Operations]:
    paid, undone = (
        {(row.part, row.label): row for row in sums.rows[figure]}
        for figure in (Figure.PAID, Figure.REVERSED)
    )
    lines = []
    for currency, kind in sorted(paid | undone):
        out, back = paid.get((currency, kind), _NONE), undone.get((currency, kind), _NONE)
        lines.append(
            Operations(
                kind=kind,
                currency=currency,
                verified=out.times,
                verified_amount=format_amount(out.total, currency),
                reversed=back.times,
                reversed_amount=format_amount(back.total, currency),
                net_amount=format_amount(out.total - back.total, currency),
            )
        )
    return lines


def _exceptions(sums: Sums) -> list[Exceptions]:
    opened = sums.by_label(Figure.EXCEPTIONS)
    closed = {(row.label, row.part): row.times for row in sums.rows[Figure.HANDLED]}
    return [
        Exceptions(
            kind=kind,
            opened=opened.get(kind, 0),
            closed_by_people=closed.get((kind, "person"), 0),
            closed_by_itself=closed.get((kind, "itself"), 0),
        )
        for kind in sorted({*opened, *(kind for kind, _ in closed)})
    ]
