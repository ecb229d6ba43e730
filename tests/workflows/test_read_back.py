"""A refund is read back in the job that sends it, and its own webhooks prompt no further read."""

from collections import Counter

import pytest

from connectors.stripe import StripeGateway
from core.errors import Conflict
from refunds.models import GatewayRefund, Payment
from tests.shop import charge_of
from workflows.connections import gateway_of
from workflows.intake.refund_requests import quote_unless_repeat
from workflows.intake.request_document import RequestDocument
from workflows.job_kinds import Queue
from workflows.models import Job


@pytest.fixture
def order(shop):
    order = shop.sell()
    shop.sandbox.take_events()
    return order


def after_the_reply(monkeypatch, happen):
    send = StripeGateway.send

    def sending(self, parameters, *, key):
        outcome = send(self, parameters, key=key)
        happen(outcome.refund)
        return outcome

    monkeypatch.setattr(StripeGateway, "send", sending)


def waiting_reads():
    return Job.all_merchants.filter(kind__in=["read", "follow"]).count()


def test_a_refund_costs_four_reads_and_is_verified_by_the_job_that_sends_it(shop, order):
    shop.request(shop.sell())  # the balance is read once a minute, for all refunds
    shop.work()
    shop.sandbox.take_events()
    before = Counter(shop.sandbox.request_counts())

    case = shop.request(order)
    shop.work(queues=[Queue.SENDING])
    assert shop.state(case) == "verified"
    shop.deliver()
    shop.work()

    assert Counter(shop.sandbox.request_counts()) - before == {
        "GET /v1/charges/{id}": 2,
        "GET /v1/disputes": 1,
        "POST /v1/refunds": 1,
        "GET /v1/refunds/{id}": 1,
    }
    shop.verify()


@pytest.mark.parametrize(("earlier", "lists"), [(1, 0), (10, 0), (11, 1)])
def test_every_outside_refund_is_seen_before_sending(shop, order, earlier, lists):
    """A charge brings its ten latest refunds with it. Only beyond that is the list read."""
    case = shop.request(order, units=1)
    for _ in range(earlier):
        shop.sandbox.dashboard_refund(charge_of(order), 1)
    before = Counter(shop.sandbox.request_counts())

    shop.work(queues=[Queue.SENDING])

    made = Counter(shop.sandbox.request_counts()) - before
    assert (made["GET /v1/refunds"], made["POST /v1/refunds"]) == (lists, 0)
    assert (shop.state(case), GatewayRefund.all_merchants.count()) == ("proposed", earlier)


def test_a_reply_of_success_verifies_nothing_if_the_read_fails(shop, order, monkeypatch):
    after_the_reply(monkeypatch, lambda _: shop.sandbox.add_fault("unavailable", on="read"))
    case = shop.request(order)

    shop.work(queues=[Queue.SENDING])
    assert (shop.state(case), shop.journal(), waiting_reads()) == ("submitted", [], 1)

    shop.work()
    assert (shop.state(case), shop.paid(order)) == ("verified", [10000])


def test_a_refund_that_fails_between_its_reply_and_the_read_is_never_booked(
    shop, order, monkeypatch
):
    after_the_reply(
        monkeypatch, lambda refund: shop.sandbox.set_refund_status(refund.reference, "failed")
    )
    case = shop.request(order)
    shop.work()
    assert (shop.state(case), shop.journal()) == ("failed", [])


def test_its_own_webhooks_prompt_no_read_even_before_the_reply(shop, order, monkeypatch):
    after_the_reply(monkeypatch, lambda _: shop.deliver())
    case = shop.request(order)
    shop.work(queues=[Queue.SENDING])
    assert (shop.state(case), waiting_reads()) == ("verified", 0)


@pytest.mark.parametrize("kind_of_event", ["refund.created", "charge.refunded"])
@pytest.mark.parametrize("ours", [False, True])
def test_either_webhook_of_a_second_refund_is_followed(shop, order, kind_of_event, ours):
    """It has the same amount as the first and, if `ours`, the same metadata reference."""
    case = shop.request(order, units=1)
    shop.work()
    shop.deliver()
    metadata = {"refunddesk_leg": shop.row(case).legs.get().pk} if ours else {}

    shop.sandbox.dashboard_refund(charge_of(order), 5000, metadata=metadata)
    shop.deliver([event for event in shop.sandbox.take_events() if event.type == kind_of_event])
    shop.work()

    assert shop.kinds() == ["stray_refund" if ours else "outside_refund"]


@pytest.mark.parametrize("touch", ["dashboard_refund", "open_dispute"])
def test_a_first_read_lists_what_the_charge_owns_up_to(shop, order, touch):
    getattr(shop.sandbox, touch)(charge_of(order))
    assert shop.request(order)["verdict"] == "refused"


def test_what_intake_read_is_kept_when_it_refuses_to_open_a_case(shop, order):
    shop.sandbox.dashboard_refund(charge_of(order), 500)
    request = RequestDocument.read(shop.request_body(order, amount="5.00"))

    with pytest.raises(Conflict):
        quote_unless_repeat(request, by=shop.agent.actor)

    assert (Payment.all_merchants.get().refunded_minor, shop.kinds()) == (500, ["outside_refund"])


def test_a_first_read_joins_the_row_that_another_order_named_by_its_intent(shop):
    charge = shop.charge()
    intent = gateway_of(shop.connection).read_payment(charge).parent
    shop.sell(charge=intent)

    shop.request(shop.sell(charge=charge))

    assert Payment.all_merchants.get(reference=intent).same_as.reference == charge
