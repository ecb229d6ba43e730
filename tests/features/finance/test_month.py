"""A whole month against the sandbox, which keeps its own balance."""

import csv
import io
import random
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError
from django.db.models import Sum

from ledger import queries
from ledger.coverage import Coverage
from ledger.models import Report, SettlementRow
from refunddesk.admin import people
from refunddesk.finance import queries as finance_queries
from refunddesk.finance.jobs import run_settlement_job
from refunddesk.finance.resolve_breaks import assign_break
from refunddesk.verification import verify
from tests.books import Books, kinds, row
from tests.shop import Shop
from workflows.models import Job

EVENTS = ("refund", "fails_later", "outside", "lost", "won", "pending", "fails_pending", "euros")


def run_pull(shop):
    """Returns how long the daily job then rests."""
    jobs = Job.of(shop.merchant).filter(subject=f"pull:{shop.connection.pk}")
    while (rest := run_settlement_job(jobs.get())) == timedelta(0):
        pass
    return rest


def live_a_month(shop):
    """Something of each kind, twice, from 2 to 25 June. Returns the refunds made outside."""
    sandbox, dice = shop.sandbox, random.Random(7)
    outside, later = set(), []
    shop.clock.move_to(datetime(2026, 6, 2, tzinfo=UTC))
    for event in dice.sample(EVENTS * 2, 2 * len(EVENTS)):
        shop.clock.shift(timedelta(hours=dice.randrange(25, 36)))
        due, later = later, []
        for change in due:
            change()
        currency, minor = "EUR" if event == "euros" else "USD", dice.randrange(100, 9000)
        sandbox.set_exchange_rate("eur", "usd", "1.08")
        charge = shop.charge("90.00", currency)
        sandbox.set_exchange_rate("eur", "usd", f"1.{dice.randrange(20):02}")
        if event == "outside":
            outside.add(sandbox.dashboard_refund(charge, minor).id)
        elif event in ("lost", "won"):
            dispute = sandbox.open_dispute(charge, minor)
            later.append(lambda d=dispute, to=event: sandbox.set_dispute_status(d, to))
        else:
            if "pending" in event:
                sandbox.add_fault("pending_then_succeeds", charge)
            case = shop.request(payment=charge, amount=f"{minor / 100:.2f}", currency=currency)
            if case["verdict"] == "held":
                shop.reviewer.http.force_login(shop.reviewer.actor.user)
                shop.approve(case)
            shop.work()
            if event.startswith("fails") or event == "pending":
                refund, to = (
                    sandbox.payment(charge).refunds[0].id,
                    "failed" if "fails" in event else "succeeded",
                )
                later.append(lambda r=refund, to=to: sandbox.set_refund_status(r, to))
        shop.deliver()
        shop.work()
    for change in later:
        change()
    sandbox.charge_fee(1234)
    sandbox.pay_out(10_000)
    shop.deliver()
    shop.work()
    return outside


def plant_breaks(rows):
    """Returns the report as a careless gateway would send it, and what must be found in it."""
    failed = {r["source_id"] for r in rows if r["reporting_category"] == "refund_failure"}
    plain = [
        r
        for r in rows[4:-6]
        if (r["reporting_category"], r["customer_facing_currency"]) == ("refund", "usd")
        and r["source_id"] not in failed
    ]
    gone, off, twice = plain[:3]
    wrong = str(Decimal(off["gross"]) - Decimal("0.01"))
    planted = [
        *(r for r in rows if r not in (gone, off)),
        off | {"gross": wrong, "net": wrong, "customer_facing_amount": wrong},
        twice | {"balance_transaction_id": "txn_again"},
        twice | {"balance_transaction_id": "txn_who", "source_id": "re_who"},
    ]
    return planted, {
        gone["source_id"]: "missing_from_report",
        off["source_id"]: "amount_mismatch",
        twice["source_id"]: "posted_twice",
        "re_who": "unknown_to_us",
    }


def test_a_month_ties_to_the_gateways_balance_and_every_planted_break_is_found(db, sandbox, clock):
    clock.move_to(datetime(2026, 6, 1, 9, tzinfo=UTC))
    shop = Shop(sandbox, clock)
    books, outside = Books(shop.merchant), live_a_month(shop)
    planted, expected = plant_breaks(list(csv.DictReader(io.StringIO(sandbox.report()))))

    assert kinds(books.take(*planted)) == expected

    books.run("withdraw_report", str(Report.of(shop.merchant).get().pk))
    clock.move_to(datetime(2026, 7, 2, 9, tzinfo=UTC))
    rest = run_pull(shop)
    assert rest == pytest.approx(timedelta(hours=16), abs=timedelta(minutes=5))
    assert Coverage.of(shop.connection).gaps == []
    pulled = books.balances()
    by_file = books.reconcile(sandbox.report())
    assert (by_file["matched"], by_file["breaks"], books.balances()) == (12, [], pulled)

    rows = SettlementRow.active(shop.connection).exclude(kind__in=SettlementRow.BOOKED)
    sales_and_payouts = rows.aggregate(net=Sum("settled_minor") - Sum("fee_minor"))["net"]
    ours = int(Decimal(pulled["gateway_balance"]) * 100)
    assert {"usd": sales_and_payouts + ours} == sandbox.balance()
    assert pulled["gateway_fees"] == "72.34"  # four chargebacks and the fee that stood alone
    june = books.period("2026-06")
    for line in (*june["refunds"], *june["disputes"]):
        issued, failed, settled = (Decimal(line[name]) for name in ("issued", "failed", "settled"))
        assert (issued > 0, issued - failed - settled, line["closing"]) == (True, 0, "0.00")
    assert (len(june["refunds"]), june["open_breaks"], june["uncovered"]) == (2, 0, [])
    assert {entry.gateway_reference for entry in queries.bypassed(shop.merchant)} == outside
    assert finance_queries.timing_differences(shop.merchant, skip=0, limit=10) == []
    assert verify(shop.merchant) == []


def test_a_report_that_is_ahead_of_us_makes_us_look(shop):
    books, sandbox = Books(shop.merchant), shop.sandbox
    unheard = sandbox.dashboard_refund(shop.charge(), 500).id
    failing, waiting = shop.charge(), shop.charge()
    sandbox.add_fault("pending_then_succeeds", waiting)
    for charge in (failing, waiting):
        shop.request(payment=charge, amount="10.00")
    shop.work()
    failed = sandbox.set_refund_status(sandbox.payment(failing).refunds[0].id, "failed").id

    outcome = books.reconcile(sandbox.report())
    assert kinds(outcome) == {unheard: "unknown_to_us", failed: "failed_at_gateway"}
    shop.work()

    assert shop.kinds() == ["outside_refund", "refund_failed"]
    ((_, _, difference),) = finance_queries.timing_differences(shop.merchant, skip=0, limit=10)
    assert "still pending" in difference.detail


def test_a_pull_that_fails_keeps_nothing_and_stops_no_refund(shop):
    books, pull = Books(shop.merchant), ("reconcile", "--pull", "--connection=stripe")
    shop.sandbox.add_api_key("rk_test_narrow", hidden=["balance_transactions"])
    shop.connect(api_key="rk_test_narrow")
    with pytest.raises(CommandError, match="may not read balance transactions"):
        books.run(*pull)
    shop.sandbox.set_outage(True)
    with pytest.raises(CommandError, match="could not be read"):
        books.run(*pull)

    shop.connection.refresh_from_db()
    assert (Report.of(shop.merchant).count(), shop.connection.paused_at) == (0, None)


def test_withdrawing_a_file_brings_back_the_pulled_rows_that_it_replaced(shop):
    books = Books(shop.merchant)
    shop.request(payment=shop.charge(), amount="10.00")
    shop.work()
    shop.clock.shift(timedelta(days=3))
    books.run("reconcile", "--pull", "--connection=stripe")
    pulled = books.balances()
    wrong = books.reconcile(shop.sandbox.report().replace("-10.00", "-1.00"))
    assert list(kinds(wrong).values()) == ["amount_mismatch"]

    books.run("withdraw_report", str(Report.of(shop.merchant).get(pulled=False).pk))
    shop.work()

    assert (books.balances(), shop.kinds()) == (pulled, [])
    shop.verify()


def test_breaks_and_follow_ups_go_to_the_admins_when_finance_leaves(shop):
    books = Books(shop.merchant)
    books.take(row("re_who", "-3.00"))
    assign_break(books.open_break(), shop.finance.actor, by=shop.operator)
    shop.add_person("admin")

    people.remove(shop.finance.actor, by=shop.operator)

    assert books.open_break().owner_name == "admin"
    assert [follow_up["owner"] for follow_up in shop.follow_ups()] == ["admin"]
