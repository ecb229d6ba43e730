"""Test money is shown, and marked, during a trial. It stays out of the books of a live shop."""

import csv
import io
import json
from datetime import date

import pytest
import time_machine
from django.utils import timezone

from core import guards
from ledger.models import Entry, Period
from refunddesk.finance.month_close import lock_month
from refunddesk.reporting import tallies
from refunddesk.reporting.metrics import exposition
from refunddesk.verification import verify
from sandbox.stripe import StripeSandbox
from tests.shop import body
from workflows.submit import without_gateway

JANUARY = {"from": "2026-01-01", "to": "2026-01-31"}
KINDS = ("refunds", "journal", "reconciliation", "breaks", "audit")


@pytest.fixture
def shop(new_york):
    return new_york


@pytest.fixture
def trial(shop, sandbox, reconcile):
    """A test refund of 50.00, one of 7.00 at the dashboard, and a break for a third."""
    order = shop.sell()
    case = shop.request(order, units=1)
    shop.work()
    sandbox.dashboard_refund(order["payments"][0]["reference"], 700)
    shop.work(sync=True)
    reconcile(shop, lambda text: text.replace("-7.00", "-8.00"))
    return case


@pytest.fixture
def go_live(shop):
    """Connects a live account and refunds 30.00 there."""
    with StripeSandbox() as account:
        account.go_live()

        def run():
            shop.connect("real", **account.settings)
            charge = account.create_payment(10000, "usd", email="c17@example.com").id
            paid = {"connection": "real", "reference": charge, "amount": "100.00"}
            case = shop.request(shop.sell(payments=[paid]), amount="30.00")
            shop.work()
            tallies.catch_up()
            return case

        yield run


def exported(shop, kind, **query):
    return b"".join(shop.agent.get(f"exports/{kind}/", **query).streaming_content).decode()


def rows(shop, kind, **query):
    return list(csv.DictReader(io.StringIO(exported(shop, kind, **query))))


def lock_january(shop):
    shop.wait(days=15)
    lock_month(date(2026, 1, 1), by=shop.operator)


def test_a_trial_sees_its_money_marked_as_a_test(shop, trial, command):
    for kind in KINDS:
        assert {row["mode"] for row in rows(shop, kind)} - {""} == {"test"}, kind
    assert sorted(row["amount"] for row in rows(shop, "refunds")) == ["50.00", "7.00"]
    assert shop.case(trial)["mode"] == "test"
    report = json.loads(command("statement", "--json"))
    assert (report["includes_test_money"], report["verified_cases"]) == (True, 1)
    assert "These figures include test money." in command("show_period", "2026-01")
    assert b'includes_test_money{merchant="default"} 1.0' in exposition()
    for page in ("", "statements/", "journal/", "periods/2026-01/"):
        assert "This includes test money" in shop.finance.http.get(f"/finance/{page}").text


def test_exports_of_a_live_shop_leave_it_out_unless_asked(shop, trial, go_live, command):
    real = go_live()

    assert shop.case(real)["mode"] == "live"
    assert [(row["case"], row["amount"]) for row in rows(shop, "refunds")] == [
        (real["id"], "30.00")
    ]
    for kind in ("refunds", "journal", "reconciliation"):
        assert {row["connection"] for row in rows(shop, kind)} == {"real"}
        assert "mode" not in rows(shop, kind)[0]
        assert {row["connection"] for row in rows(shop, kind, mode="test")} == {"stripe"}
        both = {(row["connection"], row["mode"]) for row in rows(shop, kind, mode="all")}
        assert both == {("real", "live"), ("stripe", "test")}
    assert (len(rows(shop, "breaks")), len(rows(shop, "breaks", mode="test"))) == (0, 1)
    subjects = {row["subject"] for row in rows(shop, "audit")}
    assert (real["id"] in subjects, trial["id"] in subjects) == (True, False)
    assert sum(subject.startswith("payment:") for subject in subjects) == 1
    assert trial["id"] in command("export", "refunds", "--mode", "test")
    download = shop.finance.http.get("/finance/exports/download/?kind=refunds&mode=test")
    assert "default-refunds-test.csv" in download["Content-Disposition"]
    assert trial["id"].encode() in b"".join(download.streaming_content)
    assert body(shop.agent.get("exports/refunds/", mode="real"), 400)["field"] == "mode"
    shop.verify()


def test_figures_of_a_live_shop_leave_it_out_unless_asked(shop, trial, go_live):
    go_live()

    def figures(**query):
        board, month, period, journal = (
            body(shop.agent.get(path, **query), 200)
            for path in ("dashboard/", "statements/2026-01/", "periods/2026-01/", "journal/")
        )
        return (
            *(board["counts"]["verified"], board["counts"]["exceptions"]),
            *(board["unauthorised"]["count"], board["unauthorised"]["open_follow_ups"]),
            *(board["breaks"]["open"], period["open_breaks"]),
            [line["net_amount"] for line in month["operations"]],
            [(line["connection"], line["issued"]) for line in period["refunds"]],
            {entry["mode"] for entry in journal["results"]},
        )

    assert figures() == (1, 0, 0, 0, 0, 0, ["30.00"], [("real", "30.00")], {"live"})
    assert figures(mode="test") == (1, 1, 1, 1, 1, 1, ["50.00"], [("stripe", "57.00")], {"test"})
    paid = b'verified_amount_total{currency="USD",kind="refund",merchant="default"} 30.0'
    assert paid in exposition()
    assert b'unauthorised_refunds{merchant="default"} 0.0' in exposition()
    page = shop.finance.http.get("/finance/journal/").text
    assert ("Test money is left out" in page, trial["id"] in page) == (True, False)
    assert trial["id"] in shop.finance.http.get("/finance/journal/?mode=test").text


def test_a_month_locked_during_the_trial_exports_as_it_did(shop, trial, go_live):
    lock_january(shop)
    before = [exported(shop, kind, **JANUARY) for kind in KINDS]

    go_live()

    assert [exported(shop, kind, **JANUARY) for kind in KINDS] == before
    assert trial["id"] in before[0]
    assert rows(shop, "refunds", mode="live", **JANUARY) == []
    shop.verify()


def test_a_month_locked_by_a_live_shop_leaves_it_out(shop, trial, go_live):
    real = go_live()
    lock_january(shop)

    assert [row["case"] for row in rows(shop, "refunds", **JANUARY)] == [real["id"]]


def test_a_month_locked_with_no_mode_keeps_its_rows_and_columns(shop, trial, go_live):
    real = go_live()
    lock_january(shop)
    guards.remove()
    Period.all_merchants.update(mode="")

    locked = rows(shop, "refunds", **JANUARY)

    assert ({row["case"] for row in locked}, list(locked[0])[-1]) == (
        {trial["id"], real["id"], ""},
        "entry",
    )
    assert sorted(row["mode"] for row in rows(shop, "refunds")) == ["live", "test", "test"]


def test_a_case_is_a_test_if_any_of_its_money_is(shop, go_live):
    go_live()
    card = {"connection": "stripe", "reference": shop.charge("60.00"), "amount": "60.00"}
    transfer = {"connection": "manual", "reference": "wire-1", "amount": "40.00"}

    mixed = shop.hold(shop.sell(payments=[card, transfer]))
    by_hand = shop.hold(
        shop.sell(payments=[transfer | {"reference": "wire-2", "amount": "100.00"}])
    )

    assert (mixed["mode"], by_hand["mode"]) == ("test", "live")


def test_a_payout_by_hand_for_test_money_is_a_test_too(shop, go_live):
    card = {"connection": "stripe", "reference": shop.charge("60.00"), "amount": "60.00"}
    transfer = {"connection": "manual", "reference": "wire-0", "amount": "40.00"}
    with time_machine.travel(timezone.now(), tick=True):  # legs' ids sort by the clock
        case = shop.hold(shop.sell(payments=[card, transfer]))
    shop.clock.shift(60)
    shop.approve(case)
    shop.work()
    row = shop.row(case)
    leg = row.legs.get(kind="manual").pk
    assert "Pay nobody" in shop.finance.http.get(f"/follow-ups/{row.follow_ups.get().pk}/").text
    without_gateway.record_payout(row, leg, reference="wire-1", by=shop.finance.actor)
    other = shop.add_person("finance", name="other").actor
    without_gateway.confirm_payout(row, leg, reference="wire-1", by=other)

    real = go_live()

    assert [each["case"] for each in rows(shop, "refunds")] == [real["id"]]
    tests = rows(shop, "refunds", mode="test")
    assert sorted(each["connection"] for each in tests) == ["manual", "stripe"]


def test_verify_notices_test_money_that_is_booked_as_live(shop):
    shop.request(shop.sell(), units=1)
    shop.work()
    guards.remove()
    Entry.all_merchants.update(live=True)

    assert "It counts as live money, but stripe is in test mode." in [
        v.detail for v in verify(shop.merchant)
    ]
