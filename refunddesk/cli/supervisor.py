"""Keeps the processes of `serve` running, and stops them together.

`serve` replaces itself with this program, which holds little memory since it imports no Django.
"""

import ctypes
import json
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NoReturn

from core import logs

logger = logging.getLogger("refunddesk.cli.supervisor")

RESTART_SECONDS = 2
_PLAN = "REFUNDDESK_SUPERVISOR_PLAN"
_PR_SET_PDEATHSIG = 1
_ROOT = Path(__file__).resolve().parents[2]  # no stray config.py is in reach there


@dataclass(frozen=True)
class Child:
    name: str
    arguments: list[str]  # of `python -m`
    environment: dict[str, str] = field(default_factory=dict)
    pass_fds: list[int] = field(default_factory=list)

    def start(self) -> subprocess.Popen[bytes]:
        prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None

        def prepare() -> None:
            # A terminal signals us all, and gunicorn and Celery would restart, or stop in haste.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP, signal.SIGINT])
            if prctl:  # so that nothing goes on sending if this process is killed outright
                prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)

        return subprocess.Popen(  # noqa: S603
            [sys.executable, "-m", *self.arguments],
            cwd=_ROOT,
            env=os.environ | self.environment,
            stdin=subprocess.DEVNULL,
            pass_fds=self.pass_fds,
            preexec_fn=prepare,
        )


def stop_signal() -> threading.Event:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda *_: stopping.set())
    return stopping


def supervise(children: list[Child], *, grace_seconds: float) -> None:
    """Run the children until told to stop. One that dies before then is started again."""
    stopping = stop_signal()
    processes = [child.start() for child in children]
    while not stopping.wait(RESTART_SECONDS):
        for place, child in enumerate(children):
            if (code := processes[place].poll()) is not None:
                logger.error("The %s part exited with %s, and is started again.", child.name, code)
                processes[place] = child.start()
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + grace_seconds
    for process in processes:
        try:
            process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            process.kill()


def replace_this_process(children: list[Child], *, grace_seconds: float) -> NoReturn:
    """Supervise in a fresh interpreter, under the same process id."""
    for child in children:
        for number in child.pass_fds:
            os.set_inheritable(number, True)
    plan = json.dumps([[asdict(child) for child in children], grace_seconds])
    os.chdir(_ROOT)
    command = [sys.executable, "-m", "refunddesk.cli.supervisor"]
    os.execve(sys.executable, command, os.environ | {_PLAN: plan})  # noqa: S606


def _main() -> None:
    logs.to_standard_error()
    children, grace_seconds = json.loads(os.environ.pop(_PLAN))
    supervise([Child(**child) for child in children], grace_seconds=grace_seconds)


if __name__ == "__main__":
    _main()
