"""Times pages, intake and the sweep with ten thousand cases, and then with a million.

A hundred cases are made through the API. Their rows are then copied in SQL, with new ids and
earlier dates, so each copy has its own order, payment, proposal, leg, approval and audit events.
The copies differ in amount, currency, reason, state and requester.
The two databases take turns, so that a slow spell of the machine falls on both.
"""

import statistics
import time
import timeit
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple
from urllib.parse import urlsplit

import psycopg

from benchmarks.speed import flow
from benchmarks.speed.copies import SECOND_REQUESTER, Copier
from benchmarks.speed.rig import LightCaller, Rig, open_rig, report
from tests.harness.scenario import require
from tests.harness.stack import Caller, Stack, wait_until

ORIGINALS, HELD = 100, 10
SMALL = 10_000
REPEATS, REPEATS_OF_A_SORT = 31, 15
SORTS = {"newest": ""} | {sort: sort for sort in ("oldest", "expiry", "largest", "smallest")}
SWEEP = """
import statistics, timeit
from refunddesk.worker.sweep import sweep
print(statistics.median(timeit.repeat(sweep, number=1, repeat=11)))
"""


class Timer(NamedTuple):
    seconds: Callable[[], float]
    repeats: int


def measure(large: int) -> bool:
    with open_rig() as rig:
        key, orders = rig.add_client("agent"), rig.sell(ORIGINALS + REPEATS)
        rig.add_client(SECOND_REQUESTER)
        second = rig.value("SELECT id FROM core_actor WHERE name = %s", SECOND_REQUESTER)
        rig.stack.add_user(roles=("reviewer", "finance"))
        flow.start(rig)
        caller = LightCaller(rig.stack.port, key)
        _finish_cases(rig, caller, orders[HELD:ORIGINALS])
        copier = Copier(rig.postgres)
        held = [caller.ask(order, mugs=2, verdict="held") for order in orders[:HELD]]
        rig.stack.stop()
        rig.database.execute("VACUUM ANALYZE")
        rig.database.close()
        _build(rig, copier, large)
        with rig.stack.twin(DATABASE_URL=f"{rig.postgres.url.rpartition('/')[0]}/small") as twin:
            few, many = (
                _timers(each, key, held[0]["id"], orders, second) for each in (twin, rig.stack)
            )
            met = [_compare(name, few[name], many[name], large) for name in few]
    return all(met)


def _finish_cases(rig: Rig, caller: LightCaller, orders: list[str]) -> None:
    """Make cases that are verified and sealed, as old cases are."""
    for order in orders:
        caller.ask(order)
    wait_until(lambda: rig.verified() == len(orders), "the originals", seconds=300)
    unsealed = "SELECT COUNT(*) FROM core_audithead WHERE NOT sealed"
    wait_until(lambda: not rig.value(unsealed), "a sweep", seconds=300)


def _build(rig: Rig, copier: Copier, large: int) -> None:
    began = time.monotonic()
    copier.grow_to(SMALL)
    with psycopg.connect(rig.postgres.url, autocommit=True) as database:
        database.execute("CREATE DATABASE small TEMPLATE postgres")
    copier.grow_to(large)
    with psycopg.connect(rig.postgres.url) as database:
        (size,) = next(database.execute("SELECT pg_size_pretty(pg_database_size('postgres'))"))
    print(f"Database: {size}, built in {time.monotonic() - began:.0f} s", flush=True)


def _timers(stack: Stack, key: str, case: str, orders: list[str], second: int) -> dict[str, Timer]:
    stack.start("--part", "web")
    person, caller, spare = stack.sign_in(), LightCaller(stack.port, key), iter(orders[ORIGINALS:])
    pages = {
        "Queue": "/",
        "Queue, done": "/?tab=done",
        "Search by order": f"/search/?q={orders[HELD]}",
        "Search by email": f"/search/?q={orders[HELD]}@example.com",
        "Review screen": f"/refunds/{case}/",
        "Dashboard": "/finance/",
        "API list": "/api/v1/refunds/?limit=20",
    }
    timers = {name: _timer(partial(person.page, path), REPEATS) for name, path in pages.items()}
    for name, path in _sorted_lists(person, second).items():
        timers[name] = _timer(partial(person.page, path), REPEATS_OF_A_SORT)
    return timers | {
        "Intake": _timer(lambda: caller.ask(next(spare)), REPEATS),
        "Sweep": Timer(lambda: float(stack.run("shell", "-v0", "-c", SWEEP)), 3),
    }


def _sorted_lists(person: Caller, second: int) -> dict[str, str]:
    """Name each order of finished cases, by itself and with each filter. Every page is full."""
    narrowed = {
        "page 1": "",
        "page 100": "page=100",
        "refused, page 3": "state=refused&page=3",
        "goodwill, page 3": "reason=goodwill&page=3",
        "one requester, page 3": f"by={second}&page=3",
        "250.00 or more, page 3": "least=250&page=3",
    }
    paths = {}
    for (sort, value), (name, only) in product(SORTS.items(), narrowed.items()):
        path = paths[f"Done, {sort}, {name}"] = f"/?tab=done&sort={value}&{only}"
        require(f"Cases at {path}", person.page(path).text.count('href="/refunds/'), 50)
    for only in ("state=verified", "state=expired", "verdict=held"):
        following = person.page(f"/api/v1/refunds/?limit=20&{only}").json()["next"]
        paths[f"API list, {only}, page 2"] = f"/api/v1/refunds/?{urlsplit(following).query}"
    paths["API list, a state that no case has"] = "/api/v1/refunds/?state=failed"
    return paths


def _timer(act: Callable[[], object], repeats: int) -> Timer:
    return Timer(partial(timeit.timeit, act, number=1), repeats)


def _compare(name: str, few: Timer, many: Timer, large: int) -> bool:
    turns = [(few.seconds(), many.seconds()) for _ in range(few.repeats)]
    small, big = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
    figure = f"{small:.0f} ms with {SMALL:,} cases, {big:.0f} ms with {large:,}"
    return report(name, figure, met=big <= 1.5 * small and (big < 100 or name == "Sweep"))
