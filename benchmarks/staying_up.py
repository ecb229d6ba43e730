"""Time the desk's answers while many callers are stuck on a real `serve` on loopback.

python -m benchmarks.staying_up [--callers 200] [--postgresql]
"""

import argparse
import statistics
import sys
from contextlib import ExitStack

from benchmarks.services import Postgres
from sandbox.stripe import StripeSandbox
from tests.harness.stack import Stack, run_main
from tests.harness.stuck_callers import Result, open_trials


def report(name: str, result: Result) -> None:
    print(name)
    for path, seconds in result.looks.items():
        print(f"  {path}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    for status, count in sorted(result.statuses.items()):
        seconds = [s for response, s in result.answers if response.status_code == status]
        print(f"  {count} callers got {status}, the last after {max(seconds):.1f} s")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--callers", type=int, default=200)
    parser.add_argument("--postgresql", action="store_true")
    options = parser.parse_args()
    with ExitStack() as held:
        database = (
            {"DATABASE_URL": held.enter_context(Postgres()).url} if options.postgresql else {}
        )
        sandbox, stack = held.enter_context(StripeSandbox()), held.enter_context(Stack(database))
        trials = open_trials(stack, sandbox, callers=options.callers)
        report("Half-sent headers, forms and webhooks", trials.half_sent())
        report("An ordinary burst", trials.burst())
        if not database:
            report("A long write", trials.long_write())
        report("A gateway that hangs", trials.hung_gateway())
        largest = max(process.memory_info().rss for process in stack.processes())
        print(f"The largest process holds {largest / 2**20:.0f} MB.")
    return 0


if __name__ == "__main__":
    sys.exit(run_main(main))
