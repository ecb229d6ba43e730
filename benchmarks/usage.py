"""Reports where the processor's time goes, and on what machine."""

import os
import platform
from collections import Counter
from contextlib import suppress

import psutil

from benchmarks.services import Postgres
from tests.harness.stack import Stack

CHILDREN = {"web": "gunicorn", "worker": "worker"}
"""Each with the argument by which it is known among the children of `serve`."""


class Usage:
    """Samples processor time. A process that is killed loses the time since its last sample."""

    def __init__(self, stack: Stack, postgres: Postgres) -> None:
        self.stack, self.postgres = stack, postgres
        self._seconds: dict[tuple[str, psutil.Process], float] = {}

    def sample(self) -> None:
        self._note("driver and sandbox", psutil.Process())
        for process in self.stack.processes():
            with suppress(psutil.Error):
                arguments = process.cmdline()
                for name in (name for name, word in CHILDREN.items() if word in arguments):
                    self._note(name, process)
        if self.postgres.process:
            with suppress(psutil.Error):
                for process in psutil.Process(self.postgres.process.pid).children():
                    self._note("PostgreSQL", process)

    def milliseconds(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for (name, _), seconds in self._seconds.items():
            totals[name] += round(seconds * 1000)
        return totals

    def by_part(self) -> Counter[str]:
        return Counter({name: round(ms / 1000) for name, ms in self.milliseconds().items()})

    def _note(self, name: str, process: psutil.Process) -> None:
        times = process.cpu_times()
        self._seconds[name, process] = times.user + times.system


def hardware() -> str:
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{os.cpu_count()} {platform.machine()} cores, {memory:.0f} GiB,"
        f" {platform.system()}, Python {platform.python_version()}"
    )
