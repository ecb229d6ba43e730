"""Each gateway account has one connection, and each connection keeps its account."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from core.errors import Invalid
from core.models import Connection
from refunddesk.admin.disconnect import disconnect
from refunddesk.admin.merchants import add_merchant, operator
from refunddesk.connection_setup.connect import connect
from refunddesk.connection_setup.resume import SYNC_JOB
from refunddesk.verification import verify
from refunds.models import Payment
from sandbox.stripe import StripeSandbox
from tests.shop import Shop, own_account
from tests.web.desk.visitor import Visitor
from workflows import outbox

every_gateway = pytest.mark.parametrize("kind", ["stripe", "paypal", "square", "shopify"])


def paid_case(shop):
    order = shop.sell()
    case = shop.request(order)
    shop.work()
    assert shop.state(case) == "verified"
    return order, case


def as_released(*shops, settings=None):
    """Leave their connections as the first release did, which knew no Stripe account's id."""
    for shop in shops:
        shop.connection.account_id, shop.connection.checked_at = "", None
        shop.connection.encrypt(shop.connection.decrypt() | (settings or {}))
        shop.connection.save()


@every_gateway
def test_another_accounts_key_is_refused_under_an_old_name(shop, kind):
    paid_case(shop)
    with pytest.raises(Invalid, match="under another name"):
        connect(kind, own_account(shop.sandbox).settings, name=kind, by=shop.operator)
    assert Connection.of(shop.merchant).get(name=kind).decrypt()["base_url"] == shop.sandbox.url


@every_gateway
def test_one_account_is_refused_under_two_names_and_two_merchants(shop, kind):
    with pytest.raises(Invalid, match=f'already connected as "{kind}"'):
        shop.connect("second")
    with pytest.raises(Invalid, match="already connected at another merchant"):
        connect(kind, shop.sandbox.settings, name=kind, by=operator(add_merchant("other")))
    assert Connection.all_merchants.filter(kind=kind).count() == 1


def test_a_restricted_key_replaces_a_secret_one_of_the_same_account(shop):
    paid_case(shop)
    shop.sandbox.add_api_key("rk_test_narrow")
    assert shop.connect(api_key="rk_test_narrow").account_id.endswith(shop.sandbox.account_id)


def test_a_wrong_account_can_be_replaced_while_it_holds_nothing(shop):
    shop.work(sync=True)
    shop.sandbox = own_account(shop.sandbox)
    charge = shop.charge()
    shop.connect()
    shop.work(sync=True)
    assert shop.payment(charge)["refundable"] == "100.00"


def test_a_sandbox_restarted_on_its_port_is_the_same_account():
    assert StripeSandbox(port=8001).account_id == StripeSandbox(port=8001).account_id
    assert len({StripeSandbox(port=port).account_id for port in (8001, 8002, 0, 0)}) == 4


def test_with_no_stored_id_its_payments_tell_the_account(shop):
    paid_case(shop)
    as_released(shop)
    with pytest.raises(Invalid, match="under another name"):
        shop.connect(base_url=own_account(shop.sandbox).url)
    with pytest.raises(Invalid, match="already connected as"):
        shop.connect("second")
    assert shop.connect().account_id == f"stripe:test:{shop.sandbox.account_id}"


def test_a_stored_account_under_two_merchants_pays_once(shop):
    other = Shop(shop.sandbox, shop.clock, "other")
    other.sandbox = shop.sandbox
    as_released(shop, other, settings={"base_url": shop.sandbox.url})
    charge = shop.charge()
    cases = [each.request(each.sell(charge=charge), units=1) for each in (shop, other)]

    shop.work()

    assert shop.paid(charge) == [5000]
    assert len(shop.sandbox.writes()) == 1
    results = [(s.state(case), s.kinds()) for s, case in zip((shop, other), cases, strict=True)]
    assert sorted(results) == [("approved", ["connection_paused"]), ("verified", [])]


def test_a_refund_on_a_payment_that_its_gateway_stops_knowing_gets_an_owner(shop):
    cases = [paid_case(shop)[1] for _ in range(2)]
    as_released(shop, settings={"base_url": own_account(shop.sandbox).url})

    shop.work(sync=True)

    told = shop.follow_ups(kind="payment_missing")
    assert sorted(each["subject"] for each in told) == sorted(case["id"] for case in cases)
    assert "no longer knows" in told[0]["detail"]
    shop.verify()

    as_released(shop, settings={"base_url": shop.sandbox.url})
    shop.work(sync=True)
    assert shop.follow_ups() == []


def test_verify_names_a_missing_payment_of_which_nobody_was_told(shop):
    _, case = paid_case(shop)
    Payment.of(shop.merchant).update(not_found=True)  # as the first release left it
    assert [(v.check, v.subject) for v in verify(shop.merchant)] == [("follow_up", case["id"])]

    as_released(shop, settings={"base_url": own_account(shop.sandbox).url})
    shop.work(sync=True)

    shop.verify()
    assert "no longer knows" in Visitor(shop.finance).follow_up("Payment unknown").text


@pytest.mark.parametrize("kind", ["paypal"])
def test_the_migration_stores_ids_and_pauses_a_duplicate(shop):
    as_released(shop)
    second = Connection.of(shop.merchant).get(name="paypal")
    second.pk, second.name = None, "second"
    second.save()

    import_module("core.migrations.0002_accounts_and_restores").store_account_ids(apps, None)
    outbox.enqueue(shop.merchant, SYNC_JOB, str(second.pk))
    shop.work(sync=True)

    rows = Connection.of(shop.merchant).filter(account_id=second.account).order_by("pk")
    assert list(rows.values_list("pause_code", flat=True)) == ["", "duplicate"]
    assert shop.kinds() == ["connection_paused"]


@pytest.mark.parametrize("kind", ["stripe", "paypal"])
def test_an_upgrade_keeps_the_working_one_of_two_names_and_not_the_dead_one(shop, kind):
    """Its key was revoked, and the new key was connected under a second name."""
    old = shop.sell()
    shop.work(sync=True)
    as_released(shop)
    second = Connection.of(shop.merchant).get(name=kind)
    second.pk, second.name = None, "second"
    second.save()
    dead = Connection.of(shop.merchant).filter(name=kind)
    dead.update(paused_at=timezone.now(), pause_code="not_permitted")
    import_module("core.migrations.0002_accounts_and_restores").store_account_ids(apps, None)

    new = shop.sell(
        payments=[{"connection": "second", "reference": shop.charge(), "amount": "100"}]
    )
    shop.request(new)
    shop.work()
    assert shop.paid(new) == [10000]

    disconnect(dead.get(), by=shop.operator)
    shop.request(old)
    shop.work()
    assert (shop.paid(old), shop.kinds()) == ([10000], [])
    shop.verify()


@pytest.mark.parametrize("name", ["stripe", "second"])
def test_the_right_key_mends_a_name_that_the_release_gave_to_another_account(shop, name):
    _, case = paid_case(shop)
    as_released(shop, settings={"base_url": own_account(shop.sandbox).url})
    shop.work(sync=True)
    assert shop.kinds() == ["payment_missing"]

    shop.clock.shift(timedelta(hours=1))
    shop.connect(name)
    shop.work(sync=True)

    assert (shop.state(case), shop.kinds()) == ("verified", [])
    shop.verify()
