"""What refunds, disputes and conversions put in the journal, and in which month."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError
from django.db import IntegrityError, transaction
from django.utils import timezone

from ledger import periods
from ledger.models import Entry
from refunddesk.finance.month_close import set_codes
from refunddesk.verification import verify
from tests.books import Books
from tests.factories import LineFactory
from tests.shop import Shop

pytestmark = pytest.mark.also_sqlite


def at(*moment):
    return datetime(*moment, tzinfo=UTC)


def shop_at(moment, sandbox, clock, **options):
    clock.move_to(moment)
    shop = Shop(sandbox, clock, **options)
    return shop, Books(shop.merchant)


def paid(shop, order, **fields):
    case = shop.request(order, **fields)
    if case["verdict"] == "held":
        shop.approve(case)
    shop.work()
    assert shop.state(case) == "verified"
    return shop.case(case)["proposal"]["legs"][0]["gateway_reference"]


def totals(books, month):
    found = books.period(month)["totals"]
    return {" ".join(filter(None, [t["code"], t["tax_rate"]])): t["amount"] for t in found}


def taxed(id, price, rate, tax):
    return LineFactory(id=id, quantity=1, unit_price=price, taxes=[{"rate": rate, "amount": tax}])


def test_goodwill_carries_its_tax_by_rate(shop):
    books, euros = Books(shop.merchant), {"currency": "EUR", "tax_included": True}
    month = f"{timezone.now():%Y-%m}"
    one = shop.sell("119.00", lines=[taxed("1", "119.00", "19%", "19.00")], **euros)
    paid(shop, one, amount="11.90", currency="EUR")
    assert totals(books, month) == {
        "goodwill": "10.00",
        "tax 19%": "1.90",
        "gateway_unsettled": "-11.90",
    }

    lines = [taxed("1", "119.00", "19%", "19.00"), taxed("2", "107.00", "7%", "7.00")]
    paid(shop, shop.sell("226.00", lines=lines, **euros), amount="22.60", currency="EUR")
    set_codes({("tax", ""): "3800", ("tax", "7%"): "3801"}, by=shop.finance.actor)

    assert totals(books, month) == {
        **{"goodwill": "30.00", "3800 19%": "3.80", "3801 7%": "0.70"},
        "gateway_unsettled": "-34.50",
    }


def test_a_lost_dispute_that_is_then_won_was_never_a_refund(shop):
    books, charge = Books(shop.merchant), shop.charge("75.00")
    dispute = shop.sandbox.open_dispute(charge, inquiry=True)

    def move(status):
        shop.sandbox.set_dispute_status(dispute, status)
        shop.deliver()
        shop.work()

    move("warning_under_review")
    assert books.balances() == {}
    move("needs_response")
    move("lost")
    assert books.balances() == {"disputes": "75.00", "disputes_unsettled": "-75.00"}
    move("won")

    entries = Entry.of(shop.merchant).order_by("pk").values_list("kind", "amount_minor")
    assert list(entries) == [("dispute", 7500), ("dispute_reversal", -7500)]
    assert shop.payment(charge)["refundable"] == "75.00"
    assert books.reconcile(shop.sandbox.report()) == {"rows": 3, "matched": 0, "breaks": []}
    assert books.balances() == {"gateway_fees": "15.00", "gateway_balance": "-15.00"}
    assert verify(shop.merchant) == []


def test_a_refund_never_rewrites_the_month_of_its_sale(db, sandbox, clock):
    shop, books = shop_at(at(2026, 3, 20, 12), sandbox, clock)
    order = shop.sell("120.00", lines=[taxed("1", "100.00", "20%", "20.00")])
    march = books.period("2026-03")["totals"]

    clock.move_to(at(2026, 4, 5, 12))
    paid(shop, order)

    assert books.period("2026-03")["totals"] == march == []
    assert totals(books, "2026-04") == {
        "returns": "100.00",
        "tax 20%": "20.00",
        "gateway_unsettled": "-120.00",
    }


def test_a_months_last_second_is_its_own_and_a_late_failure_is_not(db, sandbox, clock):
    shop, books = shop_at(at(2026, 6, 30, 23), sandbox, clock)
    order = shop.sell()
    first = paid_at_last_second(shop, order)
    clock.move_to(at(2026, 7, 3, 12))
    paid(shop, order, amount="25.00")
    assert [totals(books, month)["goodwill"] for month in ("2026-06", "2026-07")] == [
        "10.00",
        "25.00",
    ]

    with pytest.raises(CommandError, match="not over yet"):
        books.run("lock_period", "2026-07")
    set_codes({("goodwill", ""): "4100"}, by=shop.operator)
    books.run("lock_period", "2026-06")
    export = ("export", "journal", "--from=2026-06-01", "--to=2026-06-30")
    june, figures = books.run(*export), books.period("2026-06")
    assert "4100" in june

    set_codes({("goodwill", ""): "4999"}, by=shop.operator)
    sandbox.set_refund_status(first, "failed")
    shop.deliver()
    shop.work()
    assert books.reconcile(sandbox.report()) == {"rows": 4, "matched": 2, "breaks": []}

    assert books.run(*export) == june
    assert books.period("2026-06") | {"uncovered": []} == figures | {"uncovered": []}
    july = books.period("2026-07")
    assert july["late_entries"] == 1  # June's settlement
    assert july["refunds"] == [
        {"connection": "stripe", "currency": "USD", "opening": "10.00", "issued": "25.00"}
        | {"failed": "10.00", "settled": "25.00", "written_off": "0.00", "closing": "0.00"}
    ]
    assert verify(shop.merchant) == []


def paid_at_last_second(shop, order):
    """The gateway takes it on 30 June at 23:59:59, and we hear of its success in July."""
    store = shop.sandbox._store
    running, store.clock = store.clock, lambda: at(2026, 6, 30, 23, 59, 59)
    shop.clock.move_to(at(2026, 7, 1, 0, 0, 1))
    try:
        return paid(shop, order, amount="10.00")
    finally:
        store.clock = running


def test_months_are_the_merchants_own(db, sandbox, clock):
    shop, books = shop_at(at(2026, 2, 1, 2, 30), sandbox, clock, timezone="America/New_York")
    paid(shop, shop.sell())

    assert (totals(books, "2026-01")["returns"], totals(books, "2026-02")) == ("100.00", {})
    (entry,) = shop.agent.get("journal/", month="2026-01").json()["results"]
    assert (entry["posted_at"][:16], entry["posted_at"][-6:]) == ("2026-01-31T21:30", "-05:00")
    assert "2026-01-31T21:30" in books.run("export", "journal", "--to=2026-01-31")
    assert "31 Jan 2026, 21:30" in shop.finance.http.get("/finance/journal/").content.decode()


def test_locks_leave_no_gap_and_the_database_keeps_them(books):
    entry = books.pay("re_1", "10.00", 100)
    last = timezone.now().date().replace(day=1) - timedelta(days=1)

    assert books.run("lock_period", f"{last:%Y-%m}").count("is locked") >= 3

    with pytest.raises(CommandError, match="already locked"):
        books.run("lock_period", "2001-01")
    books.merchant.timezone = "Asia/Tokyo"
    *_, locked, current = periods.months(books.merchant, now=timezone.now())
    assert (locked.zone.key, current.zone.key, current.starts_at) == (
        "UTC",
        "Asia/Tokyo",
        locked.ends_at,
    )
    assert books.pay("re_2", "10.00", 100).posted_at == locked.ends_at
    for posting in list(entry.postings.all()):
        posting.pk, posting.entry_id = None, "je_forced"
        posting.save()
    entry.pk = entry.key = "je_forced"
    with pytest.raises(IntegrityError, match="locked period"), transaction.atomic():
        entry.save(force_insert=True)
    entry.posted_at = locked.ends_at
    entry.save(force_insert=True)


@pytest.mark.parametrize(
    "without",
    [(), ("customer_facing_amount", "customer_facing_currency")],
    ids=["as_paid", "settled_only"],
)
def test_an_exchange_difference_is_a_loss_and_no_break(shop, without):
    books, sandbox = Books(shop.merchant), shop.sandbox
    sandbox.set_exchange_rate("eur", "usd", "1.08")
    order = shop.sell(currency="EUR")
    sandbox.set_exchange_rate("eur", "usd", "1.11")
    paid(shop, order)
    sale, refund = csv.DictReader(io.StringIO(sandbox.report()))

    assert books.take(refund, without=without) == {"rows": 1, "matched": 1, "breaks": []}
    books.take(sale, without=without)

    assert books.balances("EUR") == {"returns": "100.00", "conversions": "-100.00"}
    dollars = {
        "conversions": "108.00",
        "exchange_differences": "3.00",
        "gateway_balance": "-111.00",
    }
    assert books.balances() == dollars
    assert (
        json.loads(books.run("reconcile", "--pull", "--connection=stripe", "--json"))["matched"]
        == 1
    )
    assert (books.balances(), verify(shop.merchant)) == (dollars, [])
