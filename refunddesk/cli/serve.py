"""Says which processes make up `serve`: the web server, and with Redis a worker and beat."""

import os
import socket
from collections.abc import Collection

from django.conf import settings

from refunddesk.cli import server
from refunddesk.cli.supervisor import Child

PARTS = ("web", "worker", "beat")


def grace_seconds() -> int:
    """Return how long a process may take to stop, which lets its calls to gateways finish."""
    return round(3 * settings.GATEWAY_TIMEOUT.total_seconds()) + server.GRACE_SECONDS


def children(
    listener: socket.socket | None, *, workers: int, parts: Collection[str] = PARTS
) -> list[Child]:
    found = [_web(listener, workers)] if listener else []
    if settings.REDIS_URL and (rest := [part for part in ("worker", "beat") if part in parts]):
        found.append(Child(rest[0], ["config.celery_main", *rest], _environment()))
    return found


def _web(listener: socket.socket, workers: int) -> Child:
    options = [f"--bind=fd://{listener.fileno()}", f"--workers={workers}"]
    if not settings.REDIS_URL:
        sooner = grace_seconds() - 3  # or we would kill gunicorn before it has killed its workers
        options += [f"--worker-class={server.EMBEDDED}", f"--graceful-timeout={sooner}"]
    return Child("web", [*server.COMMAND, *options], _environment(), [listener.fileno()])


def _environment() -> dict[str, str]:
    return {
        # The keys that were checked, in case a file is gone when a child starts again.
        "REFUNDDESK_HOME": str(settings.HOME),
        "REFUNDDESK_SECRET_KEY": settings.SECRET_KEY,
        "REFUNDDESK_ENCRYPTION_KEYS": ",".join(settings.ENCRYPTION_KEYS),
        # glibc would give each thread a heap of its own, though only one runs Python at a time.
        "MALLOC_ARENA_MAX": os.environ.get("MALLOC_ARENA_MAX", "1"),
    }
