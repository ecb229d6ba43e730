"""Books a month of refunds on PostgreSQL, and writes Stripe's report with breaks planted.

Only the journal is seeded: it is all that matching reads of a refund that agrees.
"""

import argparse
import csv
import hashlib
import json
import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import psycopg

from benchmarks.bulk_load import bulk_load
from benchmarks.services import Postgres
from sandbox.stripe import StripeSandbox
from tests.harness.scenario import require
from tests.harness.stack import Failure, Stack

MAX_MEGABYTES = 300
START = datetime(2026, 1, 1, tzinfo=UTC)
SECONDS = 30 * 24 * 3600
EVERY = 4000
"""Of each so many refunds, one is left out, one is a cent off, one is twice, one is not ours."""

HEADER = (
    *("balance_transaction_id", "created_utc", "available_on_utc", "currency", "gross", "fee"),
    *("net", "reporting_category", "source_id", "description", "customer_facing_amount"),
    *("customer_facing_currency", "charge_id"),
)

_REFUNDS = """
    SELECT 'je_' || LPAD(n::text, 24, '0') AS id, n, 100 + n * 7919 %% 49900 AS minor,
        %(start)s + n * %(seconds)s / %(count)s * INTERVAL '1 second' AS at
    FROM generate_series(0::bigint, %(count)s - 1) n"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_megabytes: float


@dataclass(frozen=True)
class Month:
    postgres: Postgres
    stack: Stack
    report: Path
    planted: dict[str, set[str]]

    def count(self, *kinds: str) -> int:
        return sum(len(self.planted.get(kind, ())) for kind in kinds)

    def run(self, *arguments: str, output: Path) -> Cost:
        """Run one command, writing to `output`."""
        stack, began = self.stack, time.perf_counter()
        with output.open("wb") as file:
            process = subprocess.Popen(
                [stack.program, *arguments], env=stack.environment, cwd=stack.home, stdout=file
            )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise Failure(f"{arguments[0]} exited {process.returncode}.")
        seconds = time.perf_counter() - began
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def reconcile(self) -> Cost:
        """Import the report. Fail unless it finds the planted breaks, and no other."""
        output, options = self.stack.home / "outcome.json", ("--connection", "stripe", "--json")
        cost = self.run("reconcile", str(self.report), *options, output=output)
        outcome, found = json.loads(output.read_text()), defaultdict(set)
        for each in outcome["breaks"]:
            found[each["kind"]].add(each["reference"])
        require("The breaks", found == self.planted, True)
        unmatched = self.count("amount_mismatch", "unknown_to_us") + 2 * self.count("posted_twice")
        require("Matched", outcome["matched"], outcome["rows"] - unmatched)
        return cost


def rows_asked(description: str | None) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rows", type=int, default=1_000_000)
    return int(parser.parse_args().rows)


@contextmanager
def booked_month(count: int) -> Iterator[Month]:
    """Yield a seeded month whose report is written, but not yet imported."""
    with Postgres() as postgres, Stack({"DATABASE_URL": postgres.url}) as stack:
        with StripeSandbox() as sandbox:
            stack.connect(sandbox, webhooks=False)
        report = stack.home / "report.csv"
        with ThreadPoolExecutor(1) as pool:
            seeding = pool.submit(seed, postgres.url, count)
            planted = write_report(report, count)
            seeding.result()
        yield Month(postgres, stack, report, planted)


def seed(url: str, count: int) -> None:
    """Insert the journal's rows, and wait until they are on disk."""
    values = {"start": START, "seconds": SECONDS, "count": count}
    source = f"({_REFUNDS}) refunds, (SELECT * FROM core_connection WHERE name = 'stripe') c"
    tables = {
        "ledger_entry": f"""(
                id, merchant_id, connection_id, key, kind, subject, occurred_at, posted_at,
                gateway_reference, amount_minor, currency, live
            )
            SELECT refunds.id, merchant_id, c.id, REPLACE(refunds.id, 'je_', 'leg_'), 'refund',
                REPLACE(refunds.id, 'je_', 'rf_'), at, at, 're_' || LEFT(MD5('re' || n), 24),
                minor, 'USD', live
            FROM {source}""",
        "ledger_posting": f"""(
                merchant_id, entry_id, account, amount_minor, currency, tax_rate, tax_country
            )
            SELECT merchant_id, refunds.id, side, sign * minor, 'USD', '', ''
            FROM {source}, (VALUES ('returns', 1), ('gateway_unsettled', -1)) sides (side, sign)""",
    }
    with ThreadPoolExecutor(len(tables)) as pool:
        list(pool.map(lambda table: bulk_load(url, table, tables[table], values), tables))
    with psycopg.connect(url, autocommit=True) as database:
        database.execute("CHECKPOINT")


def write_report(path: Path, count: int) -> dict[str, set[str]]:
    """Write Stripe's report, and return the references of each kind of planted break."""
    planted: dict[str, set[str]] = defaultdict(set)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        for n in range(count):
            at = START + timedelta(seconds=n * SECONDS // count)
            for nth, (reference, minor) in enumerate(_reported(n, at, planted)):
                gross, when = f"-{minor // 100}.{minor % 100:02}", f"{at:%Y-%m-%d %H:%M:%S}"
                entry, charge = _id("txn", n + nth * count), _id("ch", n)
                settled = (entry, when, when, "usd", gross, "0.00", gross, "refund", reference)
                writer.writerow((*settled, "REFUND FOR CHARGE", gross, "usd", charge))
    return dict(planted)


def _reported(n: int, at: datetime, planted: dict[str, set[str]]) -> Iterator[tuple[str, int]]:
    reference, minor = _id("re", n), 100 + n * 7919 % 49900
    turn = n % EVERY if 2 < at.day < 29 else None  # at the ends, no refund counts as missing
    if turn == 0:
        planted["missing_from_report"].add(reference)
        return
    if turn == 1:
        planted["amount_mismatch"].add(reference)
        minor += 1
    elif turn == 2:
        planted["posted_twice"].add(reference)
        yield reference, minor
    elif turn == 3:
        planted["unknown_to_us"].add(_id("re", -n))
        yield _id("re", -n), minor
    yield reference, minor


def _id(prefix: str, n: int) -> str:
    """Make an id that sorts at random, which is the worst case for an index."""
    return f"{prefix}_{hashlib.md5(f'{prefix}{n}'.encode()).hexdigest()[:24]}"
