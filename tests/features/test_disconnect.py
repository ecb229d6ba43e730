"""A retired connection keeps its records, loses its secrets, and leaves nothing unowned."""

import pytest
from django.core.management import CommandError, call_command

from core.errors import Conflict, Invalid
from core.models import Connection
from refunddesk.admin.disconnect import disconnect
from refunddesk.admin.manage_connections import set_rail
from refunddesk.connection_setup.connect import connect
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.operations import doctor, kill_switch
from refunds.models import LegKind
from sandbox.slack import SlackSandbox
from tests.features.test_gateway_accounts import as_released, paid_case
from tests.shop import charge_of, check, own_account
from tests.web.desk.visitor import Visitor
from workflows.models import Job
from workflows.review import failed_refunds


def row(shop, name="stripe"):
    return Connection.of(shop.merchant).get(name=name)


def test_it_is_never_called_again_and_its_records_stay(shop, capsys):
    order, case = paid_case(shop)
    call_command("disconnect", "stripe")
    calls = shop.sandbox.request_counts()

    shop.deliver(answers=(404,))
    shop.work(sync=True)

    assert "Disconnected stripe" in capsys.readouterr().out
    assert (shop.sandbox.request_counts(), row(shop).encrypted_settings) == (calls, "")
    assert (shop.state(case), shop.payment(order)["refunded"]) == ("verified", "100.00")
    assert (shop.follow_ups(), Job.of(shop.merchant).filter(kind="sync").count()) == ([], 0)
    assert [finding.level for finding in doctor.check_connections()] == ["warning"]
    shop.verify()
    for name, why in {"stripe": "already", "manual": "built-in", "x": "no connection"}.items():
        with pytest.raises(CommandError, match=why):
            call_command("disconnect", name)


def test_a_dead_connection_no_longer_blocks_resume(shop):
    order = shop.sell()
    case = shop.request(order)
    shop.sandbox.revoke_api_key()
    shop.declare_restore()
    shop.work(sync=True)
    with pytest.raises(Conflict, match="disconnect it"):
        kill_switch.resume(by=shop.operator)

    disconnect(shop.connection, by=shop.operator)
    kill_switch.resume(by=shop.operator)
    shop.work()

    assert (shop.state(case), shop.kinds()) == ("failed", ["disconnected", "refund_failed"])
    assert "restore lost" in shop.follow_ups(kind="refund_failed")[0]["detail"]


def test_each_open_refund_gets_an_owner_and_connecting_again_settles_them(shop):
    cases = {}
    for fault in ("pending_then_succeeds", "error_before", None):
        order = shop.sell()
        cases[fault] = shop.request(order)
        if fault:
            shop.sandbox.add_fault(fault, charge_of(order))
            shop.work()

    left = disconnect(shop.connection, by=shop.operator)
    shop.work()

    assert [line.rpartition(" ")[2] for line in left] == ["1.", "2."]
    assert {f["kind"]: f["subject"] for f in shop.follow_ups()} == {
        "pending_too_long": cases["pending_then_succeeds"]["id"],
        "unknown_outcome": cases["error_before"]["id"],
        "refund_failed": cases[None]["id"],
        "disconnected": "stripe",
    }
    shop.verify()

    shop.sandbox.settle()
    assert shop.connect().pk == shop.connection.pk
    shop.work()
    assert shop.state(cases["pending_then_succeeds"]) == "verified"
    assert "disconnected" not in shop.kinds()


def test_its_payments_are_held_and_can_be_paid_by_hand(shop):
    order = shop.sell()
    shop.work(sync=True)
    disconnect(shop.connection, by=shop.operator)

    case = shop.request(order)
    assert (case["verdict"], check(case, "disconnected")["passed"]) == ("held", False)
    shop.approve(case)
    shop.work()
    treasurer = shop.add_person("finance", name="treasurer")
    failed_refunds.propose_again(shop.row(case), paid_as=LegKind.MANUAL, by=treasurer.actor)
    for person in (shop.reviewer, shop.finance):
        shop.approve(shop.case(case), by=person)
    shop.work()

    assert (shop.kinds(), shop.sandbox.writes()) == (["manual_payout"], [])


def test_its_account_comes_back_only_under_its_name_and_the_default_moves_on(shop):
    paid_case(shop)
    another = own_account(shop.sandbox)
    disconnect(shop.connection, by=shop.operator)
    with pytest.raises(Invalid, match='kept under "stripe"'):
        shop.connect("again")

    shop.sandbox = another
    shop.connect("new")
    order = shop.sell(payments=[{"reference": shop.charge(), "amount": "100.00"}])
    shop.request(order)
    shop.work()

    assert shop.paid(order) == [10000]


@pytest.mark.parametrize("dropped", ["stripe", "second"])
def test_a_stored_duplicate_is_paused_and_either_can_be_dropped(shop, dropped):
    order = shop.sell()
    shop.work(sync=True)
    as_released(shop)
    second = row(shop)
    second.pk, second.name = None, "second"
    second.save()
    assert "same account" in " ".join(finding.text for finding in doctor.check_connections())
    for connection in (shop.connection, second):
        Job.all_merchants.filter(kind="sync").update(subject=connection.pk)
        shop.work(sync=True)
    assert (row(shop, "second").pause_code, shop.kinds()) == ("duplicate", ["connection_paused"])
    case = shop.request(order)

    disconnect(row(shop, dropped), by=shop.operator)
    shop.work()

    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", [10000], [])
    shop.verify()


def test_a_step_in_a_disconnected_system_gets_an_owner_and_no_more_are_planned(shop):
    with SlackSandbox() as slack:
        chat = connect("slack", slack.settings, name="slack", by=shop.operator)
    shop.hold(shop.sell())

    disconnect(chat, by=shop.operator)
    shop.hold(shop.sell())
    shop.work()

    assert list(IntegrationTask.of(shop.merchant).values_list("status", flat=True)) == ["owned"]
    assert shop.kinds() == ["disconnected", "errand_failed"]


def test_the_button_asks_first_and_again_if_more_is_open(shop):
    admin = Visitor(shop.add_person("admin"))
    asking = admin.open("/settings/connections/").follow("Disconnect stripe")
    shop.request(shop.sell())

    again = asking.press("Disconnect stripe")
    assert "not yet sent" in again.text
    assert not row(shop).disconnected

    done = again.press("Disconnect stripe")
    assert "is paused" not in done.text
    assert "already disconnected" in again.press("Disconnect stripe").text
    keys = {"api_key": shop.sandbox.api_key, "base_url": shop.sandbox.url}
    assert "stripe is connected" in done.follow("Connect again").press("Test and save", **keys).text


def test_a_rail_is_retired_and_set_again(shop):
    admin = Visitor(shop.add_person("admin"))
    set_rail("bank", {"instructions": "By wire."}, by=shop.operator)

    gone = admin.open("/settings/rails/").follow("Disconnect bank").press("Disconnect bank")

    assert "By wire" not in gone.text
    assert not set_rail("bank", {}, by=shop.operator).disconnected


def test_a_held_case_stops_saying_disconnected_once_it_is_connected_again(shop):
    case = shop.hold(shop.sell())
    shop.work(sync=True)

    def held_by():
        shop.work()
        return [found["name"] for found in shop.case(case)["checks"] if not found["passed"]]

    disconnect(shop.connection, by=shop.operator)
    assert "disconnected" in held_by()
    shop.connect()
    assert "disconnected" not in held_by()
