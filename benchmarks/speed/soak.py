"""Keeps a steady load on two separate sets of web server and workers."""

import time
from collections import Counter

from benchmarks.speed import flow
from benchmarks.speed.rig import LightCaller, Rig, open_rig, report
from tests.harness.stack import Stack, wait_until

PER_SECOND = 2
TENTHS = 10


def measure(minutes: int) -> bool:
    with open_rig() as rig:
        key, orders = rig.add_client("agent"), rig.sell(minutes * 60 * PER_SECOND)
        rig.stack.settings["REFUNDDESK_LOG_LEVEL"] = "info"
        flow.start(rig)
        with rig.stack.twin() as second:
            second.start()
            samples = _run(rig, [rig.stack, second], key, orders)
            wait_until(lambda: rig.verified() == len(orders), "the last refund")
            shares = [s.log.read_text().count('"verified"') for s in (rig.stack, second)]
        rig.stack.run("verify")
        writes = Counter(write.payment for write in rig.sandbox.writes())
    megabytes, backlog = zip(*samples, strict=True)
    print("Memory, MB:", *megabytes, "\nJobs due:", *backlog)
    flat = megabytes[-1] <= 1.05 * megabytes[TENTHS // 3] and backlog[-1] <= 5 * PER_SECOND
    shared = min(shares) > len(orders) / 5 and set(writes.values()) == {1}
    return report("Soak", f"{len(orders):,} refunds in {minutes} minutes", met=flat) & report(
        "Two sets", f"verified {shares[0]:,} and {shares[1]:,}, with one write each", met=shared
    )


def _run(rig: Rig, sets: list[Stack], key: str, orders: list[str]) -> list[tuple[int, int]]:
    callers, began, samples = [LightCaller(each.port, key) for each in sets], time.monotonic(), []
    for number, order in enumerate(orders, 1):
        time.sleep(max(began + number / PER_SECOND - time.monotonic(), 0))
        callers[number % len(callers)].ask(order)
        if number % (len(orders) // TENTHS) == 0:
            memory = sum(p.memory_info().rss for each in sets for p in each.processes())
            due = rig.value("SELECT COUNT(*) FROM workflows_job WHERE due_at <= now()")
            samples.append((memory >> 20, due))
    return samples
