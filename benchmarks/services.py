"""Runs a private PostgreSQL cluster and Redis server on loopback, thrown away after use."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Self

import psycopg
import redis

from tests.harness.stack import Failure, free_port, wait_until


class _Service:
    stop_signal = signal.SIGKILL

    def __init__(self) -> None:
        self.port = free_port()
        self.process: subprocess.Popen[bytes] | None = None
        self._account: dict[str, Any] = {}

    def __enter__(self) -> Self:
        self._folder = Path(tempfile.mkdtemp(prefix="refunddesk-service-"))
        try:
            self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        try:
            self.stop(self.stop_signal)
        finally:
            shutil.rmtree(self._folder)

    def start(self) -> None:
        log = self._folder / "log"
        with log.open("ab") as output:
            process = self.process = subprocess.Popen(
                self._command(),
                cwd=self._folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **self._account,
            )
        wait_until(lambda: process.poll() is not None or self._answers(), type(self).__name__)
        if process.poll() is not None:
            raise Failure(f"{type(self).__name__} did not start:\n{log.read_text()[-2000:]}")

    def stop(self, how: signal.Signals) -> None:
        if self.process:
            self.process.send_signal(how)
            self.process.wait(120)

    def _prepare(self) -> None:
        pass

    def _command(self) -> list[str]:
        raise NotImplementedError

    def _answers(self) -> bool:
        raise NotImplementedError


class Postgres(_Service):
    """Runs PostgreSQL with its own durability: fsync and synchronous commits are on."""

    stop_signal = signal.SIGQUIT

    def __init__(self) -> None:
        super().__init__()
        # These apply from the next start. The connections are enough for two sets of servers.
        self.settings = {"fsync": "on", "max_connections": "200"}

    @property
    def url(self) -> str:
        return f"postgresql://postgres@127.0.0.1:{self.port}/postgres"

    def restart(self, *, immediate: bool = False) -> None:
        """Stop and start. An immediate stop writes no checkpoint, so a crash recovery follows."""
        self.stop(signal.SIGQUIT if immediate else signal.SIGINT)
        self.start()

    def _prepare(self) -> None:
        self._programs = _postgres_programs()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self._account = {"user": "postgres", "group": "postgres", "extra_groups": []}
            shutil.chown(self._folder, "postgres", "postgres")
        options = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C"]
        done = subprocess.run(
            [self._programs / "initdb", *options, "--no-sync"],
            cwd=self._folder,
            capture_output=True,
            text=True,
            timeout=120,
            **self._account,
        )
        if done.returncode:
            raise Failure(f"initdb failed:\n{done.stderr}")

    def _command(self) -> list[str]:
        return [
            *(str(self._programs / "postgres"), "-D", "data", "-h", "127.0.0.1"),
            *("-p", str(self.port), "-c", "unix_socket_directories="),
            *(f"--{name}={value}" for name, value in self.settings.items()),
        ]

    def _answers(self) -> bool:
        try:
            psycopg.connect(self.url, connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(_Service):
    """Runs a Redis server that keeps nothing on disk."""

    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def empty(self) -> None:
        with redis.Redis.from_url(self.url) as client:
            client.flushall()

    def restart(self) -> None:
        self.stop(signal.SIGKILL)
        self.start()

    def _command(self) -> list[str]:
        program = shutil.which("redis-server")
        if program is None:
            raise Failure("Install Redis: redis-server is not on the PATH.")
        return [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def _answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False


def _postgres_programs() -> Path:
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    if found := list(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        return max(found, key=lambda path: float(path.parent.parent.name)).parent
    raise Failure("Install PostgreSQL: initdb is not on the PATH or in /usr/lib/postgresql.")
