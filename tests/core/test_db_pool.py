from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection, transaction

from core import db_pool
from core.models import Merchant
from core.transactions import before_network_call

pytestmark = pytest.mark.postgres


@pytest.fixture
def in_pool(transactional_db):
    """Run a function on a thread that a pool of one connection serves, and then end its job."""
    pool = db_pool.Pool(1)

    def job(work):
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(4, initializer=pool.serve_this_thread) as threads:
        yield lambda work: threads.submit(job, work)
    pool.close()


def backend():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return cursor.fetchone()[0]


def end(pid):
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_terminate_backend(%s, 60000)", [pid])


def test_a_thread_in_a_network_call_lends_its_connection_to_another(in_pool):
    def call():
        own = backend()
        before_network_call()
        return own, in_pool(backend).result(60), backend()

    assert len({*in_pool(call).result(90)}) == 1


def test_an_iterator_keeps_its_connection_across_a_network_call(in_pool):
    def call():
        list(Merchant.objects.iterator())
        before_network_call()
        return connection.connection

    assert in_pool(call).result(60) is not None


def test_a_connection_that_died_while_idle_is_replaced(in_pool, monkeypatch):
    monkeypatch.setattr(db_pool, "TRUSTED_SECONDS", 0)
    end(first := in_pool(backend).result(60))

    assert in_pool(backend).result(60) != first


@pytest.mark.parametrize("query", [backend, transaction.atomic(backend)], ids=["plain", "atomic"])
def test_a_connection_that_died_in_use_fails_one_job_only(in_pool, monkeypatch, query):
    monkeypatch.setattr(db_pool, "TRUSTED_SECONDS", 600)
    end(first := in_pool(backend).result(60))

    with pytest.raises(OperationalError):
        in_pool(query).result(60)
    assert in_pool(backend).result(60) != first


def test_a_connection_that_could_not_be_opened_gives_its_place_back(in_pool):
    def refused():
        parameters = connection.get_connection_params() | {"dbname": "no such database"}
        with connection.wrap_database_errors:
            connection.get_new_connection(parameters)

    with pytest.raises(OperationalError):
        in_pool(refused).result(60)
    assert in_pool(backend).result(60)
