"""Times pages, intake and the sweep with ten thousand cases, and then with a million.

A hundred cases are made through the API. Their rows are then copied in SQL, with new ids and
earlier dates, so each copy has its own order, payment, proposal, leg, approval and audit events.
The two databases take turns, so that a slow spell of the machine falls on both.
"""

import statistics
import timeit
from collections.abc import Callable
from functools import partial

from benchmarks.speed import flow
from benchmarks.speed.copies import Copier
from benchmarks.speed.rig import LightCaller, Rig, open_rig, report
from tests.harness.stack import Stack, wait_until

ORIGINALS, HELD = 100, 10
SMALL = 10_000
REPEATS = 31
SWEEP = """
import statistics, timeit
from refunddesk.worker.sweep import sweep
print(statistics.median(timeit.repeat(sweep, number=1, repeat=5)))
"""

Timer = Callable[[], float]


def measure(large: int) -> bool:
    with open_rig() as rig:
        key, orders = rig.add_client("agent"), rig.sell(ORIGINALS + REPEATS)
        rig.stack.add_user(roles=("reviewer", "finance"))
        flow.start(rig)
        caller = LightCaller(rig.stack.port, key)
        _finish_cases(rig, caller, orders[HELD:ORIGINALS])
        copier = Copier(rig.database)
        held = [caller.ask(order, mugs=2, verdict="held") for order in orders[:HELD]]
        rig.stack.stop()
        copier.grow_to(SMALL)
        rig.database.execute("CREATE DATABASE small TEMPLATE postgres")
        copier.grow_to(large)
        print("Database:", rig.value("SELECT pg_size_pretty(pg_database_size('postgres'))"))
        with rig.stack.twin(DATABASE_URL=f"{rig.postgres.url.rpartition('/')[0]}/small") as twin:
            few, many = (_timers(each, key, held[0]["id"], orders) for each in (twin, rig.stack))
            met = [_compare(name, few[name], many[name], large) for name in few]
    return all(met)


def _finish_cases(rig: Rig, caller: LightCaller, orders: list[str]) -> None:
    """Make cases that are verified and sealed, as old cases are."""
    for order in orders:
        caller.ask(order)
    wait_until(lambda: rig.verified() == len(orders), "the originals", seconds=300)
    unsealed = "SELECT COUNT(*) FROM core_audithead WHERE NOT sealed"
    wait_until(lambda: not rig.value(unsealed), "a sweep", seconds=300)


def _timers(stack: Stack, key: str, case: str, orders: list[str]) -> dict[str, Timer]:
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
    acts: dict[str, Callable[[], object]] = {n: partial(person.page, p) for n, p in pages.items()}
    acts["Intake"] = lambda: caller.ask(next(spare))
    timers: dict[str, Timer] = {n: partial(timeit.timeit, a, number=1) for n, a in acts.items()}
    return timers | {"Sweep": lambda: float(stack.run("shell", "-v0", "-c", SWEEP))}


def _compare(name: str, few: Timer, many: Timer, large: int) -> bool:
    turns = [(few(), many()) for _ in range(REPEATS)]
    small, big = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
    figure = f"{small:.0f} ms with {SMALL:,} cases, {big:.0f} ms with {large:,}"
    return report(name, figure, met=big <= 1.5 * small and (big < 100 or name == "Sweep"))
