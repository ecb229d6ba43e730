"""Serve Prometheus metrics from the database, so that every process gives the same answer."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import accumulate
from typing import Any

from django.db.models import Count, Min, QuerySet
from django.utils import timezone
from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from core.models import Merchant
from core.modes import Mode
from core.money import DECIMALS
from core.snapshots import snapshot
from ledger.models import Break
from refunddesk import heartbeat
from refunddesk.finance.queries import breaks_in_mode
from refunddesk.reporting import queries
from refunddesk.reporting.count_cases import STAGES
from refunddesk.reporting.figures import BOUNDS, Figure
from refunddesk.reporting.models import Tally
from refunddesk.reporting.queries import Sums
from refunds.models import Case
from refunds.modes import default_mode
from workflows import follow_ups, outbox
from workflows.job_kinds import Queue

_COUNTERS: dict[Figure, tuple[str, str, str, str]] = {
    # The name, the meaning, and what the tally's label and part are called.
    Figure.REQUESTS: ("requests", "Requests; people's have no client.", "verdict", "client"),
    Figure.REACHED: ("cases", "Cases that reached a state.", "state", ""),
    Figure.FAILED_CHECKS: ("failed_checks", "Checks that a new request failed.", "check", ""),
    Figure.DUPLICATES: ("duplicates_caught", "Requests stopped as repeats.", "kind", ""),
    Figure.EXCEPTIONS: ("exceptions", "Follow-ups opened.", "kind", ""),
    Figure.HANDLED: ("exceptions_handled", "Follow-ups closed.", "kind", "closed_by"),
    Figure.DECISIONS: ("decisions", "Held cases that people decided.", "decision", ""),
    Figure.CORRECTIONS: ("corrections", "Corrections to cases.", "kind", ""),
    Figure.ESCALATIONS: ("escalations", "Cases escalated.", "cause", ""),
    Figure.UNDO_ATTEMPTS: ("undo_attempts", "Attempts to undo a sent refund.", "", ""),
    Figure.PAID: ("operations_verified", "Legs verified.", "kind", "currency"),
    Figure.REVERSED: ("operations_reversed", "Legs that failed later.", "kind", "currency"),
    Figure.DISPUTED: ("refunds_later_disputed", "Disputes after our refund.", "", "currency"),
    Figure.CALLS: ("gateway_calls", "Calls to send money.", "connection", "outcome"),
}
_AMOUNTS = {Figure.PAID: "verified", Figure.REVERSED: "reversed"}
_HISTOGRAMS = {
    Figure.REVIEW_TIME: ("review", "Time spent proposed before people decided."),
    Figure.CONFIRMATION_TIME: ("approval_to_verified", "From approval to verified."),
    Figure.SETTLEMENT_TIME: ("approval_to_settlement", "From approval to a report's row."),
    Figure.RETURN_LAG: ("return_lag", "From approval to the goods' receipt."),
    Figure.RESTOCK_LAG: ("restock_lag", "From when stock was due back until its system took it."),
    Figure.GATEWAY_LATENCY: ("gateway_latency", "One call to send money."),
}
_FROM_ZERO: dict[Figure, list[tuple[str, str]]] = {
    Figure.REACHED: [(stage, "") for stage in STAGES],
    Figure.UNDO_ATTEMPTS: [("", "")],
}


class _Database(Collector):
    def __init__(self, mode: Mode | None) -> None:
        self.mode = mode

    def collect(self) -> Iterable[Metric]:
        now = timezone.now()
        with snapshot():
            merchants = list(Merchant.objects.filter(practice=False).order_by("slug"))
            modes = {merchant: self.mode or default_mode(merchant) for merchant in merchants}
            sums = {m.slug: Sums.of(mode.select(Tally.of(m))) for m, mode in modes.items()}
            return [*_present(modes), *_counters(sums), *_histograms(sums), *_background(now)]


def exposition(mode: Mode | None = None) -> bytes:
    return generate_latest(_Database(mode))


def _counters(sums: dict[str, Sums]) -> Iterator[Metric]:
    for figure, (name, meaning, label, part) in _COUNTERS.items():
        names = ["merchant", *filter(None, (label, part))]
        counter = CounterMetricFamily(f"refunddesk_{name}", meaning, labels=names)
        for slug, own in sums.items():
            counts = dict.fromkeys(_FROM_ZERO.get(figure, []), 0)
            counts |= {(row.label, row.part): row.times for row in own.rows[figure]}
            for key, count in counts.items():
                values = [value for value, named in zip(key, (label, part), strict=True) if named]
                counter.add_metric([slug, *values], count)
        yield counter
    for figure, name in _AMOUNTS.items():
        names = ["merchant", "kind", "currency"]
        counter = CounterMetricFamily(f"refunddesk_{name}_amount", "Major units.", labels=names)
        for slug, own in sums.items():
            for row in own.rows[figure]:
                counter.add_metric(
                    [slug, row.label, row.part], row.total / 10 ** DECIMALS[row.part]
                )
        yield counter


def _histograms(sums: dict[str, Sums]) -> Iterator[Metric]:
    for figure, (name, meaning) in _HISTOGRAMS.items():
        names = ["merchant", "connection"] if figure == Figure.GATEWAY_LATENCY else ["merchant"]
        histogram = HistogramMetricFamily(f"refunddesk_{name}_seconds", meaning, labels=names)
        for slug, own in sums.items():
            for label in own.by_label(figure) if "connection" in names else [""]:
                counts, seconds = own.histogram(figure, label)
                buckets = list(zip(map(floatToGoString, BOUNDS), accumulate(counts), strict=True))
                histogram.add_metric([slug, label][: len(names)], buckets, seconds)
        yield histogram


def _gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"refunddesk_{name}", meaning, labels=labels)


def _present(modes: dict[Merchant, Mode]) -> list[Metric]:
    now = timezone.now()
    outside = _gauge("unauthorised_refunds", "Refunds made with no approval.", "merchant")
    halted = _gauge("halted", "1 while sending is halted.", "merchant")
    cases = _gauge("open_cases", "Cases that are not done.", "merchant", "state")
    waiting = _gauge("open_follow_ups", "Open follow-ups.", "merchant", "kind")
    late = _gauge("overdue_follow_ups", "Open follow-ups past their deadline.", "merchant")
    breaks = _gauge("open_breaks", "Open reconciliation breaks.", "merchant", "kind")
    tests = _gauge("includes_test_money", "1 if the other series count test money.", "merchant")
    for merchant, mode in modes.items():
        slug, still_open = merchant.slug, queries.open_follow_ups(merchant, mode)
        open_cases = mode.select(Case.of(merchant)).filter(state__in=Case.OPEN)
        open_breaks = breaks_in_mode(merchant, mode).filter(resolved_at=None)
        tests.add_metric([slug], mode.shows(live=False))
        outside.add_metric([slug], queries.unauthorised_refunds(merchant, mode).count())
        halted.add_metric([slug], merchant.halted_at is not None)
        late.add_metric([slug], still_open.filter(due_at__lt=now).count())
        for gauge, rows, field, known in (
            (cases, open_cases, "state", sorted(Case.OPEN)),
            (waiting, still_open, "kind", follow_ups.Kind.values),
            (breaks, open_breaks, "kind", Break.Kind.values),
        ):
            counts = _counted(rows, field)
            for value in known:
                gauge.add_metric([slug, str(value)], counts.get(value, 0))
    return [outside, halted, cases, waiting, late, breaks, tests]


def _counted(rows: QuerySet[Any], field: str) -> dict[str, int]:
    return dict(rows.values_list(field).annotate(count=Count("*")).order_by())


def _background(now: datetime) -> list[Metric]:
    jobs = _gauge("jobs_due", "Jobs that wait for a worker.", "lane")
    delay = _gauge("job_delay_seconds", "How long the oldest of them has waited.", "lane")
    due = outbox.due(now).values_list("queue").annotate(Count("pk"), Min("due_at"))
    waiting = {queue: (count, since) for queue, count, since in due}
    for queue in Queue:
        count, since = waiting.get(queue, (0, now))
        jobs.add_metric([queue], count)
        delay.add_metric([queue], (now - since).total_seconds())
    behind = _gauge("tally_delay_seconds", "The age of the oldest event not yet counted.")
    behind.add_metric([], max((now - queries.counted_until(now)).total_seconds(), 0))
    swept = _gauge("sweep_age_seconds", "How long ago the sweep ran; absent if it never has.")
    if last := heartbeat.last_sweep():
        swept.add_metric([], max((now - last).total_seconds(), 0))
    return [jobs, delay, behind, swept]
