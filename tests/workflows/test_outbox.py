from collections import Counter

import pytest

from core.models import Connection
from refunddesk.worker import runner
from refunddesk.worker.fairness import POOL_OF, Pool
from tests.shop import Shop
from workflows import outbox
from workflows.models import Job
from workflows.outbox import Lane


def ask_to_send(connection, count):
    legs = (f"{connection.pk} {n:02}" for n in range(count))
    outbox.enqueue(connection.merchant, Job.Kind.SEND, *legs, through=connection.pk)


def fill(pool, lane):
    """Claim jobs that never end, for as long as there are threads."""
    return list(iter(lambda: pool.claim(lane), None))


@pytest.mark.parametrize("lane", [Lane.SENDING, Lane.MAIL])
def test_one_merchants_burst_does_not_keep_another_waiting(shop, lane):
    other = Shop(shop.sandbox, shop.clock, slug="other")
    burst = [f"burst {n}" for n in range(5)]
    for asker, subject in [*((shop, subject) for subject in burst), (other, "late")]:
        if lane is Lane.SENDING:
            outbox.enqueue(asker.merchant, Job.Kind.SEND, subject, through=asker.connection.pk)
        else:
            outbox.enqueue(asker.merchant, Job.Kind.MESSAGE, subject)

    order = [outbox.claim(lane).subject for _ in range(6)]

    assert order.index("late") <= 1
    assert [subject for subject in order if subject != "late"] == burst
    assert outbox.claim(lane) is None


@pytest.mark.parametrize(
    ("hanging", "held"), [(1, [18]), (2, [10, 10]), (3, [7, 7, 7]), (23, [1] * 23)]
)
def test_gateways_that_hang_leave_threads_for_one_that_answers(shop, hanging, held):
    pool = Pool(Lane.SENDING)
    for number in range(hanging):
        row = {"merchant": shop.merchant, "name": f"hanging-{number}", "kind": "stripe"}
        ask_to_send(Connection.all_merchants.create(**row), 30)

    jobs = fill(pool, Lane.SENDING)
    ask_to_send(shop.connection, 1)

    assert sorted(Counter(job.party for job in jobs).values()) == held
    assert [job.party for job in fill(pool, Lane.SENDING)] == [shop.connection.pk]


def test_a_connection_at_its_share_goes_on_as_each_call_ends(shop):
    pool = Pool(Lane.SENDING)
    ask_to_send(shop.connection, 30)

    pool.release(fill(pool, Lane.SENDING)[0])

    assert [job.subject for job in fill(pool, Lane.SENDING)] == [f"{shop.connection.pk} 18"]


def test_a_shop_and_callbacks_that_hang_leave_a_thread_for_mail(shop):
    pool = Pool(*POOL_OF[Lane.ERRANDS].lanes)
    outbox.enqueue(shop.merchant, Job.Kind.ERRAND, *map(str, range(30)))
    outbox.enqueue(shop.merchant, Job.Kind.CALLBACK, *map(str, range(30)))
    outbox.enqueue(shop.merchant, Job.Kind.MESSAGE, "message", "with no thread left")

    assert [len(fill(pool, lane)) for lane in (Lane.ERRANDS, Lane.CALLBACKS)] == [9, 3]
    assert [job.subject for job in fill(pool, Lane.MAIL)] == ["message"]


def test_a_job_that_cannot_be_finished_gives_its_thread_back(shop, monkeypatch):
    def lose_the_database(job):
        raise ConnectionError

    monkeypatch.setattr(runner, "run", lose_the_database)
    ask_to_send(shop.connection, 30)

    for _ in range(30):
        with pytest.raises(ConnectionError):
            runner.drain(Lane.SENDING)
