"""Time `reconcile` on PostgreSQL against a bare COPY and join of the same file.

python -m benchmarks.reconcile [--rows 1000000]
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil
import psycopg

from benchmarks.books import HEADER, MAX_MEGABYTES, Month, booked_month, rows_asked
from benchmarks.services import Postgres
from benchmarks.usage import hardware
from tests.harness.scenario import require
from tests.harness.stack import run_main

MAX_TIMES = 5

_JOIN = """
    SELECT COUNT(*) FILTER (WHERE r.source_id IS NULL), COUNT(*) FILTER (WHERE e.id IS NULL),
        COUNT(*) FILTER (WHERE e.amount_minor <> -r.gross * 100)
    FROM report r FULL JOIN (SELECT * FROM ledger_entry WHERE kind = 'refund') e
        ON e.gateway_reference = r.source_id"""


@dataclass(frozen=True)
class Load:
    wall: float
    client: float  # processor seconds
    server: float

    def __str__(self) -> str:
        return (
            f"{self.wall:6.1f} s; CPU {self.client:5.1f} s here, {self.server:5.1f} s in PostgreSQL"
        )


def measure(postgres: Postgres, work: Callable[[], None]) -> Load:
    def used() -> tuple[float, float, float]:
        server = psutil.Process(postgres.process.pid if postgres.process else None)
        seconds = sum(server.cpu_times()[:4])
        for child in server.children():
            with suppress(psutil.Error):
                seconds += sum(child.cpu_times()[:2])
        return time.perf_counter(), sum(os.times()[:4]), seconds

    before = used()
    work()
    ended = time.perf_counter()
    time.sleep(0.5)  # for the server to reap the process that served it
    after = used()
    return Load(ended - before[0], after[1] - before[1], after[2] - before[2])


def bare(month: Month) -> None:
    """Time a COPY and join that checks, keeps and books nothing, with as much memory as ours."""
    columns = ", ".join(f"{name} {'numeric' if name == 'gross' else 'text'}" for name in HEADER)
    with psycopg.connect(month.postgres.url, options="-c work_mem=64MB -c jit=off") as database:
        database.execute(f"CREATE TEMPORARY TABLE report ({columns})")
        copying = database.cursor().copy("COPY report FROM STDIN (FORMAT CSV, HEADER)")
        with copying as copy, month.report.open("rb") as file:
            while data := file.read(2**20):
                copy.write(data)
        database.execute("ANALYZE report (source_id)")
        found = database.execute(_JOIN).fetchone()
    kinds = ("missing_from_report", "unknown_to_us", "amount_mismatch")
    require("The bare join", found, tuple(map(month.count, kinds)))


def main() -> int:
    count = rows_asked(__doc__)
    peaks: list[float] = []
    with booked_month(count) as month:
        floors = [measure(month.postgres, lambda: bare(month)) for _ in range(3)]
        first, again = (
            measure(month.postgres, lambda: peaks.append(month.reconcile().peak_megabytes))
            for _ in range(2)
        )
        megabytes = month.report.stat().st_size / 2**20
    floor = sorted(floors, key=lambda cost: cost.wall)[1]
    times = first.wall / floor.wall
    cpu = (first.client + first.server) / statistics.median(c.client + c.server for c in floors)
    print(f"{count:,} refunds, a file of {megabytes:.0f} MB, on {hardware()}.")
    print(f"All {month.count(*month.planted):,} planted breaks were found, and no other.")
    print(f"Bare COPY and join  {floor} (median of 3)")
    print(f"reconcile           {first}")
    print(f"The same file again {again}")
    print(f"Peak memory {max(peaks):.0f} MB (target: under {MAX_MEGABYTES}).")
    print(f"{times:.1f} times the bare run (target: {MAX_TIMES}); {cpu:.1f} times its CPU.")
    return 0 if max(peaks) < MAX_MEGABYTES and times <= MAX_TIMES else 1


if __name__ == "__main__":
    sys.exit(run_main(main))
