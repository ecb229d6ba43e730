"""`reconcile`, from files to breaks and back."""

import json

import pytest
from django.core.management import CommandError

from core.errors import Conflict, Invalid
from core.models import AuditEvent
from ledger.models import Break, Entry, Report, SettlementRow
from refunddesk.admin.manage_connections import set_rail
from refunddesk.finance import queries, resolve_breaks
from tests.books import ago, as_csv, kinds, row, span
from workflows.follow_ups import still_open

pytestmark = pytest.mark.also_sqlite


def everything(books):
    tables = (Report, SettlementRow, Entry, Break, AuditEvent)
    return [list(table.of(books.merchant).order_by("pk").values()) for table in tables]


def timing(books):
    return {ref for _, ref, _ in queries.timing_differences(books.merchant, skip=0, limit=50)}


def test_each_kind_of_break_is_found_once_and_closed_by_a_later_report(books):
    for name in ("ok", "short", "twice", "gone", "euros"):
        books.pay(f"re_{name}", "10.00", 8)
    books.pay("re_edge", "10.00", 5)
    ok, euros = row("re_ok", "-10.00", 8), row("re_euros", "-10.00", 8, currency="eur")
    rows = [
        *(*span(10, 5), ok, ok, euros, row("re_short", "-9.99", 8), row("re_who", "-3.00", 8)),
        *(row("re_twice", "-10.00", 8), row("re_twice", "-10.00", 7, id="txn_again")),
        *(row("re_gone", "-10.00", 8, kind) for kind in ("charge", "fee", "payout")),
    ]

    outcome = books.take(*rows)

    assert (set(outcome), outcome["rows"], outcome["matched"]) == (
        {"rows", "matched", "breaks"},
        12,
        1,
    )
    assert kinds(outcome) == {
        "re_short": "amount_mismatch",
        "re_twice": "posted_twice",
        "re_gone": "missing_from_report",
        "re_who": "unknown_to_us",
        "re_euros": "currency_mismatch",
    }
    assert timing(books) == {"re_edge"}
    (follow_up,) = still_open(books.merchant)
    assert (follow_up.kind, follow_up.due_at) == (
        "break",
        books.open_break(reference="re_who").due_at,
    )

    before = everything(books)
    assert books.take(*rows) == outcome
    assert everything(books) == before

    later = books.take(*span(4, 3), ok, row("re_gone", "-10.00", 4), row("re_short", "-10.00", 8))

    assert later["matched"] == 3
    assert set(kinds(later)) == {"re_twice", "re_who", "re_euros", "re_edge"}
    assert Break.of(books.merchant).get(reference="re_short").resolution == "explained"
    assert kinds(books.take(*rows)) == kinds(later)  # the old file does not undo the correction
    assert books.balances()["gateway_unsettled"] == "-7.00"  # -10 edge -10 euros +10 twice +3 who


def test_no_refund_is_missing_from_days_that_no_report_covers(books):
    books.pay("re_1", "10.00", 15)
    books.take(*span(30, 20))

    said = books.reconcile(as_csv(span(10, 5)), as_json=False)

    assert "Open breaks: 0." in said
    assert f"No report covers {ago(19).date()} to {ago(11).date()}." in said
    assert kinds(books.take(*span(19, 15))) == {}
    assert kinds(books.take(*span(14, 11))) == {"re_1": "missing_from_report"}


def test_a_row_counts_once_with_or_without_its_ids(books):
    for n in (1, 2):
        books.pay(f"re_{n}", f"{n}0.00", 8)
    rows = [*span(10, 5), row("re_1", "-10.00", 8), row("re_2", "-20.00", 8)]

    unnamed = books.take(*rows, without=["source_id"])
    assert [found["kind"] for found in unnamed["breaks"]] == ["needs_match"] * 2

    for without in ([], ["balance_transaction_id"], ["source_id", "net"]):
        assert books.take(*rows, without=without) == {"rows": 4, "matched": 2, "breaks": []}
    assert books.balances() == {"returns": "30.00", "gateway_balance": "-30.00"}

    twice = books.take(*rows, rows[-1], without=["balance_transaction_id"])
    assert kinds(twice) == {"re_2": "posted_twice"}


def test_a_fault_in_the_last_line_imports_nothing(books):
    before = everything(books)

    with pytest.raises(CommandError, match="6001"):
        books.take(*(row(f"re_{n}", "-1.00") for n in range(5999)), row("re_x", "lots"))

    assert everything(books) == before
    assert books.take(*span(2, 1))["rows"] == 2


def test_the_wrong_accounts_file_is_one_follow_up_and_can_be_withdrawn(books):
    books.pay("re_ours", "10.00", 8)
    outcome = books.take(*span(10, 5), *(row(f"re_{n}", "-1.00", 8) for n in range(1000)))
    (follow_up,) = still_open(books.merchant)
    assert (len(outcome["breaks"]), follow_up.detail[:17]) == (1001, "1,001 open breaks")

    number = str(Report.of(books.merchant).get().pk)
    books.run("withdraw_report", number)

    assert not still_open(books.merchant)
    assert books.balances() == {"returns": "10.00", "gateway_unsettled": "-10.00"}
    with pytest.raises(CommandError, match="already withdrawn"):
        books.run("withdraw_report", number)


def test_a_decision_stands_until_the_difference_changes(books):
    books.pay("re_gone", "10.00", 8)
    books.pay("re_short", "10.00", 8)
    books.take(*span(10, 5), row("re_short", "-9.00", 8))
    gone, short = (books.open_break(reference=name) for name in ("re_gone", "re_short"))
    with pytest.raises(Invalid):
        resolve_breaks.resolve_break(gone, note=" ", by=books.operator)
    resolve_breaks.resolve_break(gone, note="Asked Stripe.", write_off=True, by=books.operator)
    resolve_breaks.resolve_break(short, note="Theirs is right.", by=books.operator)
    with pytest.raises(Conflict):
        resolve_breaks.resolve_break(gone, note="Again.", write_off=True, by=books.operator)

    assert (books.take(*span(5, 4))["breaks"], list(still_open(books.merchant))) == ([], [])
    assert (books.balances()["write_offs"], books.balances()["gateway_unsettled"]) == (
        "-10.00",
        "-1.00",
    )

    later = books.take(row("re_gone", "-10.00", 3), row("re_short", "-9.00", 3, id="txn_2"))

    assert kinds(later) == {"re_short": "posted_twice"}
    assert "write_offs" not in books.balances()


def square(*refunds):
    header = (
        "Date,Time,Time Zone,Total Collected,Fees,Net Total,Transaction ID,Payment ID,Event Type"
    )
    events = [(10, "$5.00", "Payment"), (2, "$5.00", "Payment"), *((*r, "Refund") for r in refunds)]
    lines = (f"{ago(d):%Y-%m-%d},09:00:00,UTC,{a},$0.00,{a},t{d},p{d},{k}" for d, a, k in events)
    return "\n".join([header, *lines])


def test_a_file_without_refund_ids_is_matched_by_a_person(books):
    for name, days in (("SQ-near", 6), ("SQ-far", 8)):
        books.pay(name, "10.80", days, connection="manual")
    file = square((6, "-$10.80"), (5, "-$7.00"))
    with pytest.raises(CommandError, match=r"Square's .* stripe does not .* against manual"):
        books.reconcile(file)
    with pytest.raises(CommandError, match=r"Stripe's .* against stripe"):
        books.reconcile(as_csv(span(2, 1)), connection="manual")

    set_rail("paypal", {}, by=books.operator)
    with pytest.raises(CommandError, match="paypal does not take it"):
        books.reconcile(file, connection="paypal")

    outcome = books.reconcile(file, connection="manual")

    assert (outcome["matched"], sorted(kinds(outcome).values())) == (
        0,
        ["needs_match", "unknown_to_us"],
    )
    found, other = books.open_break(kind="needs_match"), books.open_break(kind="unknown_to_us")
    offered = queries.suggestions([found])[found.pk]
    assert [entry.gateway_reference for entry in offered] == ["SQ-near", "SQ-far"]
    resolve_breaks.confirm_matches(found.connection, {found.pk: "SQ-near"}, by=books.operator)
    for reference, refusal in (("SQ-near", "already matched"), ("SQ-none", "no refund")):
        with pytest.raises((Conflict, Invalid), match=refusal):
            resolve_breaks.confirm_matches(
                found.connection, {other.pk: reference}, by=books.operator
            )

    again = books.reconcile(file, connection="manual")
    assert (again["matched"], kinds(again)["SQ-far"]) == (1, "missing_from_report")


def test_a_saved_mapping_is_found_by_its_columns(books, tmp_path):
    books.pay("W1", "1250.00 EUR", connection="manual")
    file = "Art;Tag;Beleg;Betrag\nErstattung;01.02.2026;W1;-1.250,00\n"
    mapping = {
        "columns": {"kind": "Art", "date": "Tag", "reference": "Beleg", "amount": "Betrag"},
        "kinds": {"refund": ["Erstattung"]},
        **{"currency": "EUR", "date_order": "dmy"},
    }
    (path := tmp_path / "bank.yaml").write_text(json.dumps(mapping))
    with pytest.raises(CommandError, match="--mapping"):
        books.reconcile(file, connection="manual")

    (twice := tmp_path / "twice.yaml").write_text("currency: EUR\ncurrency: USD\n")
    with pytest.raises(CommandError, match=r"Line 2, currency: This duplicate key is .* line 1"):
        books.reconcile(file, f"--mapping={twice}", connection="manual")

    first = books.reconcile(file, f"--mapping={path}", "--save-mapping=bank", connection="manual")

    assert first == {"rows": 1, "matched": 1, "breaks": []}
    assert books.reconcile(file + "\n", connection="manual") == first
    with pytest.raises(CommandError, match="read differently"):
        books.reconcile(file, "--date-order=mdy", connection="manual")
    with pytest.raises(CommandError, match="It has: bank"):
        books.reconcile(file, "--mapping=other", connection="manual")


def test_a_row_that_was_misdated_by_months_still_counts_once(books):
    books.pay("re_1", "10.00", 8)
    books.take(row("re_1", "-10.00", 200))

    assert books.take(*span(10, 5), row("re_1", "-10.00", 8))["matched"] == 1

    active = SettlementRow.of(books.merchant).get(reference="re_1", withdrawn_at=None)
    assert active.occurred_at.date() == ago(8).date()
    assert books.balances() == {"returns": "10.00", "gateway_balance": "-10.00"}
