"""Runs the web server and the background work together, and stops them together."""

import ctypes
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.db import connection

from refunddesk.cli import server
from refunddesk.worker.fairness import POOLS
from refunddesk.worker.threads import EmbeddedWorker

logger = logging.getLogger(__name__)

PARTS = ("web", "worker", "beat")
RESTART_SECONDS = 2
_PR_SET_PDEATHSIG = 1


def stop_signal() -> threading.Event:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, lambda *_: stopping.set())
    return stopping


def _inherited() -> dict[str, str]:
    """Give children the keys that were checked, in case a file is gone when one starts again."""
    return {
        "REFUNDDESK_HOME": str(settings.HOME),
        "REFUNDDESK_SECRET_KEY": settings.SECRET_KEY,
        "REFUNDDESK_ENCRYPTION_KEYS": ",".join(settings.ENCRYPTION_KEYS),
        "CELERY_SKIP_CHECKS": "1",
    }


@dataclass
class _Child:
    arguments: list[str]
    pass_fds: tuple[int, ...] = ()
    process: subprocess.Popen[bytes] = field(init=False)

    def start(self) -> None:
        prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
        self.process = subprocess.Popen(  # noqa: S603
            [sys.executable, "-m", *self.arguments],
            cwd=Path(__file__).resolve().parents[2],  # no stray config.py is in reach there
            env=os.environ | _inherited(),
            stdin=subprocess.DEVNULL,
            pass_fds=self.pass_fds,
            # So that nothing goes on serving or sending if this process is killed outright.
            preexec_fn=(lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)) if prctl else None,
        )


def _web(listener: socket.socket, workers: int) -> _Child:
    return _Child(
        [*server.COMMAND, f"--bind=fd://{listener.fileno()}", f"--workers={workers}"],
        pass_fds=(listener.fileno(),),
    )


def _background(parts: Collection[str]) -> list[_Child]:
    celery = ["celery", "--app=config.celery", "--quiet"]
    worker = [*celery, "worker", "--pool=threads", "--without-gossip", "--without-mingle"]
    return [
        *([_Child([*celery, "beat"])] if "beat" in parts else []),
        *(
            _Child(
                [
                    *worker,
                    f"--queues={','.join(pool.queues)}",
                    f"--concurrency={pool.size}",
                    f"--hostname={pool.queues[0]}@%h",
                ]
            )
            for pool in (POOLS.values() if "worker" in parts else ())
        ),
    ]


def run(listener: socket.socket | None, *, workers: int, parts: Collection[str] = PARTS) -> None:
    """Serve until told to stop. A child that dies before then is started again."""
    stopping = stop_signal()
    connection.close()
    children = [_web(listener, workers)] if listener else []
    children += _background(parts) if settings.REDIS_URL else []
    for child in children:
        child.start()
    embedded = None if settings.REDIS_URL else EmbeddedWorker()
    if embedded:
        embedded.start()
    while not stopping.wait(RESTART_SECONDS):
        for child in children:
            if (code := child.process.poll()) is not None:
                logger.error("%s exited with %s, and is started again.", child.arguments[0], code)
                child.start()
    for child in children:
        child.process.terminate()
    if embedded:
        embedded.stop()
    deadline = time.monotonic() + 3 * settings.GATEWAY_TIMEOUT.total_seconds() + 10
    for child in children:
        try:
            child.process.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            child.process.kill()
