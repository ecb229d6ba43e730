"""Times intake beside a bare view, and one client's daily limit beside eight clients'."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.speed.rig import CALLERS, LightCaller, Rig, open_rig, report, side_by_side
from refunddesk.cli.server import COMMAND
from tests.harness.stack import Caller, free_port, wait_until

WARM_UP = 160
ROUNDS = 5
"""The three take turns, so that a slow spell or a growing table falls on all of them."""


def measure(count: int) -> bool:
    with open_rig() as rig:
        keys = [rig.add_client(f"agent-{n}") for n in range(CALLERS)]
        orders = rig.sell(WARM_UP + 2 * count)
        rig.stack.start()
        rig.wait_for_sync()
        rig.stack.stop()
        rig.stack.start("--part", "web", "--workers", "2")  # no worker, so nothing is sent
        with _bare_view(rig) as bare_port:
            floor = [LightCaller(bare_port, keys[0]) for _ in keys]
            one = [LightCaller(rig.stack.port, keys[0]) for _ in keys]
            each = [LightCaller(rig.stack.port, key) for key in keys]
            for callers in (floor, one):
                side_by_side(callers, orders[:WARM_UP], LightCaller.ask)
            bare_seconds = shared_seconds = apart_seconds = 0.0
            for turn in range(ROUNDS):
                some = orders[WARM_UP + turn :: ROUNDS]
                bare_seconds += side_by_side(floor, some, LightCaller.ask)
                shared_seconds += side_by_side(one, some[::2], LightCaller.ask)
                apart_seconds += side_by_side(each, some[1::2], LightCaller.ask)
    bare, shared, apart = 2 * count / bare_seconds, count / shared_seconds, count / apart_seconds
    figure = f"{shared:.0f} a second, {shared / bare:.2f} of a bare view's {bare:.0f}"
    limit = f"{shared:.0f} a second, against {apart:.0f} with a client each"
    return report("Intake", figure, met=shared >= 0.6 * bare) & report(
        "One client's daily limit", limit, met=shared >= 0.8 * apart
    )


@contextmanager
def _bare_view(rig: Rig) -> Iterator[int]:
    port = free_port()
    options = [f"--bind=127.0.0.1:{port}", "--workers=2"]
    with subprocess.Popen(
        [sys.executable, "-m", *COMMAND, *options],
        env=rig.stack.environment | {"DJANGO_SETTINGS_MODULE": "benchmarks.speed.bare_settings"},
        cwd=Path(__file__).resolve().parents[2],
    ) as server:
        try:
            wait_until(Caller(f"http://127.0.0.1:{port}").finds_healthy, "the bare view")
            yield port
        finally:
            server.terminate()
