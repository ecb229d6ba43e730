"""Measure the time and memory of `export` on PostgreSQL, and of reading Stripe's report.

python -m benchmarks.exports [--rows 1000000]

The journal is seeded without cases, so the export of refunds looks for them and finds none.
"""

import os
import re
import sys
import time
import zipfile
from datetime import UTC
from pathlib import Path

import psycopg

from benchmarks.books import MAX_MEGABYTES, Month, booked_month, rows_asked
from benchmarks.usage import hardware
from connectors.reports.layouts import read_report
from tests.harness.scenario import require
from tests.harness.stack import run_main

RUNS = (
    *(("journal", format) for format in ("csv", "xlsx", "json")),
    *((kind, "csv") for kind in ("refunds", "reconciliation", "audit")),
)
JANUARY = ("--from", "2026-01-01", "--to", "2026-01-31")


def seed_events(database: psycopg.Connection) -> None:
    """Insert an audit event for each entry. They are not chained, which no export looks at."""
    database.execute(
        """INSERT INTO core_auditevent (merchant_id, subject, sequence, kind, at, data, hash)
        SELECT merchant_id, subject, 1, 'leg_verified', posted_at, jsonb_build_object('leg', key),
            MD5(id) || MD5(key)
        FROM ledger_entry WHERE kind = 'refund'"""
    )
    database.execute("ANALYZE")


def time_reading(path: Path) -> float:
    """Measure the processor microseconds that reading each row takes."""
    began = time.process_time()
    with read_report(path, zone=UTC, currency="USD") as report:
        count = sum(1 for _ in report.rows)
    return (time.process_time() - began) / count * 1e6


def count_rows(path: Path) -> int:
    if path.suffix != ".xlsx":
        with path.open("rb") as file:
            return sum(1 for _ in file) - (2 if path.suffix == ".json" else 1)
    total = 0
    with zipfile.ZipFile(path) as book:
        for name in (name for name in book.namelist() if name.startswith("xl/worksheets/")):
            with book.open(name) as sheet:
                sheet.seek(-2000, os.SEEK_END)
                total += int(re.findall(rb'<row r="(\d+)"', sheet.read())[-1]) - 1
    return total


def export(month: Month, kind: str, format: str, *, expected: int) -> float:
    """Run an export, print what it cost, and return its peak memory in megabytes."""
    path = month.stack.home / f"export.{format}"
    seconds, processor, peak = month.run("export", kind, *JANUARY, "--format", format, output=path)
    require(f"Rows of {kind} as {format}", count_rows(path), expected)
    print(
        f"{kind:15}{format:5}{expected:10,} rows{path.stat().st_size / 2**20:6.0f} MB"
        f"{seconds:6.0f} s ({processor:.0f} s of CPU), peak {peak:.0f} MB",
        flush=True,
    )
    path.unlink()
    return peak


def main() -> int:
    count = rows_asked(__doc__)
    with booked_month(count) as month:
        print(f"{count:,} refunds, on {hardware()}.")
        reading = time_reading(month.report)
        print(f"Reading Stripe's report: {reading:.1f} microseconds a row.", flush=True)
        month.reconcile()
        with psycopg.connect(month.postgres.url, autocommit=True) as database:
            seed_events(database)
            ((postings,),) = database.execute("SELECT COUNT(*) FROM ledger_posting").fetchall()
        extra = month.count("posted_twice", "unknown_to_us")
        rows = {"journal": postings, "reconciliation": count + extra}
        peak = max(export(month, *run, expected=rows.get(run[0], count)) for run in RUNS)
    print(f"Peak memory {peak:.0f} MB (target: under {MAX_MEGABYTES}).")
    return 0 if peak < MAX_MEGABYTES else 1


if __name__ == "__main__":
    sys.exit(run_main(main))
