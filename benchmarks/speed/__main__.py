"""Print each figure with its baseline from the same run, and exit 1 if a target is missed."""

import argparse
import sys

from benchmarks.speed import burst, flow, intake, memory, scale, soak
from benchmarks.usage import hardware
from tests.harness.stack import run_main

PARTS = {
    "intake": (intake.measure, 800, "requests"),
    "flow": (flow.measure, 400, "refunds"),
    "prompt": (flow.measure_promptness, 21, "approvals"),
    "burst": (burst.measure, 600, "refunds"),
    "scale": (scale.measure, 1_000_000, "cases"),
    "memory": (memory.measure, 200, "refunds"),
    "soak": (soak.measure, 30, "minutes"),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    sizes = "; ".join(f"{name}: {size:,} {unit}" for name, (_, size, unit) in PARTS.items())
    parser.add_argument("--size", type=int, help=sizes)
    options = parser.parse_args()
    measure, size, _ = PARTS[options.part]
    print(hardware())
    return 0 if measure(options.size or size) else 1


sys.exit(run_main(main))
