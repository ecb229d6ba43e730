"""A request goes from intake to verified, and is paid exactly once."""

import pytest

from core.models import AuditEvent
from tests.factories import LineFactory
from tests.shop import body, charge_of

pytestmark = pytest.mark.also_sqlite


def test_a_certified_client_inside_its_bounds_is_issued_and_paid(shop):
    line = LineFactory(discount="20.00", tax="8.00")
    order = shop.sell("93.50", lines=[line], shipping={"amount": "5.00", "tax": "0.50"})

    case = shop.request(order, units=1)

    assert (case["verdict"], case["state"], case["done"]) == ("issued", "approved", False)
    assert case["proposal"]["amount"] == "44.00"
    assert case["proposal"]["policy"] == {"name": "standard", "version": 1}
    assert shop.payment(order)["reserved"] == "44.00"
    assert shop.paid(order) == []

    shop.work()

    case, payment = shop.case(case), shop.payment(order)
    assert (case["state"], case["done"], case["owner"]) == ("verified", True, None)
    assert shop.paid(order) == [4400]
    assert case["proposal"]["legs"][0]["gateway_reference"] == payment["refunds"][0]["reference"]
    assert [payment[n] for n in ("refunded", "reserved", "refundable")] == [
        "44.00",
        "0.00",
        "49.50",
    ]
    assert shop.journal() == [("returns", 4000), ("tax", 400), ("gateway_unsettled", -4400)]
    assert "We have refunded 44.00 USD" in case["customer_message"]


def test_a_held_case_is_paid_only_once_a_reviewer_approves(shop):
    order = shop.sell()
    case = shop.hold(order, units=1)
    shop.work()
    assert (shop.state(case), case["owner"], shop.paid(order)) == (
        "proposed",
        shop.reviewer.actor.name,
        [],
    )
    assert shop.payment(order)["reserved"] == "0.00"

    assert shop.approve(case)["state"] == "approved"
    shop.work()

    assert (shop.state(case), shop.paid(order)) == ("verified", [5000])


@pytest.mark.live
def test_every_step_is_in_the_audit_chain_under_its_actor(shop):
    case = shop.hold(shop.sell())
    shop.approve(case)
    shop.work()

    events = AuditEvent.of(shop.merchant).filter(subject=case["id"]).order_by("sequence")
    reviewer = shop.reviewer.actor.name
    assert list(events.values_list("kind", "actor__name")) == [
        *((k, "helper") for k in ("received", "identity_checked", "policy_assessed", "assessed")),
        *((kind, "helper") for kind in ("proposed", "assigned")),
        *((kind, reviewer) for kind in ("decided", "leg_approved", "approved")),
        *((kind, None) for kind in ("leg_sending", "submitted", "answered", "leg_submitted")),
        *((kind, None) for kind in ("leg_verified", "verified", "message_sent")),
    ]


def test_a_payment_needs_no_order(shop):
    charge = shop.charge("80.00")
    case = shop.request(payment=charge, amount="15.00")
    shop.work()
    assert (case["verdict"], shop.state(case), shop.paid(charge)) == ("issued", "verified", [1500])


def test_an_intent_and_its_charge_are_one_payment(shop):
    payment = shop.sandbox.create_payment(10000, "usd", email="c17@example.com")
    order = shop.sell(charge=payment.intent)
    shop.request(order, amount="70.00")

    second = shop.request(payment=payment.id, amount="70.00")
    shop.work()

    assert (second["verdict"], second["code"]) == ("refused", "within_capture")
    assert shop.paid(payment.id) == [7000]
    assert shop.payment(payment.intent) == shop.payment(payment.id)


def test_two_orders_that_name_one_payment_by_different_ids_share_its_balance(shop):
    payment = shop.sandbox.create_payment(10000, "usd")
    by_charge, by_intent = shop.sell(charge=payment.id), shop.sell(charge=payment.intent)

    second = shop.request(by_intent, units=1)
    assert (second["verdict"], second["code"]) == ("held", "shared_payment")
    shop.approve(second)
    shop.work()

    assert shop.request(by_charge, amount="60.00")["code"] == "within_capture"
    assert shop.paid(payment.id) == [5000]


def test_store_credit_for_a_guest_is_a_liability_and_never_reaches_the_gateway(shop):
    order = shop.sell()
    case = shop.request(order, destination="store_credit")
    assert (case["verdict"], case["code"]) == ("held", "original_instrument")
    shop.approve(case)
    shop.work()
    shop.grant(case)

    assert (shop.state(case), shop.sandbox.writes()) == ("verified", [])
    assert shop.journal() == [("returns", 10000), ("store_credit", -10000)]
    assert shop.payment(order)["refundable"] == "0.00"


def test_a_free_order_closes_with_no_gateway_call(shop):
    order = shop.sell(discount="100.00", payments=[])
    case = shop.request(order)
    assert (case["state"], case["proposal"]["amount"]) == ("verified", "0.00")
    assert shop.sandbox.writes() == []


def test_a_proposal_expires_and_gets_an_owner(shop):
    order = shop.sell()
    case = shop.hold(order)
    shop.wait(hours=47)
    assert shop.state(case) == "proposed"

    shop.wait(hours=2)

    expired = shop.case(case)
    assert (expired["state"], expired["verdict"], expired["owner"]) == (
        "expired",
        "held",
        "reviewer",
    )
    assert [(f["kind"], f["subject"]) for f in shop.follow_ups()] == [("expired", case["id"])]
    assert shop.paid(order) == []


def test_a_quote_gives_what_a_request_would_and_makes_no_case(shop):
    order = shop.sell()
    quote = body(shop.agent.post("quotes/", shop.request_body(order, units=1)), 200)
    assert body(shop.agent.get("refunds/"), 200) == {"results": [], "next": None}
    assert shop.payment(order)["reserved"] == "0.00"

    case = shop.request(order, units=1)

    assert (quote["verdict"], quote["code"]) == (case["verdict"], case["code"])
    assert quote["checks"] == case["checks"]
    assert quote["proposal"]["working"] == case["proposal"]["working"]
    assert quote["proposal"]["legs"][0]["payment"] == charge_of(order)
