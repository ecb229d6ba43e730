"""Whatever keeps an approved refund from going out: limits, outages, switches and restores."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from approvals.models import Client
from connectors.connector import Throttled
from core.errors import Conflict
from refunddesk.clients.grants import revoke
from refunddesk.connection_setup import resume
from refunddesk.operations import kill_switch
from refunds.models import GatewayRefund
from tests.shop import body, charge_of
from workflows import backoff, connections
from workflows.job_kinds import Queue
from workflows.models import Job
from workflows.review.outside_refunds import explain_refund, link_refund


def withdraw(shop, case):
    return shop.agent.post(f"refunds/{case['id']}/withdraw/")


def test_a_429_is_retried_under_the_same_key_with_growing_jittered_delays(shop):
    order = shop.sell()
    shop.sandbox.add_fault("rate_limit", charge_of(order), times=4)
    case = shop.request(order)
    for most in (30, 60, 120, 240):
        shop.work()
        delay = Job.of(shop.merchant).get(kind="send").due_at - timezone.now()
        assert most / 2 - 5 < delay.total_seconds() <= most
        shop.clock.shift(timedelta(seconds=most))
    shop.work()
    assert (shop.state(case), shop.paid(order)) == ("verified", [10000])
    assert (len(shop.keys_sent()), len(set(shop.keys_sent()))) == (5, 1)
    assert len({backoff.after_failure(3) for _ in range(10)}) > 1


def test_a_refund_that_was_only_turned_away_can_still_be_withdrawn(shop):
    order = shop.sell()
    shop.sandbox.add_fault("rate_limit", charge_of(order))
    case = shop.request(order)
    shop.work()
    assert body(withdraw(shop, case), 200)["state"] == "withdrawn"
    shop.wait(minutes=5)
    assert (shop.paid(order), shop.payment(order)["refundable"]) == ([], "100.00")


@pytest.mark.parametrize("shared", [False, pytest.param(True, marks=pytest.mark.redis)])
def test_a_connection_gets_only_so_many_calls_a_second(settings, monkeypatch, shared, redis_url):
    settings.REDIS_URL = redis_url if shared else ""
    monkeypatch.setattr(connections, "MAX_WAIT_SECONDS", 0)
    one = int(timezone.now().timestamp() * 10**6)
    with pytest.raises(Throttled):
        [connections.take_turn(one, 3) for _ in range(100)]
    connections.take_turn(one + 1, 3)


def test_a_long_outage_tells_an_admin_and_then_catches_up(shop):
    order = shop.sell()
    case = shop.request(order)
    shop.sandbox.set_outage(True)
    shop.wait(minutes=10, rounds=5)
    assert (shop.state(case), shop.kinds()) == ("approved", ["stalled"])
    shop.sandbox.set_outage(False)
    shop.wait(minutes=10)
    assert (shop.state(case), shop.follow_ups()) == ("verified", [])


def test_an_order_is_held_while_no_gateway_confirms_its_payment(shop):
    order = shop.sell()
    shop.sandbox.set_outage(True)
    case = shop.request(order, units=1)
    assert (case["verdict"], case["code"]) == ("held", "payment_confirmed")
    shop.sandbox.set_outage(False)
    shop.approve(case)
    shop.work()
    assert shop.paid(order) == [5000]


def test_a_payment_that_the_gateway_does_not_know_is_never_paid(shop):
    case = shop.request(shop.sell(charge="ch_unheard_of"))
    assert (case["verdict"], case["code"]) == ("held", "payment_confirmed")
    shop.approve(case)
    shop.work()
    assert (shop.state(case), shop.sandbox.writes()) == ("failed", [])


@pytest.mark.parametrize(("exists", "state"), [(True, "proposed"), (False, "refused")])
def test_a_request_on_an_unread_payment_waits_for_the_gateway(shop, exists, state):
    charge = shop.charge() if exists else "ch_unheard_of"
    shop.sandbox.set_outage(True)
    case = shop.request(payment=charge, amount="10.00")
    assert (case["verdict"], case["state"], case["proposal"]) == ("held", "waiting", None)
    shop.work()
    shop.sandbox.set_outage(False)
    shop.wait(minutes=1)
    assert (shop.state(case), shop.sandbox.writes()) == (state, [])


def test_old_facts_never_refuse_while_the_gateway_is_down(shop):
    order = shop.sell()
    shop.sandbox.dashboard_refund(charge_of(order))
    assert shop.request(order)["verdict"] == "refused"
    shop.sandbox.set_outage(True)
    case = shop.request(order)
    assert (case["verdict"], case["state"], case["owner"]) == (
        "held",
        "waiting",
        shop.reviewer.actor.name,
    )


def test_a_bad_key_pauses_the_connection_and_tells_an_admin(shop, mailoutbox):
    admin = shop.add_person("admin")
    order = shop.sell()
    case = shop.request(order)
    shop.sandbox.replace_api_key("sk_test_rotated")
    shop.work()
    calls = shop.sandbox.request_counts()
    shop.wait(minutes=10, rounds=2)

    assert (shop.state(case), shop.kinds()) == ("approved", ["connection_paused"])
    assert shop.sandbox.request_counts() == calls
    assert [mail.to for mail in mailoutbox] == [[admin.actor.name]]
    assert "sk_test" not in mailoutbox[0].body

    shop.connect(api_key="sk_test_rotated")
    shop.work()
    assert (shop.state(case), shop.follow_ups()) == ("verified", [])


def test_a_key_that_cannot_write_stays_paused_until_a_person_acts(shop):
    shop.sandbox.add_api_key(shop.sandbox.api_key, write=False)
    case = shop.request(shop.sell())
    shop.work()
    shop.work(sync=True)
    assert shop.kinds() == ["connection_paused"]
    shop.sandbox.add_api_key(shop.sandbox.api_key)
    resume.retest(shop.connection, by=shop.operator)
    shop.work()
    assert shop.state(case) == "verified"


def test_halt_keeps_issued_refunds_back_until_resume(shop):
    order = shop.sell()
    kill_switch.halt(by=shop.operator)
    case = shop.request(order)
    shop.wait(hours=1, rounds=2)
    assert (case["verdict"], shop.state(case), shop.paid(order)) == ("issued", "approved", [])
    kill_switch.resume(by=shop.operator)
    shop.work()
    assert shop.paid(order) == [10000]


def test_halt_does_not_extend_an_approval(shop):
    order = shop.sell()
    kill_switch.halt(by=shop.operator)
    case = shop.request(order)
    shop.clock.shift(timedelta(hours=49))
    kill_switch.resume(by=shop.operator)
    shop.work(queues=[Queue.SENDING])  # so it is not the sweep that notices
    assert (shop.state(case), shop.paid(order), shop.kinds()) == ("expired", [], ["expired"])
    assert shop.payment(order)["refundable"] == "100.00"


def test_withdrawing_gives_back_the_money_the_units_and_the_daily_allowance(shop):
    agent = shop.add_client("small", per_day=["100.00 USD"])
    order = shop.sell()
    case = shop.request(order, units=2, by=agent)
    for _ in range(2):
        assert body(agent.post(f"refunds/{case['id']}/withdraw/"), 200)["state"] == "withdrawn"
    assert shop.request(order, units=2, by=agent)["verdict"] == "issued"
    shop.work()
    assert shop.paid(order) == [10000]


def test_a_sent_refund_cannot_be_withdrawn(shop):
    case = shop.request(shop.sell())
    shop.work()
    before = shop.case(case)
    assert body(withdraw(shop, case), 409)["code"] == "withheld"
    assert shop.case(case) == before


@pytest.mark.parametrize(
    ("level", "status"), [("credential", 401), ("capability", 201), ("certificate", 403)]
)
def test_a_revocation_acts_at_once_even_on_what_was_issued(shop, level, status):
    agent, order = shop.add_client("rogue"), shop.sell()
    case = shop.request(order, units=1, by=agent)
    revoke(Client.of(shop.merchant).get(pk=agent.actor.pk), level, by=shop.operator)

    later = body(agent.post("refunds/", shop.request_body(order, units=1), key="later"), status)
    shop.work(queues=[Queue.SENDING])

    assert later.get("verdict") in (None, "held")
    assert (shop.state(case), shop.paid(order)) == ("proposed", [])


def test_an_approver_who_lost_the_role_sends_nothing(shop):
    order = shop.sell()
    case = shop.approve(shop.hold(order))
    shop.add_person("auditor", name="reviewer")
    shop.work()
    held = shop.case(case)
    assert (held["state"], held["owner"], shop.paid(order)) == ("proposed", "admin", [])


def in_time_that_is_lost(story):
    """The gateway remembers what happens here, and the database does not."""
    with transaction.atomic():
        transaction.get_connection().atomic_blocks[-1]._from_testcase = True  # lets steps commit
        story()
        transaction.set_rollback(True)


@pytest.mark.parametrize("declared", [True, False])
def test_a_restored_approval_that_had_gone_out_is_adopted_even_after_its_key_expired(
    shop, declared
):
    order = shop.sell()
    case = shop.request(order, amount="35.00")
    in_time_that_is_lost(shop.work)
    shop.sandbox.expire_keys()
    assert shop.state(case) == "approved"
    if declared:
        shop.declare_restore()
        assert body(withdraw(shop, case), 409)["code"] == "withheld"
    shop.work()
    shop.confirm_everyone()
    assert (shop.state(case), shop.paid(order), shop.kinds()) == ("verified", [3500], ["restored"])


def test_after_a_restore_nothing_goes_out_before_a_sync_and_a_person(shop):
    order = shop.sell()
    case = shop.request(order)
    in_time_that_is_lost(lambda: withdraw(shop, case))
    shop.declare_restore()
    with pytest.raises(Conflict, match="not been synced"):
        kill_switch.resume(by=shop.operator)
    shop.work(sync=True)
    kill_switch.resume(by=shop.operator)
    shop.work()

    held = shop.case(case)
    assert (held["state"], shop.paid(order)) == ("proposed", [])
    assert "restored from a backup" in held["proposal"]["changes"][0]


def test_a_lost_case_that_is_requested_again_is_held_by_its_own_refund(shop):
    order = shop.sell()
    shop.payment(order)
    in_time_that_is_lost(lambda: (shop.request(order, units=1), shop.work()))

    again = shop.request(order, units=1)
    shop.work()

    held = shop.case(again)
    assert (held["state"], shop.paid(order), shop.kinds()) == ("proposed", [5000], ["stray_refund"])
    assert body(shop.reviewer.decide(held), 409)["code"] == "stray_refund"
    explain_refund(GatewayRefund.of(shop.merchant).get(), by=shop.finance.actor)
    assert shop.follow_ups() == []


def test_a_lost_approval_can_be_recovered_without_paying_again(shop):
    order = shop.sell()
    case = shop.hold(order)
    in_time_that_is_lost(lambda: (shop.approve(case), shop.work()))
    shop.work(sync=True)
    shop.confirm_everyone()  # since that refund gave the restore away
    kill_switch.resume(by=shop.operator)
    assert body(shop.reviewer.decide(case), 409)["code"] == "stray_refund"

    assert body(shop.reviewer.decide(case, "reject"), 409)["code"] == "stray_refund"
    assert body(shop.helper.post(f"refunds/{case['id']}/withdraw/"), 409)["code"] == "withheld"
    shop.wait(days=3)

    both = shop.add_person("finance", "reviewer", name="both")
    link_refund(shop.row(case), GatewayRefund.of(shop.merchant).get(), by=both.actor)
    shop.work()

    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", [10000], [])
    assert shop.request(order, units=1)["code"] == "units_available"
