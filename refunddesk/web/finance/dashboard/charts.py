"""Lays out the charts. Widths are percentages, so that text keeps its size on a phone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count

from refunddesk.reporting.dashboard import DailyVerdicts
from refunddesk.reporting.figures import BOUNDS
from refunddesk.reporting.queries import Duration
from refunddesk.web.common.words import label
from refunds.models import Verdict

FLOOR, PLOT = 176, 160
"""In pixels: where the columns stand, and the height of the tallest that could be."""
MAX_COLUMNS = 92
GRID_LINES = 4
SPARK = 28

_UNITS = ((86400, "d"), (3600, "h"), (60, "min"), (1, "s"), (0.001, "ms"))


@dataclass(frozen=True)
class Block:
    kind: str
    y: float
    height: float


@dataclass(frozen=True)
class Column:
    name: str
    counts: dict[str, int]
    x: float
    blocks: list[Block]


@dataclass(frozen=True)
class Stacks:
    unit: str  # day or week
    columns: list[Column]
    width: float
    grid: list[tuple[int, int]]  # a value, and its height in the picture
    ticks: list[tuple[float, str, str]]  # a place, a name, and how it is anchored
    totals: dict[str, int]


def stacks(rows: Sequence[DailyVerdicts], first: date, last: date) -> Stacks:
    days = (last - first).days + 1
    size = 1 if days <= MAX_COLUMNS else 7
    starts = [first + timedelta(days=n) for n in range(0, days, size)]
    counts = [dict.fromkeys(Verdict.values, 0) for _ in starts]
    for row in rows:
        for verdict in Verdict.values:
            counts[(row.day - first).days // size][verdict] += getattr(row, verdict)
    step, slot = _step(max(sum(each.values()) for each in counts)), 100 / len(starts)
    width = min(slot * 0.76, 8)
    columns = [
        Column(
            f"{start.day} {start:%b}",
            each,
            round((n + 0.5) * slot - width / 2, 2),
            _blocks(each, PLOT / (step * GRID_LINES)),
        )
        for n, (start, each) in enumerate(zip(starts, counts, strict=True))
    ]
    return Stacks(
        unit="day" if size == 1 else "week",
        columns=columns,
        width=round(width, 2),
        grid=[(step * n, FLOOR - PLOT * n // GRID_LINES) for n in range(GRID_LINES + 1)],
        ticks=_ticks(columns, width),
        totals={verdict: sum(each[verdict] for each in counts) for verdict in Verdict.values},
    )


def _step(highest: int) -> int:
    """Find the smallest round step between grid lines that fits the highest column."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 3, 5))
    return int(next(step for step in steps if step * GRID_LINES >= highest))


def _blocks(counts: Mapping[str, int], scale: float) -> list[Block]:
    blocks, top = [], float(FLOOR)
    for kind, number in counts.items():
        if number:
            height = max(number * scale, 2)  # or one among thousands would vanish
            top -= height
            blocks.append(Block(kind, round(top, 1), round(height, 1)))
    return blocks


def _ticks(columns: list[Column], width: float) -> list[tuple[float, str, str]]:
    last, crowded = len(columns) - 1, len(columns) > 7
    ticks = []
    for n in sorted({round(last * quarter / 4) for quarter in range(5)}):
        anchor, shift = {0: ("start", 0), last: ("end", 1)}.get(n, ("middle", 0.5))
        if not crowded:
            anchor, shift = "middle", 0.5
        ticks.append((round(columns[n].x + width * shift, 2), columns[n].name, anchor))
    return ticks


def bars(counts: Mapping[str, int], names: Mapping[str, str] = {}) -> list[tuple[str, int, float]]:
    """List each bar's name, count and length."""
    most = max(counts.values(), default=0) or 1
    return [
        (names.get(code) or label(code), n, round(max(100 * n / most, 1), 1))
        for code, n in counts.items()
    ]


def length(seconds: float) -> str:
    size, unit = next((each for each in _UNITS if seconds >= each[0]), _UNITS[-1])
    return f"{seconds / size:.{1 if seconds < 10 * size else 0}f}".removesuffix(".0") + f" {unit}"


@dataclass(frozen=True)
class Timing:
    name: str
    meaning: str
    duration: Duration

    @property
    def figures(self) -> list[str]:
        """List the mean, then the bounds for a half and for nine in ten."""
        found = self.duration
        bounds = found.half_within_seconds, found.nine_in_ten_within_seconds
        return [length(found.mean_seconds or 0), *map(_bound, bounds)]

    @property
    def spread(self) -> list[tuple[int, int, int, str]]:
        """Lay out a small histogram: each bucket's x, y, height and words."""
        buckets = self.duration.buckets
        most = max(bucket.count for bucket in buckets)
        columns = []
        for bucket in buckets:
            height = max(SPARK * bucket.count // most, 2)
            x = 6 * BOUNDS.index(bucket.within_seconds or BOUNDS[-1])
            words = f"{bucket.count:,}: {_bound(bucket.within_seconds)}"
            columns.append((x, SPARK - height, height, words))
        return columns


def _bound(seconds: float | None) -> str:
    return f"\N{LESS-THAN OR EQUAL TO} {length(seconds)}" if seconds else f"> {length(BOUNDS[-2])}"
