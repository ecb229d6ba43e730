"""Times one merchant's burst, at a live Stripe key's default pace, beside another's trickle."""

import statistics
import time
from dataclasses import replace

from benchmarks.speed import flow
from benchmarks.speed.rig import CALLERS, LightCaller, Rig, open_rig, report, side_by_side
from connectors.stripe.settings import LIVE_REQUESTS_PER_SECOND
from sandbox.stripe import StripeSandbox
from tests.harness.stack import wait_until

TRICKLE = 9
SHARE_OF_THE_BURST = 0.1
"""Served in order of arrival, the first of the trickle would wait for the whole burst."""


def measure(count: int) -> bool:
    with open_rig() as rig, StripeSandbox() as other_gateway:
        rig.stack.connect(rig.sandbox, pace=LIVE_REQUESTS_PER_SECOND)
        rig.sandbox.set_webhook_url(None)
        key, orders = rig.add_client("agent"), rig.sell(count)
        rig.stack.run("add_merchant", "quiet")
        rig.stack.merchant = "quiet"
        rig.stack.connect(other_gateway, webhooks=False)
        rig.stack.publish()
        quiet_key = rig.add_client("agent")
        trickle = replace(rig, sandbox=other_gateway).sell(2 * TRICKLE)
        flow.start(rig)
        quiet = LightCaller(rig.stack.port, quiet_key)
        alone = [_wait_for_one(rig, quiet, order) for order in trickle[:TRICKLE]]
        began = time.monotonic()
        side_by_side(
            [LightCaller(rig.stack.port, key) for _ in range(CALLERS)], orders, LightCaller.ask
        )
        queued = count + TRICKLE - rig.verified()
        beside = [_wait_for_one(rig, quiet, order) for order in trickle[TRICKLE:]]
        left = count + len(trickle) - rig.verified()
        wait_until(
            lambda: rig.verified() == count + len(trickle), "the burst", seconds=900, every=1
        )
        seconds = time.monotonic() - began
        alarms = rig.value("SELECT COUNT(*) FROM workflows_followup")
    calls = sum(rig.sandbox.request_counts().values()) / count
    figure = (
        f"{statistics.median(beside):.1f} s to verified (at worst {max(beside):.1f}), against"
        f" {statistics.median(alone):.1f} s alone, while the burst fell from {queued} to {left}"
    )
    return report(
        "The burst",
        f"{count} in {seconds:.0f} s, {calls:.1f} calls each, {alarms} follow-ups",
        met=not alarms,
    ) & report(
        "The other merchant", figure, met=left > 0 and max(beside) < SHARE_OF_THE_BURST * seconds
    )


def _wait_for_one(rig: Rig, caller: LightCaller, order: str) -> float:
    began, case = time.monotonic(), caller.ask(order)
    state = "SELECT state FROM refunds_case WHERE id = %s"
    wait_until(lambda: rig.value(state, case["id"]) == "verified", "the refund", seconds=900)
    return time.monotonic() - began
