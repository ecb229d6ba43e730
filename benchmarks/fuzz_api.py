"""Fuzz the demo with Schemathesis: no call may get a 5xx, or an answer that our schema denies.

python -m benchmarks.fuzz_api [--examples N] [--seed N]
"""

import argparse
import sys

from tests.harness.api_fuzzer import demo_callers, fuzz
from tests.harness.stack import Stack, run_main


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=100, help="valid, and invalid, per route")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with Stack({"REFUNDDESK_RATE_LIMIT": "1000000/min"}) as demo:
        demo.start(command="demo")
        statuses, faults = fuzz(demo_callers(demo), examples=options.examples, seed=options.seed)
        if "Traceback" in (log := demo.log.read_text()):
            faults["The server logged an error"] = log[log.index("Traceback") :][:5000]
    for label in sorted({label for label, _ in statuses}):
        counts = sorted((status, n) for (of, status), n in statuses.items() if of == label)
        print(f"{label:50}", *(f"{status}: {n}" for status, n in counts), sep="  ")
    for name, detail in faults.items():
        print(f"\n{name}\n{detail}")
    print(f"\n{statuses.total():,} calls, {len(faults)} faults")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(run_main(main))
