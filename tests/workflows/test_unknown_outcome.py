"""A refund goes out at most once, whatever becomes of the call."""

from datetime import timedelta

import pytest

from approvals.models import Client
from connectors.stripe import StripeGateway
from core.errors import Conflict, Forbidden, Unavailable
from refunddesk.clients import grants
from refunddesk.operations import kill_switch
from refunds.models import GatewayRefund
from tests.shop import body, charge_of
from workflows.job_kinds import Queue
from workflows.review.outside_refunds import link_refund
from workflows.submit import unknown_outcome


class Killed(BaseException):
    pass


def issued_with(shop, fault, **options):
    order = shop.sell()
    shop.sandbox.add_fault(fault, charge_of(order), **options)
    case = shop.request(order, amount="35.00")
    shop.work()
    return order, case


def handed_over(shop, fault="error_before"):
    order, case = issued_with(shop, fault)
    shop.wait(minutes=10, rounds=6)
    assert shop.kinds() == ["unknown_outcome"]
    return order, case


@pytest.mark.parametrize("fault", ["lost_reply", "garbled", "error_after"])
def test_a_refund_whose_reply_is_lost_is_found_and_not_sent_again(shop, fault):
    order, case = issued_with(shop, fault)
    assert (shop.state(case), shop.paid(order), len(shop.keys_sent())) == ("verified", [3500], 1)
    assert shop.follow_ups() == []


@pytest.mark.parametrize("fault", ["dropped", "unavailable", "conflict"])
def test_a_call_that_did_nothing_is_repeated_with_the_same_key(shop, fault):
    order, case = issued_with(shop, fault)
    in_doubt = shop.case(case)
    assert (in_doubt["state"], in_doubt["proposal"]["legs"][0]["state"]) == ("submitted", "unknown")
    assert shop.payment(order)["reserved"] == "35.00"
    assert "not complete yet" in in_doubt["customer_message"]

    shop.wait(seconds=31)

    first, second = shop.sandbox.writes()
    assert (first.idempotency_key, first.parameters) == (second.idempotency_key, second.parameters)
    assert (shop.state(case), shop.paid(order)) == ("verified", [3500])


def test_the_key_protects_a_resend_while_the_list_lags(shop, monkeypatch):
    monkeypatch.delattr(StripeGateway, "read_refund")  # so that only the list could show it
    shop.sandbox.set_listing_lag(600)
    order, case = issued_with(shop, "lost_reply")
    shop.wait(seconds=31)
    assert [write.replayed for write in shop.sandbox.writes()] == [False, True]
    assert shop.state(case) == "submitted"  # a replayed reply is not a fresh read

    shop.wait(minutes=11)

    assert (shop.state(case), shop.paid(order)) == ("verified", [3500])


def test_a_timeout_is_unknown_and_the_late_refund_is_adopted(shop, settings):
    settings.GATEWAY_TIMEOUT = timedelta(seconds=1)
    shop.connect()
    order, case = issued_with(shop, "hang_before")
    assert shop.case(case)["proposal"]["legs"][0]["state"] == "unknown"
    shop.wait(seconds=31)  # 409: the first call still holds the key
    shop.sandbox.release_hangs()

    shop.wait(minutes=2, rounds=3)

    assert (shop.state(case), shop.paid(order)) == ("verified", [3500])
    assert len(set(shop.keys_sent())) == 1


def test_resends_wait_twice_as_long_each_time_and_stop_at_five(shop):
    issued_with(shop, "error_before")
    sent_after = []
    for step in range(1, 41):
        before = len(shop.keys_sent())
        shop.wait(seconds=30)
        if len(shop.keys_sent()) > before:
            sent_after.append(step)
    assert sent_after == [1, 3, 7, 15]
    assert len(set(shop.keys_sent())) == 1


def test_when_we_cannot_know_a_person_owns_it_and_the_money_stays_reserved(shop):
    order, case = handed_over(shop)
    (follow_up,) = shop.follow_ups()
    assert (follow_up["subject"], follow_up["owner"]) == (case["id"], "finance")
    assert shop.case(case)["owner"] == "finance"
    assert shop.payment(order)["reserved"] == "35.00"
    assert shop.request(order, amount="70.00")["code"] == "within_capture"


def test_we_keep_looking_after_the_hand_over(shop):
    order, case = handed_over(shop, "error_then_completes")
    shop.sandbox.settle()
    shop.wait(hours=2)
    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", [3500], [])


def test_a_later_decline_does_not_settle_an_earlier_unknown(shop):
    order, case = issued_with(shop, "dropped")
    shop.sandbox.add_fault("decline", charge_of(order))
    shop.wait(seconds=31)
    assert shop.case(case)["proposal"]["legs"][0]["state"] == "unknown"
    assert shop.payment(order)["reserved"] == "35.00"


def test_a_key_that_is_too_old_is_not_sent_again(shop):
    shop.sandbox.set_listing_lag(2 * 24 * 3600)
    order, case = issued_with(shop, "lost_reply")
    shop.wait(hours=25)
    assert (len(shop.keys_sent()), shop.kinds()) == (1, ["unknown_outcome"])

    shop.wait(hours=25)

    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", [3500], [])


@pytest.mark.parametrize("after_the_call", [False, True])
def test_a_worker_killed_around_the_call_leaves_one_refund(shop, monkeypatch, after_the_call):
    send = StripeGateway.send

    def die(self, parameters, *, key):
        if after_the_call:
            send(self, parameters, key=key)
        raise Killed

    order = shop.sell()
    case = shop.request(order, amount="35.00")
    with monkeypatch.context() as patch:
        patch.setattr(StripeGateway, "send", die)
        with pytest.raises(Killed):
            shop.work()
    assert body(shop.agent.post(f"refunds/{case['id']}/withdraw/"), 409)["code"] == "withheld"

    shop.wait(minutes=3, rounds=2)

    assert (shop.state(case), shop.paid(order), len(shop.keys_sent())) == ("verified", [3500], 1)


def revoke(shop, order):
    client = Client.of(shop.merchant).get(pk=shop.agent.actor.pk)
    grants.revoke(client, "capability", by=shop.operator)


INTERRUPTIONS = {
    "revocation": revoke,
    "expiry": lambda shop, order: shop.clock.shift(timedelta(hours=49)),
    "revision": lambda shop, order: shop.agent.post("orders/", order | {"flags": ["fraud"]}),
    "outside refund": lambda shop, order: shop.sandbox.dashboard_refund(charge_of(order), 100),
    "halt": lambda shop, order: kill_switch.halt(by=shop.operator),
}


@pytest.mark.parametrize("interrupt", INTERRUPTIONS.values(), ids=INTERRUPTIONS)
def test_an_interruption_in_doubt_stops_the_resending_but_not_the_looking(shop, interrupt):
    order, case = issued_with(shop, "error_then_completes")
    interrupt(shop, order)
    shop.wait(minutes=5, rounds=2)
    waiting = shop.case(case)
    assert (waiting["state"], waiting["proposal"]["version"]) == ("submitted", 1)
    assert (len(shop.keys_sent()), shop.payment(order)["reserved"]) == (1, "35.00")
    assert body(shop.agent.post(f"refunds/{case['id']}/withdraw/"), 409)["code"] == "withheld"

    shop.sandbox.settle()
    shop.wait(hours=2)

    assert (shop.state(case), shop.paid(order).count(3500)) == ("verified", 1)


def test_doubt_during_an_outage_gets_an_owner(shop):
    issued_with(shop, "dropped")
    shop.sandbox.set_outage(True)
    shop.wait(minutes=10, rounds=5)
    assert "unknown_outcome" in shop.kinds()
    shop.sandbox.set_outage(False)
    shop.wait(minutes=10)
    assert shop.follow_ups() == []


def test_a_new_key_needs_finance_a_wait_a_fresh_read_and_an_approval(shop):
    order, case = handed_over(shop)
    with pytest.raises(Forbidden):
        unknown_outcome.confirm_not_sent(shop.row(case), by=shop.reviewer.actor)
    with pytest.raises(Conflict, match="Wait until"):
        unknown_outcome.confirm_not_sent(shop.row(case), by=shop.finance.actor)
    shop.wait(hours=1)
    shop.sandbox.set_outage(True)
    with pytest.raises(Unavailable):
        unknown_outcome.confirm_not_sent(shop.row(case), by=shop.finance.actor)
    shop.sandbox.set_outage(False)

    unknown_outcome.confirm_not_sent(shop.row(case), by=shop.finance.actor)
    shop.work()

    again = shop.case(case)
    assert (again["state"], again["proposal"]["version"], shop.paid(order)) == ("proposed", 2, [])
    assert shop.payment(order)["reserved"] == "35.00"
    shop.approve(again)
    shop.work()
    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", [3500], [])
    assert len(set(shop.keys_sent())) == 2


@pytest.mark.parametrize("approved_again", [False, True])
def test_an_attempt_that_completes_after_it_was_given_up_is_not_paid_again(shop, approved_again):
    order, case = handed_over(shop, "error_then_completes")
    shop.wait(hours=1)
    unknown_outcome.confirm_not_sent(shop.row(case), by=shop.finance.actor)
    if approved_again:
        shop.approve(shop.case(case))
    shop.sandbox.settle()

    shop.work(sync=not approved_again, queues=[Queue.MAINTENANCE, *Queue])

    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", [3500], [])
    assert shop.payment(order)["refundable"] == "65.00"


def test_a_refund_made_by_hand_can_be_linked_to_the_case(shop):
    order, case = handed_over(shop)
    shop.sandbox.dashboard_refund(charge_of(order), 3500)
    shop.wait(hours=2)
    with pytest.raises(Conflict, match="same amount"):
        unknown_outcome.confirm_not_sent(shop.row(case), by=shop.finance.actor)

    link_refund(shop.row(case), GatewayRefund.of(shop.merchant).get(), by=shop.finance.actor)
    shop.wait(hours=2)

    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", [3500], [])
    assert shop.payment(order)["refundable"] == "65.00"
    assert sum(n for account, n in shop.journal() if account == "gateway_unsettled") == -3500


def test_a_refund_is_not_linked_once_our_own_has_turned_up(shop):
    order, case = handed_over(shop, "error_then_completes")
    shop.sandbox.dashboard_refund(charge_of(order), 3500)
    shop.wait(hours=2)
    by_hand = GatewayRefund.of(shop.merchant).get()
    shop.sandbox.settle()
    with pytest.raises(Conflict, match="does not fit"):
        link_refund(shop.row(case), by_hand, by=shop.finance.actor)


def test_doubt_on_a_paused_connection_gets_an_owner(shop):
    issued_with(shop, "dropped")
    shop.sandbox.replace_api_key("sk_test_rotated")
    shop.wait(minutes=1)
    assert shop.kinds() == ["connection_paused", "unknown_outcome"]
