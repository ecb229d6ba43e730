"""Finished cases come in the right order, and a page reads no more as they pile up."""

import random
from itertools import count, product

import pytest
from django.db import connection, transaction

from refunddesk.web.common import paging
from refunddesk.web.desk.queue.sorting import ORDERS
from refunds.models import Case
from tests.model_factories import ActorFactory, CaseFactory
from tests.web.desk.test_queue import amounts

pytestmark = pytest.mark.also_sqlite


def test_amounts_sort_within_each_currency_across_pages(shop, reviewer, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    refused = CaseFactory(merchant=shop.merchant, refused=True)
    for cents, currency in ((900, "USD"), (100, "USD"), (700, "EUR"), (5000, "USD"), (800, "EUR")):
        sold = {"paid_by__currency": currency, "paid_by__order__currency": currency}
        CaseFactory(merchant=shop.merchant, amount_minor=cents, state="rejected", **sold)

    def listed(sort):
        pages = [reviewer.open("/", tab="done", sort=sort, page=n) for n in (1, 2, 3)]
        links = [link for page in pages for link in page.links if link[1].startswith("/refunds/")]
        assert refused.pk in links.pop()[1]
        return [label for label, _ in links]

    assert listed("largest") == ["8.00 EUR", "7.00 EUR", "50.00 USD", "9.00 USD", "1.00 USD"]
    assert listed("smallest") == ["7.00 EUR", "8.00 EUR", "1.00 USD", "9.00 USD", "50.00 USD"]


def pile_up(model, rarer_requester, numbers):
    """Copy a case. The rarer kinds lie at one end of the amounts, where a walk finds them last."""
    chance, cases = random.Random(0), []
    shared = {name: getattr(model, name) for name in ("merchant", "order", "asked", "created_at")}
    for n in numbers:
        minor, refused = chance.randrange(10_000), chance.random() < 0.1
        cases.append(
            Case(
                id=f"rf_{n:024}",
                key=str(n),
                state="refused" if refused else "verified",
                verdict="refused" if refused else "issued",
                requester=rarer_requester if minor > 9000 else model.requester,
                asked_reason="goodwill" if minor < 1000 else "changed_mind",
                proposed_minor=None if refused else minor,
                proposed_currency="" if refused else "USD",
                changed_at=model.changed_at,
                **shared,
            )
        )
    Case.all_merchants.bulk_create(cases)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE refunds_case")


def work_of(request):
    """Count the cases and index entries that PostgreSQL reads, or the steps that SQLite takes."""
    if connection.vendor == "sqlite":
        steps = count()
        connection.connection.set_progress_handler(lambda: next(steps) < 0, 10)
        request()
        connection.connection.set_progress_handler(None, 0)
        return next(steps)
    read = """
        SELECT SUM(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
        WHERE relname = 'refunds_case'
            OR oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = 'refunds_case'::regclass)"""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL plan_cache_mode = force_generic_plan")  # as after many requests
        (before,) = cursor.execute(read).fetchone()
        request()
        return int(cursor.execute(read).fetchone()[0] - before)


def test_a_page_of_finished_cases_reads_no_more_among_eight_times_as_many(
    shop, reviewer, monkeypatch
):
    monkeypatch.setattr(paging, "PAGE_SIZE", 5)
    model = CaseFactory(merchant=shop.merchant, state="rejected")
    rarer = ActorFactory(merchant=shop.merchant)
    filters = ["", "state=refused", "reason=goodwill", f"by={rarer.pk}", "least=50"]
    sorts = ["" if sort == "newest" else sort for sort in ORDERS]
    paths = [f"/?tab=done&page=2&sort={sort}&{only}" for sort, only in product(sorts, filters)]
    paths += [f"/api/v1/refunds/?limit=1&{only}" for only in ("state=rejected", "verdict=held")]

    def show(path):
        page = reviewer.open(path)
        assert model.pk in page.text if "api" in path else len(amounts(page)) == 5

    pile_up(model, rarer, range(1000))
    few = {path: work_of(lambda path=path: show(path)) for path in paths}
    pile_up(model, rarer, range(1000, 8000))
    many = {path: work_of(lambda path=path: show(path)) for path in paths}

    assert all(few.values())
    assert {path: (few[path], n) for path, n in many.items() if n > 2 * few[path] + 100} == {}
