"""Sets up a shop with orders waiting to be refunded, and callers to ask for them."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from typing import Any, TypeVar

import psycopg

from benchmarks.services import Postgres, Redis
from sandbox.stripe import StripeSandbox
from tests.harness import scenario
from tests.harness.stack import POLICY, Failure, Json, Stack, wait_until

T = TypeVar("T")

CALLERS = 8
SETTINGS = {"REFUNDDESK_RATE_LIMIT": "1000000/s", "REFUNDDESK_SWEEP_SECONDS": "30"}


@dataclass
class Rig:
    stack: Stack
    postgres: Postgres
    sandbox: StripeSandbox
    database: psycopg.Connection[Any]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(self.database.execute(sql, parameters or None))[0]

    def add_client(self, name: str) -> str:
        return str(self.stack.add_client(name, per_refund="60.00 USD").key)

    def sell(self, count: int) -> list[str]:
        return sell(self.stack, self.sandbox, count)

    def wait_for_sync(self) -> None:
        """Wait until every payment is mirrored, as it is in a shop that has long been connected."""
        unread = "SELECT COUNT(*) FROM refunds_payment WHERE read_at IS NULL"
        wait_until(lambda: self.value(unread) == 0, "the sync", seconds=900, every=1)
        self.database.execute("ANALYZE")

    def verified(self) -> int:
        return int(self.value("SELECT COUNT(*) FROM refunds_case WHERE state = 'verified'"))


def sell(stack: Stack, sandbox: StripeSandbox, count: int) -> list[str]:
    """Import orders, each of its own customer. Returns their references."""
    charges = [scenario.new_charge(sandbox) for _ in range(count)]
    orders = (
        scenario.order_for(c) | {"customer": {"id": c, "email": f"{c}@example.com"}}
        for c in charges
    )
    (stack.home / "orders.jsonl").write_text("\n".join(map(json.dumps, orders)))
    stack.run_for_merchant("import_orders", "orders.jsonl")
    sandbox.take_events()
    return charges


@contextmanager
def open_rig(*, embedded: bool = False) -> Iterator[Rig]:
    with ExitStack() as running:
        sandbox, postgres = (
            running.enter_context(StripeSandbox()),
            running.enter_context(Postgres()),
        )
        settings = SETTINGS | {"DATABASE_URL": postgres.url}
        if not embedded:
            settings["REDIS_URL"] = running.enter_context(Redis()).url
        stack = running.enter_context(Stack(settings))
        stack.connect(sandbox)
        sandbox.set_webhook_url(None)  # until the sales are made
        stack.publish(POLICY)
        database = running.enter_context(psycopg.connect(postgres.url, autocommit=True))
        yield Rig(stack, postgres, sandbox, database)


class LightCaller:
    """Calls the API with less of the shared processor than a session of `requests` takes.

    It connects for each request, as a proxy does. Kept connections can all land on one process.
    """

    def __init__(self, port: int, key: str) -> None:
        self._http = HTTPConnection("127.0.0.1", port, timeout=120)
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}

    def ask(self, order: str, *, mugs: int = 1, verdict: str = "issued") -> Json:
        body = scenario.return_of(order, mugs=mugs)
        body["claimant"]["customer"] = order
        headers = self._headers | {"Idempotency-Key": order}
        self._http.request("POST", "/api/v1/refunds/", json.dumps(body), headers)
        case: Json = json.loads(self._http.getresponse().read())
        self._http.close()
        if case.get("verdict") != verdict:
            raise Failure(f"A request was not {verdict}: {case.get('code')}")
        return case


def side_by_side(
    callers: Sequence[LightCaller], orders: Sequence[str], act: Callable[[LightCaller, str], object]
) -> float:
    """Share the orders among the callers. Returns the seconds that it took."""

    def work(number: int) -> None:
        for order in orders[number :: len(callers)]:
            act(callers[number], order)

    began = time.monotonic()
    with ThreadPoolExecutor(len(callers)) as pool:
        list(pool.map(work, range(len(callers))))
    return time.monotonic() - began


def report(what: str, figure: str, *, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'} {what}: {figure}", flush=True)
    return met
