"""Times a refund from request to `verified`, with webhooks and email, and how soon it is sent."""

import statistics
import time
from collections import Counter

from benchmarks.speed.rig import CALLERS, LightCaller, Rig, open_rig, report, side_by_side
from benchmarks.usage import Usage
from tests.harness.stack import wait_until

TARGET = 25
WARM_UP = 80


def measure(count: int) -> bool:
    with open_rig() as rig:
        key, orders = rig.add_client("agent"), rig.sell(WARM_UP + 2 * count)
        start(rig)
        callers = [LightCaller(rig.stack.port, key) for _ in range(CALLERS)]
        _rate(rig, callers, orders[:WARM_UP])
        quick = _accounted_rate(rig, callers, orders[WARM_UP:][:count])
        rig.sandbox.set_latency(0.3)
        slow = _accounted_rate(rig, callers, orders[-count:])
        rig.stack.run("verify")
        once = rig.sandbox.request_counts()["POST /v1/refunds"] == len(orders)
    return report(
        "Request to verified", f"{quick:.1f} a second", met=once and quick >= TARGET
    ) & report(
        "With 300 ms of latency",
        f"{slow:.1f} a second, {slow / quick:.0%}",
        met=slow >= 0.9 * quick,
    )


def start(rig: Rig) -> None:
    rig.stack.start("--workers", "2")
    rig.wait_for_sync()
    rig.sandbox.set_webhook_url(f"{rig.stack.url}/hooks/default/stripe/")


def _accounted_rate(rig: Rig, callers: list[LightCaller], orders: list[str]) -> float:
    usage, count = Usage(rig.stack, rig.postgres), len(orders)
    usage.sample()
    spent, called = usage.milliseconds(), Counter(rig.sandbox.request_counts())
    rate = _rate(rig, callers, orders)
    usage.sample()
    spent, called = usage.milliseconds() - spent, Counter(rig.sandbox.request_counts()) - called
    print("Calls a refund:", ", ".join(f"{n / count:.2f} {call}" for call, n in called.items()))
    print("Processor ms a refund:", ", ".join(f"{s / count:.0f} {p}" for p, s in spent.items()))
    return rate


def _rate(rig: Rig, callers: list[LightCaller], orders: list[str]) -> float:
    """Measure the rate until every case is verified and no job is due, so all email has gone."""
    wanted, began = rig.verified() + len(orders), time.monotonic()
    side_by_side(callers, orders, LightCaller.ask)
    due = "SELECT COUNT(*) FROM workflows_job WHERE due_at <= now()"
    wait_until(
        lambda: rig.verified() == wanted and not rig.value(due), "rest", seconds=900, every=0.25
    )
    return len(orders) / (time.monotonic() - began)


def measure_promptness(count: int) -> bool:
    met = True
    for name, embedded in (("Celery", False), ("threads", True)):
        with open_rig(embedded=embedded) as rig:
            key, orders = rig.add_client("agent"), rig.sell(count)
            rig.stack.add_user()
            start(rig)
            caller, reviewer, waits = LightCaller(rig.stack.port, key), rig.stack.sign_in(), []
            for order in orders:
                case = caller.ask(order, mugs=2, verdict="held")
                time.sleep(0.5)
                began = time.monotonic()
                reviewer.approve(case)
                wait_until(lambda o=order: rig.sandbox.writes(o), "the call", every=0.002)  # type: ignore[misc]
                waits.append(time.monotonic() - began)
        median = statistics.median(waits) * 1000
        met &= report(f"Approval to gateway call, by {name}", f"{median:.0f} ms", met=median < 250)
    return met
