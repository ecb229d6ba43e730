import csv
import io
import json
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from django.core.management import CommandError

from core.models import AuditEvent, Merchant
from ledger.models import Break
from refunddesk.finance.month_close import lock_month, set_codes
from refunddesk.finance.resolve_breaks import assign_break, resolve_break
from tests.factories import LineFactory
from tests.shop import Shop, body, charge_of
from tests.web.desk.visitor import Visitor

JANUARY = ("--from", "2026-01-01", "--to", "2026-01-31")
FEBRUARY = ("--from", "2026-02-01", "--to", "2026-02-28")


def table(text, *columns):
    return [tuple(row[name] for name in columns) for row in csv.DictReader(io.StringIO(text))]


def refund_at(shop, moment, order, **fields):
    shop.clock.move_to(datetime.fromisoformat(moment))
    case = shop.request(order, **fields)
    shop.work()
    return shop.case(case)


def gateway_id(case):
    return case["proposal"]["legs"][0]["gateway_reference"]


def test_each_refund_is_in_the_month_that_the_merchants_clock_showed(new_york, command):
    shop = new_york
    order = shop.sell("110.00", reference="=1+1", lines=[LineFactory(tax="10.00")])
    refund_at(shop, "2026-02-01T02:30:00Z", order, amount="5.50")
    refund_at(shop, "2026-02-01T04:59:59Z", order, amount="11.00")
    refund_at(shop, "2026-02-01T05:00:00Z", order, amount="22.00")

    january = command("export", "refunds", *JANUARY)

    assert table(january, "posted_at", "amount", "tax") == [
        ("2026-01-31T21:30:00-05:00", "5.50", "0.50"),
        ("2026-01-31T23:59:59-05:00", "11.00", "1.00"),
    ]
    assert table(january, "order", "payment", "authority", "approver", "policy")[0] == (
        *("'=1+1", order["payments"][0]["reference"], "client", "agent", "standard"),
    )
    assert table(command("export", "refunds", *FEBRUARY), "date", "amount") == [
        ("2026-02-01", "22.00")
    ]
    lines = json.loads(command("export", "journal", *FEBRUARY, "--format", "json"))
    assert {line["account"]: (line["debit"], line["credit"], line["amount"]) for line in lines} == {
        "goodwill": ("20.00", "0.00", "20.00"),
        "tax": ("2.00", "0.00", "2.00"),
        "gateway_unsettled": ("0.00", "22.00", "-22.00"),
    }
    assert table(command("export", "journal", "--to", "2026-01-30"), "entry") == []
    events = table(command("export", "audit"), "subject", "sequence", "hash")
    assert len(set(events)) == AuditEvent.of(shop.merchant).count()


def test_a_locked_month_repeats_byte_for_byte(new_york, command, reconcile, tmp_path):
    shop = new_york
    order = shop.sell()
    settled = refund_at(shop, "2026-01-21T12:00:00Z", order, amount="10.00")
    reconcile(shop)
    doomed = refund_at(shop, "2026-01-31T12:00:00Z", order, amount="42.10")
    set_codes({("goodwill", ""): "6100"}, by=shop.operator)
    shop.clock.move_to(datetime.fromisoformat("2026-02-02T12:00:00Z"))
    lock_month(date(2026, 1, 1), by=shop.operator)

    def files():
        for kind in ("journal", "refunds", "reconciliation", "audit"):
            for format in ("csv", "xlsx", "json"):
                command("export", kind, *JANUARY, "--output", tmp_path / f"{kind}.{format}")
                yield f"{kind}.{format}", (tmp_path / f"{kind}.{format}").read_bytes()

    before = dict(files())
    shop.sandbox.set_refund_status(gateway_id(doomed), "failed")
    shop.deliver()
    shop.wait(days=1)
    reconcile(shop)
    set_codes({("goodwill", ""): "6200"}, by=shop.operator)
    Merchant.objects.update(timezone="Asia/Tokyo")

    assert dict(files()) == before
    assert table(before["reconciliation.csv"].decode(), "reference", "status") == [
        (gateway_id(settled), "matched"),
        (gateway_id(doomed), "not_yet_reported"),
    ]
    header, *lines = openpyxl.load_workbook(io.BytesIO(before["journal.xlsx"])).active.values
    amounts = [Decimal(str(line[header.index("amount")])) for line in lines]
    assert (min(amounts), sum(amounts)) == (Decimal("-42.10"), 0)
    assert "6100" in {line[header.index("account_code")] for line in lines}
    assert table(command("export", "refunds", *FEBRUARY), "kind", "case", "amount") == [
        ("reversal", doomed["id"], "-42.10")
    ]
    assert {status for (status,) in table(command("export", "reconciliation"), "status")} == {
        "matched"
    }


def test_the_reconciliation_and_its_breaks(shop, command, reconcile):
    order = shop.sell()
    held = shop.hold(order, amount="42.10")
    shop.approve(held)
    shop.wait(seconds=2, rounds=2)
    outside = shop.sandbox.dashboard_refund(order["payments"][0]["reference"], 700).id
    shop.deliver()
    shop.work()
    reconcile(shop, lambda text: text.replace("-42.10", "-42.11"))
    ours = gateway_id(shop.case(held))
    columns = ("reference", "status", "booked_amount", "reported_amount")

    assert table(command("export", "reconciliation"), *columns) == [
        (ours, "amount_mismatch", "42.10", "42.11"),
        (outside, "bypassed_approval", "7.00", "7.00"),
    ]
    assert table(command("export", "refunds"), "order", "authority", "approver") == [
        (order["reference"], "people", "reviewer@default.example.com"),
        (order["reference"], "bypassed_approval", ""),
    ]
    note = "=Rounding on card 4242 4242 4242 4242"
    resolve_break(Break.of(shop.merchant).get(), note=note, by=shop.finance.actor)
    assert table(command("export", "breaks"), "reference", "status", "note") == [
        (ours, "resolved", "'=Rounding on card [card number]")
    ]
    assert table(command("export", "reconciliation"), "status")[0] == ("accepted",)


def test_a_locked_month_shows_its_breaks_as_they_were_at_the_lock(new_york, command, reconcile):
    shop, by = new_york, new_york.operator
    refund_at(shop, "2026-01-21T12:00:00Z", shop.sell(), amount="42.10")
    reconcile(shop, lambda text: text.replace("-42.10", "-42.11"))
    found = Break.of(shop.merchant).get()
    assign_break(found, shop.finance.actor, by=by)
    shop.clock.move_to(datetime.fromisoformat("2026-02-02T12:00:00Z"))
    lock_month(date(2026, 1, 1), by=by)
    before = command("export", "breaks", *JANUARY)

    shop.clock.move_to(datetime.fromisoformat("2026-02-09T12:00:00Z"))
    for owner in (shop.add_person("admin").actor, None):
        assign_break(found, owner, by=by)
    resolve_break(found, note="Theirs is right.", by=by)
    reconcile(shop, lambda text: text.replace("-42.10", "-42.12"))

    assert command("export", "breaks", *JANUARY) == before
    columns = ("status", "owner", "age_days")
    assert table(before, *columns) == [("open", shop.finance.actor.name, "12")]
    assert table(command("export", "breaks"), *columns) == [
        ("resolved", "finance", "19"),
        ("open", "finance", "0"),
    ]


def test_every_way_in_gives_the_same_file_to_those_who_may_have_it(shop, command, tmp_path):
    shop.request(shop.sell())
    shop.work()
    other = Shop(shop.sandbox, shop.clock, "other")
    auditor = Visitor(shop.add_person("auditor"))
    expected = command("export", "journal", "--merchant", "default").encode()

    by_key = shop.agent.get("exports/journal/", format="csv")
    by_page = auditor.http.get("/finance/exports/download/", {"kind": "journal"})

    assert by_key.getvalue() == by_page.getvalue() == expected
    assert expected.count(b"\n") == 3
    assert by_page["Content-Disposition"] == 'attachment; filename="default-journal.csv"'
    assert other.agent.get("exports/journal/").getvalue().count(b"\n") == 1
    assert shop.add_client("plain", scopes=()).get("exports/journal/").status_code == 403
    assert shop.agent.get("exports/journal/", to="soon").json()["field"] == "to"
    assert shop.agent.get("exports/secrets/").status_code == 404
    for path in ("exports/", "exports/download/?kind=audit", "evidence/", "customer-data/"):
        assert Visitor(shop.reviewer).open(f"/finance/{path}").status == 403
    backwards = {"kind": "audit", "from": "2026-02-01", "to": "2026-01-01"}
    refused = auditor.open("/finance/exports/download/", **backwards)
    assert "is before the first" in refused.text
    assert 'value="2026-02-01"' in refused.html
    with pytest.raises(CommandError, match=r"missing/out\.csv: No such file"):
        command("export", "audit", "--merchant", "other", "--output", tmp_path / "missing/out.csv")


def test_a_locked_month_keeps_the_orders_that_its_outside_refunds_had(new_york, command):
    shop = new_york
    named, unnamed = shop.sell(reference="A"), shop.sell(reference="B")
    charges = [charge_of(named), shop.charge()]
    for charge in charges:
        shop.sandbox.dashboard_refund(charge, 500)
        shop.deliver()
        shop.wait(minutes=1)
    shop.clock.move_to(datetime.fromisoformat("2026-02-02T12:00:00Z"))
    lock_month(date(2026, 1, 1), by=shop.operator)
    before = command("export", "refunds", *JANUARY)

    for order, charge in ((named, shop.charge()), (unnamed, charges[1])):
        order["payments"][0]["reference"] = charge
        body(shop.agent.post("orders/", order), 200)

    assert table(before, "order") == [("A",), ("",)]
    assert command("export", "refunds", *JANUARY) == before
    assert table(command("export", "refunds"), "order") == [("",), ("B",)]
