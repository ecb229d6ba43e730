"""Test money leaves no record in a live shop, own system or help desk."""

import pytest

from core.models import Connection
from ledger.models import Entry
from ledger.reconciliation import match_refunds
from refunddesk.connection_setup.connect import connect
from sandbox.help_desks import HELP_DESKS
from sandbox.own_system import OwnSystemSandbox
from sandbox.paypal import PayPalSandbox
from sandbox.shopify import ShopifySandbox
from sandbox.shopify.records import Tender
from tests.features.shops.conftest import Store
from tests.features.test_own_systems import EXAMPLES, sell
from tests.help_desk import Desk


@pytest.fixture
def live_store(db, clock):
    with ShopifySandbox() as server:
        server.go_live()
        yield Store(server, clock)


@pytest.fixture
def live_desk(shop):
    """A help desk at any address but its provider's counts as a test, so this one is told apart."""
    with HELP_DESKS["zendesk"]() as sandbox:
        desk = Desk(shop, sandbox)
        Connection.all_merchants.filter(pk=desk.connection.pk).update(live=True)
        yield desk


def test_a_live_own_system_is_not_told(shop):
    with OwnSystemSandbox() as system:
        given = {"declaration": (EXAMPLES / "rest.yaml").read_text(), "environment": "live"}
        connect("http", system.settings | given, name="erp", by=shop.operator)
        case = shop.request(sell(shop, system), units=1)
        shop.work()

        assert (shop.state(case), system.refunds()) == ("verified", [])
    assert shop.row(case).tasks.get().detail == "This case is a test, and erp is live."


def test_a_live_shop_is_not_told_of_a_refund_at_a_test_gateway(live_store):
    with PayPalSandbox() as paypal:
        live_store.also_connect(paypal)
        live_store.connect(executors="paypal=paypal")
        capture = paypal.create_payment(8800, "usd").id
        order = live_store.sell(payments=[Tender(gateway="paypal", code=capture)])
        case = live_store.request(order, units=1)
        live_store.work()

    assert live_store.state(case) == "verified"
    assert live_store.tasks(case)["update_shop"][0] == "skipped"
    assert live_store.shown(order)["refunds"] == []


def test_a_test_order_in_a_live_shop_is_test_money(live_store, mailoutbox):
    orders = live_store.sell(test=True), live_store.sell()
    cases = [live_store.request(order, units=1) for order in orders]
    live_store.work()

    assert [live_store.case(case)["mode"] for case in cases] == ["test", "live"]
    assert [Entry.all_merchants.get(subject=case["id"]).live for case in cases] == [False, True]
    assert [orders[1]["name"] in mail.subject for mail in mailoutbox] == [True]
    assert live_store.tasks(cases[0])["update_shop"][0] == "done"
    awaited = match_refunds.timing_differences(live_store.connection, lambda references: {})
    assert [each.reference for each in awaited] == [
        Entry.all_merchants.get(live=True).gateway_reference
    ]
    live_store.verify()


def test_a_live_ticket_gets_notes_and_keeps_its_status(shop, live_desk):
    shop.sell(reference="1001")
    ticket = live_desk.ask("One mug from #1001 is broken")
    shop.approve(live_desk.case())
    live_desk.work()

    assert live_desk.case()["state"] == "verified"
    assert (live_desk.replies(ticket), live_desk.status(ticket)) == ([], "open")
    note = live_desk.notes(ticket)[-1]
    assert note.startswith("Refunddesk: This is a test. No real money moves.")
    assert "The customer gets no email from us, since this case is a test." in note


def test_a_trial_asks_a_real_customer_nothing(shop, live_desk):
    ticket = live_desk.ask("I want a refund")

    assert (live_desk.replies(ticket), shop.kinds()) == ([], ["ticket_unclear"])
