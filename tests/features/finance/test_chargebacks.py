"""A chargeback on which the books and a report disagree is a break."""

import csv
import io
from datetime import UTC, datetime

import pytest

from core.money import Money
from ledger.models import Break
from ledger.reconciliation.chargebacks import Chargeback, compare
from ledger.reconciliation.compare import GatewayRecord, Movement
from refunddesk.verification import verify
from tests.books import Books, ago, kinds, row, span
from tests.shop import body
from tests.web.desk.visitor import Visitor

AT = datetime(2026, 3, 2, tzinfo=UTC)


@pytest.mark.parametrize(
    ("issued", "failed", "paid", "returned", "kind"),
    [
        ([75], [], [75], [], None),
        ([75], [75], [75], [75], None),
        ([100, 60], [100], [100], [40], None),
        ([100, 60], [100], [60], [], None),
        ([75], [], [70], [], "amount_mismatch"),
        ([75], [75], [75], [70], "amount_mismatch"),
        ([75], [75], [70], [70], "amount_mismatch"),
        ([75], [], [75, 75], [], "posted_twice"),
        ([75], [], [75], [75], "reversed_at_gateway"),
        ([75], [75], [75], [], "missing_from_report"),
        ([75], [], [], [], "missing_from_report"),
        ([], [], [75], [], "unknown_to_us"),
        ([], [], [], [75], "unknown_to_us"),
    ],
)
def test_how_the_two_sides_can_differ(issued, failed, paid, returned, kind):
    sides = ([Movement(Money(n, "USD"), AT) for n in s] for s in (issued, failed, paid, returned))
    seen = GatewayRecord(Money(75, "USD"), False, AT, "ch_1", 100, withdrawn_at_once=True)

    found = compare(Chargeback(*sides, seen), lambda moment: True)

    assert (found and found.kind) == kind


def test_one_that_no_report_has_is_no_break_where_the_money_may_be_taken_later():
    issued = [Movement(Money(75, "USD"), AT)]
    assert compare(Chargeback(issued), lambda moment: True).kind == "timing"


def learn(shop):
    shop.deliver()
    shop.work()


def charged_back(shop, cents=7500):
    charge = shop.charge()
    dispute = shop.sandbox.open_dispute(charge, cents)
    learn(shop)
    return charge, dispute


def exported(books):
    days = f"--from={ago(3):%Y-%m-%d}", f"--to={ago(-1):%Y-%m-%d}"
    lines = books.run("export", "reconciliation", *days).splitlines()
    rows = csv.DictReader(io.StringIO("\n".join(lines).lstrip("\ufeff")))
    return [(r["kind"], r["status"]) for r in rows if r["kind"] and "dispute" in r["kind"]]


def test_another_amount_is_a_break_that_is_exported_as_one_and_can_be_written_off(shop):
    books, (_, dispute) = Books(shop.merchant), charged_back(shop)

    outcome = books.take(row(dispute, "-80.00", kind="dispute"))

    assert kinds(outcome) == {dispute: "amount_mismatch"}
    assert exported(books) == [("dispute", "amount_mismatch")]
    assert shop.kinds() == ["break", "dispute"]
    page = Visitor(shop.finance).open(f"/finance/breaks/{books.open_break().pk}/")
    assert "a chargeback of 75.00 USD; the report has a chargeback of 80.00 USD" in page.text
    page.press("Write off", note="The bank's rate.")
    shop.work()
    assert books.balances() == {
        "disputes": "75.00",
        "write_offs": "5.00",
        "gateway_balance": "-80.00",
    }
    assert (shop.kinds(), exported(books)) == (["dispute"], [("dispute", "written_off")])
    shop.verify()


def test_an_unknown_one_is_a_break_until_the_gateway_shows_it(shop):
    books, charge = Books(shop.merchant), shop.charge()
    dispute = shop.sandbox.open_dispute(charge, 7500)

    outcome = books.take(row(dispute, "-75.00", kind="dispute", charge_id=charge))

    assert (kinds(outcome), shop.kinds()) == ({dispute: "unknown_to_us"}, ["break"])
    assert body(shop.agent.get("breaks/"), 200)["results"][0]["chargeback"] is True
    shop.work()
    assert (shop.kinds(), exported(books)) == (["dispute"], [("dispute", "matched")])
    shop.verify()


def test_a_reversal_that_we_had_not_heard_of_has_the_payment_read_again(shop):
    books, (_, dispute) = Books(shop.merchant), charged_back(shop)
    shop.sandbox.set_dispute_status(dispute, "won")
    rows = row(dispute, "-75.00", kind="dispute"), row(dispute, "75.00", kind="dispute_reversal")

    assert kinds(books.take(*rows)) == {dispute: "reversed_at_gateway"}

    shop.work()
    assert (shop.kinds(), books.balances()) == ([], {})


@pytest.mark.parametrize("kind", ["paypal"])
@pytest.mark.parametrize(
    ("gross", "status"), [("-15.00", "matched"), ("-16.00", "amount_mismatch")]
)
def test_a_row_under_an_id_of_its_own_is_placed_by_its_payment(shop, gross, status):
    books, (charge, dispute) = Books(shop.merchant), charged_back(shop, 1500)
    report = (
        "Date,Time,Time Zone,Type,Status,Currency,Gross,Fee,Transaction ID,Reference Txn ID\n"
        f"{ago(0):%Y-%m-%d},09:00:00,UTC,Chargeback,Completed,USD,{gross},0.00,9XA1,{charge}\n"
    )

    outcome = books.reconcile(report, connection="paypal")

    assert kinds(outcome) == ({} if status == "matched" else {dispute: status})
    assert exported(books) == [("dispute", status)]


def test_a_row_with_no_id_is_paired_by_a_person(shop):
    books, (_, dispute) = Books(shop.merchant), charged_back(shop)
    books.take(row("", "-75.00", kind="dispute"))
    page = Visitor(shop.finance).open(f"/finance/breaks/{books.open_break().pk}/")

    assert f"Matched to {dispute}" in page.press("It is this one").text

    assert (shop.kinds(), exported(books)) == (["dispute"], [("dispute", "matched")])


def test_a_chargeback_and_a_refund_under_one_id_are_decided_apart(books):
    books.take(*span(9, 0), row("x1", "-5.00", 5), row("x1", "-7.00", 5, "dispute"))
    books.pay("x2", "9.00", 5)
    assert books.take(row("x2", "-9.00", 5, "dispute"))["matched"] == 0

    found = Break.of(books.merchant).order_by("reference", "chargeback")

    assert [(each.chargeback, each.kind, each.gaps["USD"]) for each in found] == [
        (False, "unknown_to_us", -500),
        (True, "unknown_to_us", -700),
        (False, "missing_from_report", 900),
        (True, "unknown_to_us", -900),
    ]


def test_verify_finds_a_difference_that_has_no_break(shop):
    books = Books(shop.merchant)
    books.take(row("du_1", "-7.00", kind="dispute"))
    shop.wait(minutes=5)
    Break.of(shop.merchant).update(resolved_at=AT, resolution="explained")

    assert [(found.check, found.subject) for found in verify(shop.merchant)] == [("break", "du_1")]
