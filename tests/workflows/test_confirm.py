"""After the gateway accepts: webhooks, polling, and refunds that fail."""

from datetime import timedelta

import pytest
from django.test import Client

from connectors.stripe import StripeGateway
from core.errors import Conflict
from refunddesk.gateway_sync.models import Webhook
from refunddesk.presentation.case_wording import TEST
from refunds.models import LegKind
from tests.factories import LineFactory
from tests.shop import POLICY, body, charge_of
from workflows.models import Job
from workflows.review import failed_refunds
from workflows.submit import unknown_outcome


def sent_with(shop, fault, amount="55.00"):
    order = shop.sell()
    shop.sandbox.add_fault(fault, charge_of(order))
    case = shop.request(order, amount=amount)
    shop.work()
    return order, case


def failed_late(shop):
    order, case = sent_with(shop, "succeeds_then_fails")
    assert shop.state(case) == "verified"
    shop.wait(days=9)
    shop.sandbox.settle()
    shop.deliver()
    shop.work()
    return order, case


def test_a_webhook_settles_a_pending_refund_before_the_next_poll(shop):
    _, case = sent_with(shop, "pending_then_succeeds")
    pending = shop.case(case)
    assert (pending["state"], shop.journal()) == ("submitted", [])
    assert "not complete yet" in pending["customer_message"]
    shop.sandbox.settle()
    shop.deliver()
    shop.work()
    assert shop.state(case) == "verified"


def test_polling_settles_it_when_no_webhook_comes(shop):
    _, case = sent_with(shop, "pending_then_succeeds", "22.00")
    shop.sandbox.settle()
    shop.wait(seconds=31)
    assert shop.state(case) == "verified"
    assert not Job.of(shop.merchant).exclude(kind="sync").exists()


def test_a_refund_pending_too_long_gets_an_owner_until_it_settles(shop):
    _, case = sent_with(shop, "pending_then_succeeds")
    shop.wait(days=2)
    assert shop.follow_ups() == []
    shop.wait(days=1, hours=1)
    assert shop.kinds() == ["pending_too_long"]
    shop.sandbox.settle()
    shop.wait(hours=1)
    assert (shop.state(case), shop.follow_ups()) == ("verified", [])


def test_a_refund_that_needs_the_customer_gets_an_owner(shop):
    _, case = sent_with(shop, "requires_action")
    assert (shop.state(case), shop.kinds()) == ("submitted", ["action_required"])


def test_a_success_that_bounces_is_unverified_and_booked_only_once(shop):
    order = shop.sell()
    case = shop.request(order)
    shop.work()
    (refund,) = shop.sandbox.refunds()
    for status, state in (("requires_action", "submitted"), ("succeeded", "verified")):
        shop.sandbox.set_refund_status(refund.id, status)
        shop.deliver()
        shop.work()
        assert shop.state(case) == state
    assert shop.journal() == [("returns", 10000), ("gateway_unsettled", -10000)]


def test_webhooks_repeated_and_out_of_order_change_nothing_twice(shop):
    _, case = sent_with(shop, "pending_then_succeeds")
    shop.sandbox.settle()
    events = shop.sandbox.take_events()
    for event in [*reversed(events), *events]:
        shop.deliver([event])
        shop.work()
        assert shop.state(case) == "verified"
    assert shop.journal() == [("goodwill", 5500), ("gateway_unsettled", -5500)]
    assert 0 < Webhook.of(shop.merchant).count() <= len(events)


def test_a_read_that_beats_the_reply_matches_the_refund_by_its_metadata(shop, monkeypatch):
    send = StripeGateway.send

    def with_the_webhook_first(self, parameters, *, key):
        outcome = send(self, parameters, key=key)
        shop.work(sync=True)
        assert shop.state(case) == "verified"
        return outcome

    monkeypatch.setattr(StripeGateway, "send", with_the_webhook_first)
    order = shop.sell()
    case = shop.request(order, amount="18.00")
    shop.work()

    (refund,) = shop.payment(order)["refunds"]
    assert (refund["case"], shop.state(case), shop.follow_ups()) == (case["id"], "verified", [])
    assert shop.journal() == [("goodwill", 1800), ("gateway_unsettled", -1800)]


@pytest.mark.parametrize("damage", ["signature", "body", "no signature", "age"])
def test_a_forged_or_old_webhook_is_refused_and_not_stored(shop, damage):
    shop.sandbox.dashboard_refund(shop.charge())
    event = shop.sandbox.take_events()[-1]
    data, headers = event.body, dict(event.headers)
    if damage == "signature":
        headers["stripe-signature"] = headers["stripe-signature"][:-8] + "0" * 8
    elif damage == "body":
        data = data.replace(b"10000", b"99999")
    elif damage == "age":
        shop.wait(minutes=6)
    else:
        del headers["stripe-signature"]
    response = Client().post("/hooks/default/stripe/", data, "application/json", headers=headers)
    assert body(response, 400)["code"] == "bad_webhook"
    assert not Webhook.of(shop.merchant).exists()


@pytest.mark.parametrize("path", ["/hooks/nobody/stripe/", "/hooks/default/manual/"])
def test_a_webhook_for_no_gateway_is_not_found(shop, path):
    assert body(Client().post(path, b"{}", "application/json"), 404)["code"] == "not_found"


def test_a_late_failure_is_reversed_owned_still_owed_and_never_resent(shop):
    order, case = failed_late(shop)
    shop.wait(days=3)

    failed = shop.case(case)
    assert (failed["state"], failed["owner"], shop.kinds()) == (
        "failed",
        "finance",
        ["refund_failed"],
    )
    assert failed["customer_message"].startswith(f"{TEST} We could not pay 55.00 USD yet.")
    payment = shop.payment(order)
    assert [payment[n] for n in ("refunded", "reserved", "refundable")] == [
        "0.00",
        "55.00",
        "45.00",
    ]
    assert shop.journal()[2:] == [("goodwill", -5500), ("gateway_unsettled", 5500)]
    assert len(shop.keys_sent()) == 1


def test_the_sync_finds_a_late_failure_with_no_webhook(shop):
    _, case = sent_with(shop, "succeeds_then_fails")
    shop.work(sync=True)
    shop.wait(days=20)
    shop.sandbox.settle()
    shop.work(sync=True)
    assert shop.state(case) == "failed"


@pytest.mark.parametrize("fault", ["decline", "pending_then_fails"])
def test_a_refund_that_never_succeeds_books_nothing(shop, fault):
    _, case = sent_with(shop, fault)
    shop.sandbox.settle()
    shop.wait(minutes=1)
    assert (shop.state(case), shop.journal(), shop.kinds()) == ("failed", [], ["refund_failed"])


@pytest.mark.parametrize(("store_credit", "paid"), [(False, [5500]), (True, [])])
def test_the_owner_can_pay_a_failed_refund_again_with_a_new_approval(shop, store_credit, paid):
    order, case = failed_late(shop)
    failed_refunds.propose_again(
        shop.row(case),
        paid_as=LegKind.STORE_CREDIT if store_credit else None,
        by=shop.finance.actor,
    )
    shop.work()
    assert shop.paid(order) == []

    shop.approve(shop.case(case))
    shop.work()
    if store_credit:
        shop.grant(case)

    assert (shop.state(case), shop.paid(order), shop.follow_ups()) == ("verified", paid, [])
    assert shop.payment(order)["refundable"] == "45.00"


@pytest.mark.parametrize("ending", ["rejected", "expired"])
def test_a_new_attempt_that_is_not_approved_goes_back_to_the_owner(shop, ending):
    order, case = failed_late(shop)
    failed_refunds.propose_again(shop.row(case), by=shop.finance.actor)
    if ending == "rejected":
        body(shop.reviewer.decide(shop.case(case), "reject"), 201)
    else:
        shop.wait(hours=49)
    assert (shop.state(case), shop.kinds()) == ("failed", ["refund_failed"])
    assert shop.payment(order)["reserved"] == "55.00"


def test_a_failed_refund_that_was_repaid_outside_can_only_be_closed(shop):
    order, case = failed_late(shop)
    shop.sandbox.dashboard_refund(charge_of(order), 5500)
    with pytest.raises(Conflict, match=r"Only 45\.00 USD is left"):
        failed_refunds.propose_again(shop.row(case), by=shop.finance.actor)

    failed_refunds.close_unpaid(shop.row(case), note="Repaid by hand.", by=shop.finance.actor)

    closed = shop.case(case)
    assert (closed["state"], shop.kinds()) == ("failed", ["outside_refund"])
    assert "closed" in closed["next_step"]
    assert shop.payment(order)["refundable"] == "45.00"


def test_a_new_attempt_is_dropped_when_another_leg_becomes_the_unpaid_one(shop):
    first, second = shop.charge("100.00"), shop.charge("100.00")
    stated = [{"reference": charge, "amount": "100.00"} for charge in (first, second)]
    shop.sandbox.add_fault("error_then_completes", first)
    shop.sandbox.add_fault("succeeds_then_fails", second)
    case = shop.request(shop.sell(payments=stated, lines=[LineFactory(quantity=4)]), units=2)
    shop.approve(case)
    shop.wait(hours=1, rounds=7)
    unknown_outcome.confirm_not_sent(shop.row(case), by=shop.finance.actor)
    again = shop.case(case)
    shop.sandbox.settle()
    shop.deliver()
    shop.work()

    body(shop.reviewer.decide(again), 409)
    shop.work()

    assert (shop.state(case), shop.paid(first), shop.paid(second)) == ("failed", [5000], [])


def partly_paid(shop):
    first, second = shop.charge("60.00"), shop.charge("40.00")
    stated = [{"reference": first, "amount": "60.00"}, {"reference": second, "amount": "40.00"}]
    shop.sandbox.add_fault("decline", second)
    case = shop.request(shop.sell(payments=stated))
    shop.work()
    return first, second, case


def test_closing_the_unpaid_part_is_told_beside_the_part_that_was_paid(shop):
    *_, case = partly_paid(shop)
    failed_refunds.close_unpaid(shop.row(case), note="Not owed.", by=shop.finance.actor)
    told = shop.case(case)["customer_message"]
    assert ("refunded 60.00 USD" in told, told.endswith("has been closed.")) == (True, True)


def test_one_failed_leg_of_two_is_retried_alone(shop):
    first, second, case = partly_paid(shop)
    partly = shop.case(case)
    assert partly["state"] == "failed"
    assert "refunded 60.00 USD" in partly["customer_message"]
    assert "could not pay 40.00 USD" in partly["customer_message"]

    failed_refunds.propose_again(shop.row(case), by=shop.finance.actor)
    assert shop.approve(shop.case(case))["proposal"]["amount"] == "40.00"
    shop.work()

    assert (shop.state(case), shop.paid(first), shop.paid(second)) == ("verified", [6000], [4000])


def test_a_retry_waits_until_a_refund_made_by_hand_since_is_explained(shop):
    order, case = sent_with(shop, "decline", "30.00")
    shop.sandbox.dashboard_refund(charge_of(order), 3000)
    with pytest.raises(Conflict, match="refunded outside since"):
        failed_refunds.propose_again(shop.row(case), by=shop.finance.actor)


def test_a_retry_as_store_credit_needs_the_approvers_that_store_credit_needs(shop):
    rule = "{name: credit, when: {paid_as: [store_credit]}, require: [{role: finance}]}"
    shop.publish(f"{POLICY}  rules: [{rule}]")
    _, case = sent_with(shop, "decline")
    failed_refunds.propose_again(
        shop.row(case), paid_as=LegKind.STORE_CREDIT, by=shop.finance.actor
    )
    assert shop.approve(shop.case(case))["state"] == "proposed"
    assert shop.approve(shop.case(case), shop.finance)["state"] == "approved"


@pytest.mark.parametrize(("webhooks_after", "reads"), [(5, 1), (15, 2)])
def test_one_read_serves_a_refund_and_the_webhooks_that_came_before_it(
    shop, settings, monkeypatch, webhooks_after, reads
):
    monkeypatch.delattr(StripeGateway, "read_refund")  # as at a gateway that cannot read one alone
    monkeypatch.setattr("connectors.stripe.webhooks._with_refund", lambda event, _: event)
    settings.WEBHOOK_WAIT = timedelta(seconds=10)
    case = shop.request(shop.sell())
    shop.sandbox.take_events()
    shop.work()
    before = shop.sandbox.request_counts()["GET /v1/charges/{id}"]
    shop.wait(seconds=webhooks_after)
    events = shop.sandbox.take_events()
    assert len(events) > 1
    for event in events:
        shop.deliver([event])
        shop.work()
    shop.wait(seconds=60)
    assert shop.state(case) == "verified"
    assert shop.sandbox.request_counts()["GET /v1/charges/{id}"] - before == reads
    assert not Job.all_merchants.filter(kind__in=["read", "follow"])
