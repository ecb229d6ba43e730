"""An import ends where posting each order to the API would."""

import json
import threading

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.models import AuditEvent, AuditHead
from refunddesk.bulk import order_import
from refunds.models import Order, OrderPayment, Payment
from refunds.queries import paying_connections
from tests.factories import LineFactory, OrderFactory
from tests.shop import Shop, body
from workflows.intake import orders

pytestmark = pytest.mark.also_sqlite


def order(*payments, **fields):
    paid = [{"connection": "stripe", "reference": name, "amount": "100.00"} for name in payments]
    return OrderFactory(payments=paid, **fields)


def everything(merchant):
    """All that saving orders writes, with every column but ids and the clock's."""
    names = dict(Order.of(merchant).values_list("pk", "reference"))
    payments = dict(Payment.of(merchant).values_list("pk", "reference"))
    subjects = {f"order:{pk}": name for pk, name in names.items()}

    def rows(query, *without, **named):
        found = []
        for row in query.values():
            row |= {key: named[key].get(row[key]) for key in named}
            found.append({k: v for k, v in row.items() if k not in ("id", "merchant_id", *without)})
        return sorted(json.dumps(row, default=str, sort_keys=True) for row in found)

    connections = {c.pk: c.name for c in paying_connections(merchant)}
    events = AuditEvent.of(merchant).filter(subject__in=subjects)
    heads = AuditHead.of(merchant).filter(subject__in=subjects)
    return [
        rows(Order.of(merchant), "created_at", "updated_at"),
        rows(
            Payment.of(merchant),
            "read_at",
            "read_number",
            order_id=names,
            connection_id=connections,
        ),
        rows(OrderPayment.of(merchant), order_id=names, payment_id=payments),
        rows(events, "at", "hash", "actor_id", subject=subjects),
        rows(heads, "hash", subject=subjects),
    ]


@pytest.mark.parametrize("batch", [2, 250])
def test_batches_end_just_as_the_api_does(shop, run, monkeypatch, batch):
    monkeypatch.setattr(order_import, "BATCH_ORDERS", batch)
    other, mirrored = Shop(shop.sandbox, shop.clock, slug="other"), "ch_mirrored"
    for each in (shop, other):  # each has a gateway account of its own
        each.charge("80.00", id=mirrored, intent=False)
    before = [order("ch_old"), order("ch_kept"), order("ch_dropped")]
    shop.work(sync=True)
    for each in (shop, other):
        for document in before:
            body(each.agent.post("orders/", document), 201)
    gift_card = {"connection": "manual", "reference": "gift", "amount": "40.00"}
    documents = [
        order("ch_z", "ch_a", customer={"email": "C17@Example.com", "locale": "de"}),
        order(),
        OrderFactory(payments=[gift_card], currency="EUR", flags=["fraud"]),
        order("ch_shared", reference="second-in-the-alphabet"),
        order("ch_shared", reference="first-in-the-alphabet"),
        order("ch_old"),
        order(mirrored),
        before[1],
        order("ch_new", reference=before[2]["reference"], status="cancelled"),
        order("ch_dropped"),
    ]
    for document in documents:
        assert other.agent.post("orders/", document).status_code in (200, 201)

    done = run(documents, "--merchant", "default")

    assert done.orders == {"created": 8, "updated": 1, "unchanged": 1}
    assert everything(shop.merchant) == everything(other.merchant)
    assert Payment.of(shop.merchant).get(reference=mirrored).captured_minor == 8000
    for event in AuditEvent.of(shop.merchant).filter(kind="order_created"):
        assert event.hash == event.hash_after("")


def test_more_new_orders_cost_no_more_queries(shop, run):
    run([order()])  # the first command also records the installation's key and origin
    counts = []
    for size in (2, 30):
        with CaptureQueriesContext(connection) as queries:
            assert run([order(f"ch_{size}_{n}") for n in range(size)]).orders == {"created": size}
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_second_run_writes_nothing_and_says_so(shop, run):
    documents = [order("ch_1"), order("ch_1"), order()]
    run(documents)
    with CaptureQueriesContext(connection) as queries:
        again = run(documents, as_json=False)
    assert not [
        q for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE", "WITH write"))
    ]
    assert "0 new, 0 updated, 3 unchanged" in again.output
    assert "Nothing changed." in again.output
    assert again.error is None


def test_an_order_that_names_an_intent_is_unchanged_once_its_charge_is_known(shop, run):
    charge = shop.charge()
    shop.work(sync=True)
    documents = [order(Payment.of(shop.merchant).get(reference=charge).parent)]
    assert run(documents).orders == {"created": 1}
    assert Payment.of(shop.merchant).get().order is not None
    assert run(documents).orders == {"unchanged": 1}


def test_a_changed_order_makes_its_held_case_stale(shop, run):
    sold = shop.sell()
    case = shop.hold(sold, units=1)
    assert run([sold | {"lines": [LineFactory(discount="20.00")]}]).orders == {"updated": 1}
    shop.work()
    proposal = shop.case(case)["proposal"]
    assert (proposal["version"], proposal["amount"]) == (2, "40.00")


@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_an_order_with_a_case_keeps_its_lines(shop, run, stored, options):
    sold = shop.sell()
    shop.hold(sold, units=1)
    done = run([order(), sold | {"lines": [LineFactory(id="2")]}], *options)
    assert done.faults == [(2, "lines", "order_has_cases")]
    assert stored(sold["reference"]).sale.lines[0].id == "1"


def test_a_dry_run_reports_the_same_and_stores_nothing(shop, run):
    sold = shop.sell()
    documents = [order("ch_1"), order("ch_1"), sold | {"flags": ["fraud"]}, order(currency="?")]
    before = everything(shop.merchant)
    rehearsed = run(documents, "--dry-run")
    assert everything(shop.merchant) == before
    assert rehearsed.orders == {"created": 2, "updated": 1, "left_out": 1}
    assert rehearsed.report == run(documents).report | {"dry_run": True}


def test_an_order_posted_just_before_its_batch_is_updated_not_doubled(shop, run, monkeypatch):
    documents = [order("ch_1"), order("ch_2"), order("ch_3")]
    begin, early = order_import.begin, [documents[0], documents[1] | {"status": "shipped"}]

    def after_the_api(*arguments):
        while early:
            body(shop.agent.post("orders/", early.pop()), 201)
        return begin(*arguments)

    monkeypatch.setattr(order_import, "begin", after_the_api)
    assert run(documents).orders == {"created": 1, "updated": 1, "unchanged": 1}
    assert [o.sale.status for o in Order.of(shop.merchant)] == ["delivered"] * 3
    assert AuditEvent.of(shop.merchant).filter(kind="order_created").count() == 3


@pytest.mark.postgres
def test_the_api_and_an_import_can_race(committing_shop, run, monkeypatch):
    monkeypatch.setattr(order_import, "BATCH_ORDERS", 5)
    shop, documents = committing_shop, [order(f"ch_{n}") for n in range(60)]
    statuses, inserting, insert = [], threading.Event(), orders.insert_orders

    def announce(*arguments):
        inserting.set()
        insert(*arguments)

    def post():
        inserting.wait(30)
        for document in documents[4::5]:
            statuses.append(shop.agent.post("orders/", document).status_code)
        connection.close()

    monkeypatch.setattr(orders, "insert_orders", announce)
    thread = threading.Thread(target=post)
    thread.start()
    done = run(documents)
    thread.join()
    assert len(statuses) == 12
    assert set(statuses) <= {200, 201}
    assert done.orders["created"] + statuses.count(201) == 60
    assert Payment.of(shop.merchant).filter(order__revision=1).count() == 60
    assert AuditEvent.of(shop.merchant).filter(kind="order_created").count() == 60


def test_bad_lines_are_named_and_the_rest_kept(shop, run):
    good, priced = order("ch_1"), order(lines=[LineFactory(unit_price=50)])
    elsewhere = OrderFactory(payments=[{"connection": "x", "reference": "1", "amount": "1"}])
    lines = [json.dumps(good), "", "{oops", json.dumps(priced), "[]", json.dumps(elsewhere)]
    done = run("\r\n".join(lines), name="orders.jsonl.gz")
    assert done.faults == [
        (3, None, "malformed_json"),
        (4, "lines[0].unit_price", "invalid"),
        (5, None, "invalid"),
        (6, "payments[0].connection", "unknown_connection"),
    ]
    assert "4 bad rows" in done.error
    assert [o.reference for o in Order.of(shop.merchant)] == [good["reference"]]


def test_the_last_line_for_an_order_counts(shop, run, stored):
    documents = [order(reference="A", status="pending"), order(), order(reference="A")]
    assert run(documents).report["rows"]["superseded"] == 1
    assert stored("A").sale.status == "delivered"
    assert run(documents).orders == {"unchanged": 2}


def test_a_line_cut_short_does_not_revive_an_older_one(shop, run):
    line = json.dumps(order(reference="A"))
    assert run(f"{line}\n{line[:50]}").orders == {"left_out": 1}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b'[{"reference": "1"}]', "one line"),
        (b'{\n  "reference": "1"\n}', "one line"),
        (b"PK\x03\x04", "Save the sheet as CSV"),
        (b"\x1f\x8b\x08", "cut short"),
        (b"a,b\n1,2\n", "--mapping"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_as_such(shop, run, content, words):
    assert words in run(content).error


def test_nothing_is_stored_from_a_file_that_breaks_off(shop, run, monkeypatch):
    monkeypatch.setattr(order_import, "BATCH_ORDERS", 1)
    good = "".join(f"{json.dumps(order())}\n" for _ in range(60))
    assert "Line 61 is not utf-8" in run(good.encode() + b"\xff\n").error
    assert not Order.of(shop.merchant).exists()
