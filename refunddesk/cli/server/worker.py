"""Adapts gunicorn's event-loop worker to let go of connections that send no request.

It has no settings for this, so a test holds it to the version that is installed.
"""

import asyncio
import resource
from contextlib import suppress
from importlib import import_module
from weakref import WeakSet

from gunicorn.asgi.protocol import ASGIProtocol
from gunicorn.workers import gasgi

from refunddesk.cli.server import GRACE_SECONDS

MAX_OPEN_FILES = 65_536

_connections: WeakSet["_Connection"] = WeakSet()


class _Connection(ASGIProtocol):  # type: ignore[misc]  # gunicorn has no types
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._arm_keepalive_timer()  # gunicorn would wait for the first headers without end
        _connections.add(self)

    def close_if_idle(self) -> None:
        if self._awaiting_request:
            self.transport.close()


class Worker(gasgi.ASGIWorker):  # type: ignore[misc]
    def run(self) -> None:
        _allow_more_connections()
        gasgi.ASGIProtocol = _Connection
        super().run()

    def handle_exit_signal(self) -> None:
        """Stop, waiting only for the requests that are under way."""
        super().handle_exit_signal()
        for connection in list(_connections):
            connection.close_if_idle()


class EmbeddedWorker(Worker):
    """Also runs the background work, so that the application is in memory only once."""

    def run(self) -> None:
        # gunicorn's master imports this module too, and is kept free of Django.
        self._jobs = import_module("refunddesk.worker.dispatch").Worker(sweeps_by_itself=True)
        self.cfg.set("graceful_timeout", GRACE_SECONDS)  # the master's allows for the jobs too
        self._jobs.start()
        super().run()

    async def _shutdown(self) -> None:
        """Wait for the jobs while the loop runs. Once it is closed, a second signal would kill."""
        self._jobs.stop()
        await super()._shutdown()
        await asyncio.to_thread(self._jobs.join)


def _allow_more_connections() -> None:
    """Raise the limit on open files, whose usual 1,024 a few slow callers could use up."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
