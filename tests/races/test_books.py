"""Locking a month while a posting is in flight, and importing one file twice at once."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from core.models import Connection
from core.unit_of_work import begin
from ledger import journal
from ledger.models import Entry, Report
from refunddesk.admin.merchants import add_merchant
from refunddesk.finance.match_reports import begin_on_books
from refunddesk.finance.month_close import lock_month
from tests.books import Books, row
from tests.model_factories import ConnectionFactory
from tests.races.lockstep import GIVE_UP_SECONDS, on_own_connection

pytestmark = pytest.mark.postgres


@pytest.fixture
def books(transactional_db):
    merchant = add_merchant("default")
    ConnectionFactory(merchant=merchant, name="stripe")
    return Books(merchant)


def wait_until_blocked(*futures):
    """Until each waits for one of the ledger's locks, or else has finished without waiting."""
    deadline = time.monotonic() + GIVE_UP_SECONDS
    with connection.cursor() as cursor:
        while time.monotonic() < deadline:
            cursor.execute(
                "SELECT COUNT(*) FROM pg_locks JOIN pg_database d ON d.oid = database"
                " WHERE locktype = 'advisory' AND NOT granted AND datname = current_database()"
            )
            if cursor.fetchone()[0] + sum(f.done() for f in futures) >= len(futures):
                return
            time.sleep(0.01)


def test_a_lock_waits_for_a_posting_in_flight(books):
    first = books.pay("re_1", "10.00", 70)
    month = first.posted_at.date().replace(day=1)

    with ThreadPoolExecutor() as threads, begin(books.merchant) as uow:
        journal.reverse(uow, first, kind=Entry.Kind.REBOOKING)  # dated in that month
        locking = threads.submit(on_own_connection, lambda: lock_month(month, by=books.operator))
        wait_until_blocked(locking)

    assert [period.entries for period in locking.result()] == [2]


def test_a_file_that_is_imported_twice_at_once_counts_once(books):
    books.pay("re_1", "10.00")
    stripe, rows = Connection.of(books.merchant).get(name="stripe"), [row("re_1", "-10.00")]

    with ThreadPoolExecutor() as threads, begin_on_books(stripe, None):
        both = [threads.submit(on_own_connection, lambda: books.take(*rows)) for _ in range(2)]
        wait_until_blocked(*both)

    assert [each.result()["matched"] for each in both] == [1, 1]
    assert (Report.of(books.merchant).count(), books.balances()["gateway_balance"]) == (1, "-10.00")
