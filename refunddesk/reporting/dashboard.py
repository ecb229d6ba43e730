"""Build the dashboard, in the one form that the page, the command and the API share."""

from datetime import date, datetime

from django.utils import timezone
from pydantic import BaseModel

from core.models import Actor
from core.modes import Mode
from core.snapshots import snapshot
from refunddesk.finance.permissions import require_report_reader
from refunddesk.reporting import queries
from refunddesk.reporting.count_cases import STAGES
from refunddesk.reporting.figures import Figure
from refunddesk.reporting.queries import Amount, DayRange, Duration, Sums
from refunds.modes import default_mode


class Counts(BaseModel):
    proposed: int
    approved: int
    submitted: int
    verified: int
    exceptions: int
    corrections: int


class Verdicts(BaseModel):
    client: str | None  # none: people, at the desk
    issued: int = 0
    held: int = 0
    refused: int = 0

    @property
    def total(self) -> int:
        return self.issued + self.held + self.refused


class DailyVerdicts(Verdicts):
    day: date


class Gateway(BaseModel):
    connection: str
    outcomes: dict[str, int]
    latency: Duration


class Disputed(BaseModel):
    count: int
    totals: list[Amount]


class Dashboard(BaseModel):
    merchant: str
    mode: Mode
    includes_test_money: bool
    timezone: str
    first_day: date
    last_day: date
    counted_until: datetime
    unauthorised: queries.Unauthorised
    undo_attempts: int
    counts: Counts
    requests_by_client: list[Verdicts]
    requests_by_day: list[DailyVerdicts]  # for each client that asked on that day
    failed_checks: dict[str, int]
    duplicates_caught: dict[str, int]
    exceptions: dict[str, int]
    corrections: dict[str, int]
    escalations: dict[str, int]
    review_time: Duration
    approval_to_verified: Duration
    approval_to_settlement: Duration
    return_lag: Duration
    restock_lag: Duration
    gateways: list[Gateway]
    refunds_later_disputed: Disputed
    breaks: queries.Breaks


def dashboard(
    first: str | None = None, last: str | None = None, *, mode: Mode | None = None, by: Actor
) -> Dashboard:
    require_report_reader(by)
    now = timezone.now()
    days = DayRange.read(by.merchant, first, last, mode or default_mode(by.merchant), now=now)
    with snapshot():
        sums = Sums.of(days.tallies())
        reached, disputed = sums.by_label(Figure.REACHED), sums.rows[Figure.DISPUTED]
        return Dashboard(
            merchant=by.merchant.slug,
            mode=days.mode,
            includes_test_money=days.mode.shows(live=False),
            timezone=by.merchant.timezone,
            first_day=days.first,
            last_day=days.last,
            counted_until=queries.counted_until(now),
            unauthorised=queries.summarise_unauthorised(days),
            undo_attempts=sums.count(Figure.UNDO_ATTEMPTS),
            counts=Counts(
                **{stage: reached.get(stage, 0) for stage in STAGES},
                exceptions=sums.count(Figure.EXCEPTIONS),
                corrections=sums.count(Figure.CORRECTIONS),
            ),
            requests_by_client=_by_client(sums),
            requests_by_day=_by_day(days),
            failed_checks=sums.by_label(Figure.FAILED_CHECKS),
            duplicates_caught=sums.by_label(Figure.DUPLICATES),
            exceptions=sums.by_label(Figure.EXCEPTIONS),
            corrections=sums.by_label(Figure.CORRECTIONS),
            escalations=sums.by_label(Figure.ESCALATIONS),
            review_time=sums.duration(Figure.REVIEW_TIME),
            approval_to_verified=sums.duration(Figure.CONFIRMATION_TIME),
            approval_to_settlement=sums.duration(Figure.SETTLEMENT_TIME),
            return_lag=sums.duration(Figure.RETURN_LAG),
            restock_lag=sums.duration(Figure.RESTOCK_LAG),
            gateways=_gateways(sums),
            refunds_later_disputed=Disputed(
                count=sums.count(Figure.DISPUTED),
                totals=[Amount.of(row.total, row.part) for row in disputed],
            ),
            breaks=queries.summarise_breaks(days, now=now),
        )


def _by_client(sums: Sums) -> list[Verdicts]:
    found: dict[str, dict[str, int]] = {}
    for row in sums.rows[Figure.REQUESTS]:
        found.setdefault(row.part, {})[row.label] = row.times
    clients = [Verdicts(client=name or None, **counts) for name, counts in found.items()]
    return sorted(clients, key=lambda each: (-each.total, each.client or ""))


def _by_day(days: DayRange) -> list[DailyVerdicts]:
    found: dict[tuple[date, str], dict[str, int]] = {}
    rows = days.tallies().filter(figure=Figure.REQUESTS)
    for day, client, verdict, count in rows.values_list("day", "part", "label", "count"):
        found.setdefault((day, client), {})[verdict] = count
    return [
        DailyVerdicts(day=day, client=client or None, **counts)
        for (day, client), counts in sorted(found.items())
    ]


def _gateways(sums: Sums) -> list[Gateway]:
    return [
        Gateway(
            connection=name,
            outcomes={row.part: row.times for row in sums.rows[Figure.CALLS] if row.label == name},
            latency=sums.duration(Figure.GATEWAY_LATENCY, name),
        )
        for name in sums.by_label(Figure.CALLS)
    ]
