"""Adds up the resident memory of every process of `serve`, once it has made some refunds."""

from collections.abc import Callable
from contextlib import ExitStack

import psutil

from benchmarks.services import Postgres, Redis
from benchmarks.speed.rig import CALLERS, SETTINGS, LightCaller, report, sell, side_by_side
from sandbox.stripe import StripeSandbox
from tests.harness.stack import POLICY, Failure, Stack, wait_until

PRODUCTION_MB, EMBEDDED_MB = 500, 220


def measure(count: int) -> bool:
    with Postgres() as postgres, Redis() as redis:
        services = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        production = _megabytes(services, _start_in_parts, count)
    met = report("Web, worker and beat", f"{production} MB", met=production <= PRODUCTION_MB)
    embedded = _megabytes({}, Stack.start, count)
    return met & report("Embedded", f"{embedded} MB", met=embedded <= EMBEDDED_MB)


def _start_in_parts(stack: Stack) -> None:
    """Start it as the compose file does, which takes more than one `serve` with its defaults."""
    stack.start("--part", "web", "--workers", "2")
    stack.start_beside("serve", "--part", "worker", "beat")


def _megabytes(services: dict[str, str], start: Callable[[Stack], None], count: int) -> int:
    with ExitStack() as running:
        sandbox = running.enter_context(StripeSandbox())
        stack = running.enter_context(Stack(SETTINGS | services))
        stack.connect(sandbox)
        sandbox.set_webhook_url(None)  # until the sales are made
        stack.publish(POLICY)
        agent, orders = stack.add_client(per_refund="60.00 USD"), sell(stack, sandbox, count)
        start(stack)
        sandbox.set_webhook_url(f"{stack.url}/hooks/default/stripe/")
        sandbox.set_latency(0.3)  # so that many sends are under way at once
        callers = [LightCaller(stack.port, str(agent.key)) for _ in range(CALLERS)]
        side_by_side(callers, orders, LightCaller.ask)
        wait_until(lambda: len(sandbox.refunds()) == count, "the refunds", seconds=900, every=1)
        wait_until(lambda: not agent.all("refunds/", state="submitted"), "the reads", every=1)
        sizes = {process: process.memory_info().rss for process in stack.processes()}
        for process, size in sizes.items():
            print(f"{size / 2**20:6.0f} MB  {process.num_threads():3} threads  {_name(process)}")
        if len(agent.all("refunds/", state="verified")) != count:
            raise Failure("Some refunds were not verified.")
        return round(sum(sizes.values()) / 2**20)


def _name(process: psutil.Process) -> str:
    return " ".join(word.rpartition("/")[2] for word in process.cmdline()[1:5] if word != "-m")
