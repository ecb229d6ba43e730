import sys
from collections import Counter

import pytest

from connectors.connector import Unreachable
from refunddesk.callbacks.enqueue import CALLBACK_JOB
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.integration_tasks.tasks import TASK_JOB
from refunddesk.notifications.email_triggers import MESSAGE_JOB
from refunddesk.worker import registry, runner
from refunddesk.worker.fairness import Pool
from tests.model_factories import ConnectionFactory
from tests.shop import Shop
from workflows import job_kinds, outbox
from workflows.job_kinds import JobKind, Queue
from workflows.models import Job

pytestmark = pytest.mark.also_sqlite


def ask_to_send(connection, count):
    legs = (f"{connection.pk} {n:02}" for n in range(count))
    outbox.enqueue(connection.merchant, job_kinds.SEND, *legs, through=connection.pk)


def fill(pool, queue):
    """Lease jobs that never end, for as long as there are threads."""
    return list(iter(lambda: pool.lease(queue), None))


@pytest.mark.parametrize("queue", [Queue.SENDING, Queue.MAIL])
def test_one_merchants_burst_does_not_keep_another_waiting(shop, queue):
    other = Shop(shop.sandbox, shop.clock, slug="other")
    burst = [f"burst {n}" for n in range(5)]
    for asker, subject in [*((shop, subject) for subject in burst), (other, "late")]:
        if queue is Queue.SENDING:
            outbox.enqueue(asker.merchant, job_kinds.SEND, subject, through=asker.connection.pk)
        else:
            outbox.enqueue(asker.merchant, MESSAGE_JOB, subject)

    order = [outbox.lease(queue).subject for _ in range(6)]

    assert order.index("late") <= 1
    assert [subject for subject in order if subject != "late"] == burst
    assert outbox.lease(queue) is None


@pytest.mark.parametrize(
    ("hanging", "held"), [(1, [18]), (2, [10, 10]), (3, [7, 7, 7]), (23, [1] * 23)]
)
def test_gateways_that_hang_leave_threads_for_one_that_answers(shop, hanging, held):
    pool = Pool("sending")
    for gateway in ConnectionFactory.create_batch(hanging, merchant=shop.merchant):
        ask_to_send(gateway, 30)

    jobs = fill(pool, Queue.SENDING)
    ask_to_send(shop.connection, 1)

    assert sorted(Counter(job.fairness_key for job in jobs).values()) == held
    assert [job.fairness_key for job in fill(pool, Queue.SENDING)] == [shop.connection.pk]


def test_a_connection_at_its_share_goes_on_as_each_call_ends(shop):
    pool = Pool("sending")
    ask_to_send(shop.connection, 30)

    pool.release(fill(pool, Queue.SENDING)[0])

    assert [job.subject for job in fill(pool, Queue.SENDING)] == [f"{shop.connection.pk} 18"]


def test_a_shop_and_callbacks_that_hang_leave_a_thread_for_mail(shop):
    pool = Pool("shared")
    outbox.enqueue(shop.merchant, TASK_JOB, *map(str, range(30)))
    outbox.enqueue(shop.merchant, CALLBACK_JOB, *map(str, range(30)))
    outbox.enqueue(shop.merchant, MESSAGE_JOB, "message", "with no thread left")

    assert len(fill(pool, Queue.INTEGRATION_TASKS)) == 9
    assert len(fill(pool, Queue.CALLBACKS)) == 3
    assert [job.subject for job in fill(pool, Queue.MAIL)] == ["message"]


def test_a_job_that_cannot_be_finished_gives_its_thread_back(shop, monkeypatch):
    def lose_the_database(job):
        raise ConnectionError

    monkeypatch.setattr(runner, "run", lose_the_database)
    ask_to_send(shop.connection, 30)

    for _ in range(30):
        with pytest.raises(ConnectionError):
            runner.drain(Queue.SENDING)


def test_every_declared_kind_has_a_handler_and_a_name_of_its_own():
    ours = [m for name, m in sys.modules.items() if name.startswith(("refunddesk.", "workflows."))]
    declared = {each for module in ours for each in vars(module).values() if type(each) is JobKind}

    assert declared == set(registry.JOBS)
    assert len({kind.name for kind in declared}) == len(declared)
    assert max(len(kind.name) for kind in declared) <= Job._meta.get_field("kind").max_length
    assert set(registry.TASKS) == set(IntegrationTask.Kind)


@pytest.mark.parametrize(
    ("job_kind", "failures", "least", "most"),
    [
        (job_kinds.READ, 16, 8, 16),
        (job_kinds.READ, 22, 32, 32),
        (job_kinds.READ, 99, 720, 720),
        (job_kinds.SEND, 99, 8, 16),
    ],
)
def test_a_failed_job_waits_as_its_kind_says(
    shop, settings, monkeypatch, job_kind, failures, least, most
):
    def fail(job):
        raise Unreachable("It is down.")

    monkeypatch.setitem(registry.JOBS, job_kind, fail)
    outbox.enqueue(shop.merchant, job_kind, "subject")
    jobs = Job.of(shop.merchant).filter(subject="subject")
    jobs.update(failures=failures)

    runner.drain(job_kind.queue)

    job = jobs.get()
    assert (job.failures, job.error) == (failures + 1, "It is down.")
    assert least <= round((job.due_at - job.clock_at) / settings.SWEEP) <= most
