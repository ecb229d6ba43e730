"""Send refunds through PostgreSQL, Redis and Celery while breaking them all, and judge the result.

Usage: python -m benchmarks.chaos [--refunds 10000] [--seed N]

It starts servers of its own. The seed fixes the requests, the faults and the order of the strikes,
but not how they interleave.
"""

import argparse
import re
import shutil
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from benchmarks.chaos import report
from benchmarks.chaos.strikes import Striker
from benchmarks.chaos.traffic import Traffic
from benchmarks.chaos.trial import Trial
from benchmarks.services import Postgres, Redis
from benchmarks.usage import Usage
from core.money import Money
from sandbox.stripe import StripeSandbox
from tests.harness.chaos_judge import judge
from tests.harness.chaos_plan import LIMIT_MINOR, make_plan
from tests.harness.stack import Stack, run_main

TIMEOUT_SECONDS = 3
SETTINGS = {
    "REFUNDDESK_SWEEP_SECONDS": "1",
    "REFUNDDESK_SYNC_SECONDS": "30",
    "REFUNDDESK_GATEWAY_TIMEOUT_SECONDS": str(TIMEOUT_SECONDS),
}


def set_up(started: ExitStack, options: argparse.Namespace) -> Trial:
    postgres, redis = started.enter_context(Postgres()), started.enter_context(Redis())
    sandbox = started.enter_context(StripeSandbox())
    servers = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
    stack = started.enter_context(Stack(SETTINGS | servers))
    if options.log:
        started.callback(shutil.copyfile, stack.log, options.log)
    stack.connect(sandbox)
    stack.publish()
    agent = stack.add_client(per_refund=f"{Money(LIMIT_MINOR, 'USD').amount} USD")
    stack.add_user()
    stack.start()
    return Trial(
        sales=make_plan(options.refunds, seed=options.seed, timeout_seconds=TIMEOUT_SECONDS),
        traffic=Traffic(sandbox, agent, stack.sign_in()),
        striker=Striker(stack, sandbox, postgres, redis, seed=options.seed),
        usage=Usage(stack, postgres),
        max_seconds=600 + options.refunds / 2,
    )


def run(trial: Trial, *, refunds: int) -> bool:
    stack, sandbox = trial.striker.stack, trial.striker.sandbox
    trial.storm()
    storm_seconds = trial.seconds
    evidence = trial.come_to_rest()
    stack.stop()
    # Whatever was sent after the last look counts too.
    evidence = replace(evidence, payments=sandbox.payments(), writes=sandbox.writes())
    verify = stack.attempt("verify")
    misses = judge(evidence)
    # The log has those that webhooks got as well.
    logged = re.findall(r"Internal Server Error: \S+", stack.log.read_text())
    misses["answers of 500"] = max(logged, ["to a caller"] * trial.traffic.retries["500"], key=len)
    # Paying nothing at all would pass every other check.
    short = len(evidence.calls) < refunds
    misses["too few refunds"] = [f"{len(evidence.calls)} of {refunds} went out"] if short else []
    misses["failures of verify"] = [verify.stdout + verify.stderr] if verify.returncode else []
    report.print_figures(trial, evidence, storm_seconds=storm_seconds)
    report.print_verdict(misses)
    return not any(misses.values())


def main() -> int:
    parser = argparse.ArgumentParser("chaos", description=__doc__.splitlines()[0])
    parser.add_argument("--refunds", type=int, default=10_000, help="that must reach the gateway")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--log", type=Path, metavar="FILE", help="keep the server's log here")
    options = parser.parse_args()
    if not 1 <= options.refunds <= 1_000_000:
        parser.error("--refunds must be from 1 to 1000000")
    print(f"Seed {options.seed}", flush=True)
    with ExitStack() as started:
        return 0 if run(set_up(started, options), refunds=options.refunds) else 1


if __name__ == "__main__":
    sys.exit(run_main(main))
