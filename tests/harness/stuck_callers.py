"""Keeps many callers stuck on a real `serve`, and checks that the desk still answers."""

import fcntl
import socket
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field

import requests

from sandbox.stripe import StripeSandbox
from tests.harness import scenario
from tests.harness.stack import Caller, Stack, expect, wait_until

DESK = ("/healthz", "/readyz", "/")
API = ("/api/v1/refunds/?limit=1",)
HALF_HEADERS = b"POST /api/v1/refunds/ HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Ty"
HALF_BODY = (
    "POST {} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: csrftoken={}\r\nContent-Length: 1000\r\n"
    "Content-Type: application/x-www-form-urlencoded\r\n\r\nlogin="
)


@dataclass
class Result:
    """Holds the seconds that each route took (`looks`), and the stuck callers' `answers`."""

    looks: dict[str, list[float]] = field(default_factory=dict)
    answers: list[tuple[requests.Response, float]] = field(default_factory=list)

    @property
    def statuses(self) -> Counter[int]:
        return Counter(response.status_code for response, _ in self.answers)


@dataclass
class Trials:
    stack: Stack
    sandbox: StripeSandbox
    agent: Caller
    reviewer: Caller
    callers: int

    def look(self, result: Result, paths: tuple[str, ...]) -> None:
        """Fail unless each path answers 200."""
        for path in paths:
            caller, began = self.agent if path in API else self.reviewer, time.monotonic()
            expect(caller.http.get(self.stack.url + path, timeout=60), 200)
            result.looks.setdefault(path, []).append(time.monotonic() - began)

    def half_sent(self) -> Result:
        bodies = (
            HALF_BODY.format(p, "a" * 32) for p in ("/accounts/login/", "/hooks/default/stripe/")
        )
        result = Result()
        with ExitStack() as held:
            for start in (HALF_HEADERS, *map(str.encode, bodies)):
                for _ in range(self.callers):
                    line = socket.create_connection(("127.0.0.1", self.stack.port))
                    held.enter_context(line).sendall(start)
            for _ in range(5):
                self.look(result, DESK + API)
        return result

    def burst(self) -> Result:
        return self._crowd(self._requests(), nullcontext())

    def hung_gateway(self) -> Result:
        """Hang the calls that reach the gateway, until every other caller has its answer."""
        return self._crowd(self._requests(), self._hanging(), may_hang=6)

    def long_write(self) -> Result:
        """Hold SQLite's write lock, as the import of a large report does."""
        return self._crowd(self._requests(), self._write_locked())

    def _requests(self) -> list[Callable[[], requests.Response]]:
        def request_for(charge: str) -> Callable[[], requests.Response]:
            self.agent.post("orders/", scenario.order_for(charge))
            body = scenario.return_of(charge, mugs=2)  # it is held, so nothing is sent
            own = Caller(self.stack.url, self.agent.key)
            return lambda: own.send("POST", "refunds/", body, key=str(uuid.uuid4()))

        return [request_for(scenario.new_charge(self.sandbox)) for _ in range(self.callers)]

    def _crowd(
        self,
        calls: list[Callable[[], requests.Response]],
        trouble: AbstractContextManager[None],
        *,
        may_hang: int = 0,
    ) -> Result:
        def timed(call: Callable[[], requests.Response]) -> None:
            began = time.monotonic()
            result.answers.append((call(), time.monotonic() - began))

        result = Result()
        with ThreadPoolExecutor(len(calls) + 1) as threads, trouble:
            waiting = [threads.submit(timed, call) for call in calls]

            def answered() -> bool:
                self.look(result, DESK)
                return sum(not call.done() for call in waiting) <= may_hang

            program = threads.submit(self.look, result, API)  # it queues behind the crowd
            wait_until(answered, "the callers' answers", every=0.5)
            program.result()
        for call in waiting:
            call.result()
        return result

    @contextmanager
    def _hanging(self) -> Iterator[None]:
        self.sandbox.add_fault("hang_before", on="read", times=None)
        try:
            yield
        finally:
            self.sandbox.clear_faults()
            self.sandbox.release_hangs()

    @contextmanager
    def _write_locked(self) -> Iterator[None]:
        with (self.stack.home / "refunddesk.sqlite3.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def open_trials(stack: Stack, sandbox: StripeSandbox, *, callers: int) -> Trials:
    stack.settings |= {
        "REFUNDDESK_GATEWAY_TIMEOUT_SECONDS": "600",
        "REFUNDDESK_SWEEP_SECONDS": "600",
    }
    agent = scenario.open_shop(stack, sandbox)
    sandbox.set_webhook_url(None)
    stack.add_user()
    stack.start()
    return Trials(stack, sandbox, agent, stack.sign_in(), callers)
