"""The worker's threads, with real connections to the database."""

import socket
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.db import connection
from django.utils import timezone

from connectors.connector import NotFound, Throttled, Unreachable
from core import bulkhead
from core.db_pool import Pool
from core.snapshots import snapshot
from core.transactions import before_network_call
from refunddesk.callbacks import endpoints
from refunddesk.callbacks.enqueue import CALLBACK_JOB
from refunddesk.callbacks.models import Delivery
from refunddesk.integration_tasks.tasks import TASK_JOB
from refunddesk.notifications.email_triggers import MESSAGE_JOB
from refunddesk.worker import caps, registry, runner
from refunddesk.worker.caps import Caps
from refunddesk.worker.dispatch import Dispatcher, Worker
from refunds.models import Leg
from tests.harness.stack import wait_until
from tests.model_factories import ConnectionFactory
from workflows import breakers, connections, job_kinds, outbox
from workflows.job_kinds import Queue
from workflows.models import Job

pytestmark = pytest.mark.also_sqlite

CAP = Queue.SENDING.cap


@pytest.fixture(autouse=True)
def _as_in_a_new_process(monkeypatch):
    for name in ("calls", "sends"):
        monkeypatch.setattr(breakers, name, breakers.Breakers())
    for name in ("_built", "_next_turn_at"):
        monkeypatch.setattr(connections, name, {})


def ask_to_send(gateway, count):
    legs = (f"{gateway.pk} {n:03}" for n in range(count))
    outbox.enqueue(gateway.merchant, job_kinds.SEND, *legs, through=gateway.pk)


def fill(held):
    """Lease jobs that never end, for as long as the caps allow."""
    jobs = []
    while job := outbox.lease(Queue.SENDING, passing=held.full()):
        held.start(job.fairness_key)
        jobs.append(job)
    return jobs


def fail(gateway, times, error=Unreachable):
    for _ in range(times):
        with pytest.raises(error), connections.use_gateway(gateway):
            raise error


class Calls:
    """Handles jobs by a query and then a call, which hangs for the subjects that say so."""

    def __init__(self):
        self.begun, self.released = [], threading.Event()

    def __call__(self, job):
        assert Job.all_merchants.filter(pk=job.pk).exists()
        before_network_call()
        self.begun.append(job.subject)
        assert job.subject == "healthy" or self.released.wait(300)


@pytest.fixture
def calls(monkeypatch):
    calls = Calls()
    for kind in (job_kinds.SEND, TASK_JOB, CALLBACK_JOB, MESSAGE_JOB):
        monkeypatch.setitem(registry.JOBS, kind, calls)
    return calls


@contextmanager
def working(calls):
    worker = Worker(sweeps_by_itself=False)
    worker.start()
    try:
        yield
    finally:
        calls.released.set()
        worker.join()


@pytest.mark.parametrize(("hanging", "each", "held"), [(1, 70, {CAP}), (50, 8, {5, 6})])
def test_gateways_that_hang_leave_room_for_one_that_answers(shop, hanging, each, held):
    sending = Caps(Queue.SENDING)
    for gateway in ConnectionFactory.create_batch(hanging, merchant=shop.merchant):
        ask_to_send(gateway, each)

    jobs = fill(sending)
    ask_to_send(shop.connection, 1)

    assert {*Counter(job.fairness_key for job in jobs).values()} == held
    assert len(jobs) == min(hanging * CAP, caps.CROWDED)
    assert [job.fairness_key for job in fill(sending)] == [shop.connection.pk]


def test_a_connection_at_its_cap_goes_on_as_each_call_ends(shop):
    sending = Caps(Queue.SENDING)
    ask_to_send(shop.connection, CAP + 5)

    sending.end(fill(sending)[0].fairness_key, began_at=0)

    assert [job.subject for job in fill(sending)] == [f"{shop.connection.pk} {CAP:03}"]


def test_few_jobs_wait_for_a_connections_pace(shop, monkeypatch):
    monkeypatch.setattr(connections, "MAX_WAIT_SECONDS", 0)
    monkeypatch.setattr(connections, "AT_PACE_SECONDS", 600)
    gateway = ConnectionFactory(merchant=shop.merchant)
    ask_to_send(gateway, 10)
    with pytest.raises(Throttled):
        [connections.take_turn(gateway.pk, 1) for _ in range(1000)]

    assert len(fill(Caps(Queue.SENDING))) == caps.LOW_CAP


def test_a_breaker_opens_probes_with_one_job_and_closes_on_an_answer(shop, settings):
    sending, gateway = Caps(Queue.SENDING), shop.connection
    ask_to_send(gateway, 10)
    fail(gateway, breakers.OPEN_AFTER - 1)
    fail(gateway, 3, Throttled)
    assert sending.room(gateway.pk) == CAP

    fail(gateway, 1)
    assert len(fill(sending)) == 1

    settings.SWEEP = timedelta(hours=1)
    sending.end(gateway.pk, began_at=0)  # it failed too
    assert fill(sending) == []

    fail(gateway, 1, NotFound)
    assert len(fill(sending)) == 9


def test_a_probe_that_makes_no_call_is_followed_at_once_by_the_next(shop, settings):
    sending, gateway, settings.SWEEP = Caps(Queue.SENDING), shop.connection, timedelta(hours=1)
    ask_to_send(gateway, 10)
    fail(gateway, breakers.OPEN_AFTER)
    fill(sending)

    sending.end(gateway.pk, began_at=float("inf"))

    assert len(fill(sending)) == 1


def test_sends_that_end_unknown_open_the_breaker_though_reads_are_answered(shop):
    shop.sandbox.add_fault("error_before", times=None)
    for _ in range(breakers.OPEN_AFTER):
        shop.request(shop.sell())
    shop.work()
    assert Caps(Queue.SENDING).room(shop.connection.pk) == 1
    assert Caps(Queue.FOLLOWING).room(shop.connection.pk) == Queue.FOLLOWING.cap

    shop.sandbox.clear_faults()
    shop.request(shop.sell())
    shop.work()
    assert Caps(Queue.SENDING).room(shop.connection.pk) == CAP


def test_work_behind_an_open_breaker_gets_an_owner_who_is_told_why(shop):
    shop.request(shop.sell())
    fail(shop.connection, breakers.OPEN_AFTER)
    for _ in range(6):
        shop.clock.shift(timedelta(minutes=1))
        shop.sweep()

    (stalled,) = [f for f in shop.follow_ups(kind="stalled") if f["subject"] == "queue sending"]
    assert f"calls to {shop.connection.name} go unanswered" in stalled["detail"]
    shop.work()
    shop.sweep()
    assert shop.kinds() == []


def test_a_gateway_that_timed_out_is_probed_and_then_sent_everything(
    committing_shop, settings, monkeypatch
):
    shop, usual = committing_shop, settings.GATEWAY_TIMEOUT
    monkeypatch.setitem(registry.JOBS, job_kinds.RESTORE, calls := Calls())
    for _ in range(breakers.OPEN_AFTER):
        shop.request(shop.sell())
    settings.GATEWAY_TIMEOUT = timedelta(seconds=0.1)
    connections._built.clear()
    shop.sandbox.add_fault("hang_before", on="read", times=None)
    runner.drain(Queue.SENDING)
    settings.GATEWAY_TIMEOUT = 10 * usual
    connections._built.clear()
    sends = Job.all_merchants.filter(kind="send")
    sends.update(due_at=timezone.now())
    Job.all_merchants.exclude(kind="send").delete()

    with working(calls):
        shop.sandbox.wait_for_hang(breakers.OPEN_AFTER + 1, timeout_seconds=90)
        outbox.enqueue(shop.merchant, job_kinds.RESTORE, "healthy")  # in the same queue
        wait_until(lambda: calls.begun, "a later lease")
        probes = sends.filter(fairness_key=shop.connection.pk, lease_until__isnull=False).count()
        shop.sandbox.clear_faults()
        shop.sandbox.release_hangs()
        wait_until(lambda: not sends.filter(fairness_key=shop.connection.pk), "every send")

    assert probes == 1
    assert breakers.opened(with_sends=True) == {}
    assert {leg.state for leg in Leg.of(shop.merchant)} == {"verified"}
    assert shop.sandbox.request_counts()["POST /v1/refunds"] == breakers.OPEN_AFTER


def test_shops_callbacks_and_mail_that_hang_hold_up_no_send(committing_shop, calls):
    shop, kinds = committing_shop, (TASK_JOB, CALLBACK_JOB, MESSAGE_JOB)
    Job.all_merchants.all().delete()
    with working(calls):
        for kind in kinds:
            outbox.enqueue(shop.merchant, kind, *map(str, range(30)))
        ask_to_send(ConnectionFactory(merchant=shop.merchant), CAP + 1)
        hanging = CAP + sum(kind.queue.cap for kind in kinds)
        wait_until(lambda: len(calls.begun) == hanging, "every cap to be reached")

        outbox.enqueue(shop.merchant, job_kinds.SEND, "healthy", through=shop.connection.pk)

        wait_until(lambda: "healthy" in calls.begun, "the send")
        assert len(calls.begun) == hanging + 1
        calls.released.set()
        wait_until(lambda: not Job.all_merchants.exists(), "the rest")
    assert len(calls.begun) == 3 * 30 + CAP + 2


def test_a_shop_and_callbacks_that_hang_hold_up_no_mail(committing_shop, calls):
    shop = committing_shop
    with working(calls):
        for kind in (TASK_JOB, CALLBACK_JOB):
            outbox.enqueue(shop.merchant, kind, *map(str, range(30)))
        hanging = TASK_JOB.queue.cap + CALLBACK_JOB.queue.cap
        wait_until(lambda: len(calls.begun) == hanging, "both caps to be reached")

        outbox.enqueue(shop.merchant, MESSAGE_JOB, "healthy")

        wait_until(lambda: "healthy" in calls.begun, "the email")


def test_callbacks_that_hang_hold_no_database_connection(committing_shop, settings):
    shop, count = committing_shop, Queue.CALLBACKS.db_connections + 2
    settings.PRIVATE_NETWORKS = (ip_network("127.0.0.1"),)
    silent = socket.create_server(("127.0.0.1", 0))
    silent.settimeout(90)
    for n in range(count):
        address = f"http://127.0.0.1:{silent.getsockname()[1]}/{n}"
        endpoints.add(address, client=None, by=shop.operator)
    shop.request(shop.sell())
    Job.all_merchants.exclude(kind=CALLBACK_JOB.name).delete()

    with working(Calls()), silent, ExitStack() as held:
        for _ in range(count):
            held.enter_context(silent.accept()[0])

        assert Job.all_merchants.filter(lease_until__isnull=False, runs=1).count() == count
        assert not Delivery.all_merchants.exclude(result="").exists()


def test_a_job_that_was_put_off_is_found_with_no_wake_up(committing_shop, calls):
    shop, later = committing_shop, timezone.now() + timedelta(hours=1)
    with working(calls):
        outbox.enqueue(shop.merchant, job_kinds.SEND, "healthy", at=later)
        shop.clock.shift(timedelta(hours=2))
        wait_until(lambda: calls.begun == ["healthy"], "the job")


@pytest.mark.logs_errors
def test_a_job_that_cannot_be_finished_gives_its_place_back(committing_shop, monkeypatch):
    tried = []

    def lose_the_database(job):
        connection.ensure_connection()
        tried.append(job)
        raise ConnectionError

    monkeypatch.setattr(runner, "run", lose_the_database)
    ask_to_send(committing_shop.connection, CAP + 10)
    dispatcher = Dispatcher(Queue.SENDING)
    dispatcher.start()
    try:
        dispatcher.expect(CAP + 10)
        wait_until(lambda: len(tried) == CAP + 10, "every job to be tried")
    finally:
        dispatcher.stop()
        dispatcher.join()


def test_a_chore_that_outlasts_its_lease_is_not_started_again(committing_shop, calls, monkeypatch):
    monkeypatch.setitem(registry.JOBS, job_kinds.FUNDS, calls)
    outbox.enqueue(committing_shop.merchant, job_kinds.FUNDS, "long")
    job = Job.all_merchants.filter(subject="long")

    with working(calls):
        wait_until(lambda: calls.begun, "the chore")
        job.update(lease_until=timezone.now())
        wait_until(job.filter(runs=2).exists, "a new lease")
        outbox.enqueue(committing_shop.merchant, job_kinds.FUNDS, "healthy")
        wait_until(lambda: "healthy" in calls.begun, "another chore")

    assert (calls.begun, job.exists()) == (["long", "healthy"], False)


def test_any_wait_on_another_system_gives_back_an_idle_connection(transactional_db):
    def holds_one_while_waiting():
        Job.all_merchants.exists()
        with bulkhead.waiting_on("slack"):
            return connection.connection is not None

    def job():
        with snapshot():
            in_transaction = holds_one_while_waiting()
        return in_transaction, holds_one_while_waiting()

    pool = Pool(1)
    with ThreadPoolExecutor(1, initializer=pool.serve_this_thread) as thread:
        assert thread.submit(job).result() == (True, False)
    pool.close()
