"""Who may ask for what, and the verdict that they get."""

import pytest

from refunds.models import Case
from sandbox.stripe import StripeSandbox
from tests.factories import LineFactory, days_ago
from tests.shop import POLICY, Shop, body, charge_of, check
from workflows.job_kinds import Queue

BOUNDS = {
    *("per_refund_limit", "daily_limit", "within_capture"),
    *("original_instrument", "no_open_dispute"),
}


def answer(case):
    assert {found["name"] for found in case["checks"]} >= BOUNDS
    return case["verdict"], case["code"]


def claimant(verified_by="signed_in", **who):
    return {"claimant": {"verified_by": verified_by, **who}}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (claimant(email="C17@Example.COM"), ("issued", "within_bounds")),
        (claimant("helpdesk", customer="c_17"), ("issued", "within_bounds")),
        (claimant("none", customer="c_17"), ("held", "identity")),
        (claimant("one_time_code", customer="c_17"), ("held", "identity")),
        (claimant(), ("held", "identity")),
        (claimant(customer="c_17", email="c99@example.com"), ("refused", "identity")),
        ({"reason": "never_heard_of"}, ("held", "reason")),
        ({"amount": "10.00", "reason": "changed_mind"}, ("held", "amount_only")),
        ({"amount": "100.01"}, ("refused", "within_capture")),
        ({"amount": "10.00", "currency": "EUR"}, ("refused", "currency")),
        ({"units": 3}, ("refused", "units_available")),
        ({"units": 1, "amount": "49.00", "reason": "changed_mind"}, ("held", "amount_matches")),
        ({"destination": "4000056655665556"}, ("refused", "original_instrument")),
        ({"amount": "100.01", **claimant("none", customer="c_17")}, ("refused", "within_capture")),
    ],
)
def test_the_verdict_and_the_check_that_decides(shop, fields, expected):
    case = shop.request(shop.sell(), **fields)
    assert answer(case) == expected
    assert (case["proposal"] is None) == case["done"] == (expected[0] == "refused")
    assert "4000056655665556" not in str(shop.row(case).asked)


def test_another_customer_learns_nothing_of_the_payment(shop):
    order = shop.sell("123.46", lines=[LineFactory(unit_price="61.73")])
    case = shop.request(payment=charge_of(order), **claimant(customer="c_99"))
    assert (answer(case), case["proposal"], case["order"]) == (("refused", "identity"), None, None)
    assert not any(secret in str(case) for secret in ("123.46", "c17@", "c_17", "Mug"))


def test_another_contact_on_a_business_account_is_held(shop):
    order = shop.sell(customer={"id": "c_17", "account_type": "business"})
    case = shop.request(order, **claimant(customer="c_99"))
    assert answer(case) == ("held", "identity")
    assert "100" not in case["customer_message"]


def test_only_a_client_with_the_scope_can_vouch_or_backdate(shop):
    untrusted = shop.add_client("untrusted", scopes=[])
    order = shop.sell(placed_at=days_ago(50), delivered_at=days_ago(40))
    case = shop.request(order, units=1, requested_at=days_ago(35), by=untrusted)
    assert [check(case, name)["passed"] for name in ("identity", "window")] == [False, False]
    assert shop.request(order, units=1, requested_at=days_ago(35))["verdict"] == "issued"


@pytest.mark.parametrize(
    ("client", "code"),
    [
        ({"depth": 2}, "client_authority"),
        ({"depth": 3}, "client_authority"),
        ({"certified": False}, "client_authority"),
        ({"per_refund": ["99.99 USD"]}, "per_refund_limit"),
        ({"per_day": ["99.99 USD"]}, "daily_limit"),
        ({"per_refund": ["500.00 EUR"], "per_day": ["500.00 EUR"]}, "per_refund_limit"),
    ],
)
def test_a_client_outside_its_authority_is_held(shop, client, code):
    assert answer(shop.request(shop.sell(), by=shop.add_client("other", **client))) == (
        "held",
        code,
    )


def test_depth_one_quotes_but_cannot_request(shop):
    reader, request = shop.add_client("reader", depth=1), shop.request_body(shop.sell())
    assert body(reader.post("quotes/", request), 200)["proposal"]["amount"] == "100.00"
    assert body(reader.post("refunds/", request, key="k"), 403)["code"] == "depth"


def test_a_certificate_lapses_after_ninety_days(shop):
    shop.wait(days=90, minutes=1)
    assert answer(shop.request(shop.sell())) == ("held", "client_authority")


def test_splitting_between_requests_or_clients_gains_nothing(shop):
    order = shop.sell("300.00", lines=[LineFactory(quantity=6)])
    assert shop.request(order, units=3)["verdict"] == "issued"
    twin = shop.add_client("twin")
    assert answer(shop.request(order, units=2, by=twin)) == ("held", "per_refund_limit")
    assert shop.request(order, units=1, by=twin)["verdict"] == "issued"


def test_the_daily_limit_counts_by_the_merchants_day(shop):
    tokyo = Shop(shop.sandbox, shop.clock, "tokyo", "Asia/Tokyo")  # where it is 18:00
    agent = tokyo.add_client("small", per_day=["150.00 USD"])
    assert tokyo.request(tokyo.sell(), by=agent)["verdict"] == "issued"
    tokyo.wait(hours=5)
    assert answer(tokyo.request(tokyo.sell(), by=agent)) == ("held", "daily_limit")
    tokyo.wait(hours=2)
    assert tokyo.request(tokyo.sell(), by=agent)["verdict"] == "issued"


def test_the_same_key_gives_the_same_case_and_another_body_conflicts(shop):
    order = shop.sell()
    request = shop.request_body(order, amount="25.00")
    first = body(shop.agent.post("refunds/", request, key="k"), 201)
    for _ in range(2):
        shop.work()
        assert body(shop.agent.post("refunds/", request, key="k"), 200)["id"] == first["id"]
    conflict = body(shop.agent.post("refunds/", request | {"amount": "26.00"}, key="k"), 409)
    assert (conflict["code"], shop.paid(order)) == ("idempotency_conflict", [2500])
    assert body(shop.helper.post("refunds/", request, key="k"), 201)["id"] != first["id"]


def test_two_equal_returns_minutes_apart_are_two_refunds(shop):
    order = shop.sell("30.00", lines=[LineFactory(unit_price="15.00")])
    for _ in range(2):
        shop.request(order, units=1)
        shop.wait(minutes=10)
    assert shop.paid(order) == [1500, 1500]


def test_a_lookalike_is_held_and_never_swallowed(shop):
    shop.publish(POLICY + "risk: {lookalike_hours: 24}")
    order = shop.sell()
    first, second = shop.request(order, units=1), shop.request(order, units=1)
    assert (first["verdict"], answer(second)) == ("issued", ("held", "lookalike"))
    shop.approve(second)
    shop.work()
    assert shop.paid(order) == [5000, 5000]


def test_a_customers_refunds_are_counted_across_orders_and_bare_payments(shop):
    shop.publish(POLICY + "risk: {max_refunds_per_customer_per_day: 2}")
    shop.request(shop.sell(), units=1)
    shop.request(payment=shop.charge(), amount="1.00")
    stranger = shop.sell(customer={"id": "c_99"}, charge=shop.charge(email="c99@example.com"))
    assert shop.request(stranger, **claimant(customer="c_99"))["verdict"] == "issued"
    assert answer(shop.request(shop.sell())) == ("held", "refunds_per_day")


def test_a_customers_chargeback_on_another_order_holds(shop):
    shop.publish(POLICY + "risk: {max_chargebacks: 0}")
    shop.sandbox.open_dispute(charge_of(shop.sell()))
    shop.work(sync=True)
    assert answer(shop.request(shop.sell())) == ("held", "chargebacks")


def test_a_repeat_of_a_rejected_request_is_refused_and_any_other_is_held(shop):
    order = shop.sell()
    rejected = shop.hold(order, units=1)
    body(shop.reviewer.decide(rejected, "reject"), 201)
    assert answer(shop.request(order, units=1)) == ("refused", "earlier_rejection")
    other = shop.request(order, amount="5.00")
    assert answer(other) == ("held", "earlier_rejection")
    assert rejected["id"] in check(other, "earlier_rejection")["detail"]


def test_the_gateways_word_on_the_capture_overrides_the_order(shop):
    order = shop.sell(charge=shop.charge("60.00"))
    assert answer(shop.request(order, units=2)) == ("refused", "within_capture")
    assert answer(shop.request(order, units=1)) == ("held", "order_total")


def test_an_order_with_a_case_cannot_drop_its_lines(shop):
    order = shop.sell()
    assert shop.agent.post("orders/", order | {"lines": [LineFactory(id="0")]}).status_code == 200
    body(shop.agent.post("orders/", order), 200)
    shop.hold(order)
    refusal = body(shop.agent.post("orders/", order | {"lines": [LineFactory(id="0")]}), 409)
    assert (refusal["code"], refusal["field"]) == ("order_has_cases", "lines")


@pytest.mark.parametrize(
    ("change", "version", "later"),
    [
        ({}, 1, "within_bounds"),
        ({"lines": [LineFactory(title="Blue mug")]}, 1, "within_bounds"),
        ({"flags": ["vip"]}, 2, "within_bounds"),
        ({"placed_at": "2026-01-01T00:00:00Z"}, 2, "order_rewritten"),
        ({"lines": [LineFactory(quantity=4, unit_price="25.00")]}, 2, "order_rewritten"),
        ({"customer": {"id": "c_17", "email": "c99@example.com"}}, 2, "order_rewritten"),
    ],
)
def test_an_order_update_makes_unsent_proposals_stale(shop, change, version, later):
    order = shop.sell()
    case = shop.request(order, units=1)
    body(shop.agent.post("orders/", order | change), 200)
    shop.work()
    assert shop.case(case)["proposal"]["version"] == version
    assert shop.paid(order) == ([5000] if version == 1 else [])
    assert shop.request(order, amount="1.00")["code"] == later


def test_a_duplicate_charge_is_refunded_once_per_pair_and_uses_up_nothing(shop):
    order, twin = shop.sell(), shop.charge()
    fields = {"reason": "duplicate_charge"}
    case = shop.request(payment=twin, duplicate_of=charge_of(order), **fields)
    other_way = shop.request(payment=charge_of(order), duplicate_of=twin, **fields)
    shop.work()
    assert (case["verdict"], answer(other_way)) == ("issued", ("refused", "duplicate_payment"))
    assert (shop.paid(twin), shop.paid(order)) == ([10000], [])
    assert shop.request(order, units=2)["verdict"] == "issued"


def test_metadata_is_echoed_and_no_state_can_be_assigned(shop):
    metadata = {"run": [1, {"text": "\u0000 ünï"}]}
    case = shop.request(shop.sell(), metadata=metadata)
    assert shop.case(case)["metadata"] == metadata
    with pytest.raises(AttributeError, match="transition"):
        Case.of(shop.merchant).get().state = "verified"


def test_a_goodwill_maximum_is_not_dodged_by_naming_no_amount(shop):
    shop.publish(POLICY.replace("1000.00 USD", "25.00 USD"))
    for fields in (
        {"order": shop.sell()},
        {"order": shop.sell(), "units": 1},
        {"payment": shop.charge()},
    ):
        assert answer(shop.request(reason="goodwill", **fields)) == ("held", "amount_only")


def test_backdating_does_not_switch_off_the_risk_checks(shop):
    shop.publish(POLICY + "risk: {lookalike_hours: 24, max_refunds_per_customer_per_day: 1}")
    *_, second = (shop.request(shop.sell(), requested_at=days_ago(1.5)) for _ in range(2))
    assert not any(check(second, name)["passed"] for name in ("lookalike", "refunds_per_day"))


@pytest.mark.parametrize("known", [False, True])
def test_a_duplicate_is_not_sent_once_the_payment_that_stays_was_refunded(shop, known):
    stays, twin = shop.charge(), shop.charge()
    case = shop.request(payment=twin, duplicate_of=stays, reason="duplicate_charge")
    shop.sandbox.dashboard_refund(stays)
    if known:
        shop.deliver()
    shop.work(queues=[Queue.FOLLOWING if known else Queue.SENDING])
    held = shop.case(case)
    assert (case["verdict"], held["state"], shop.paid(twin)) == ("issued", "proposed", [])
    assert not check(held, "duplicate_payment")["passed"]


def test_a_second_charge_that_the_shop_never_saw_is_its_customers(shop):
    order, twin = shop.sell(), shop.charge(customer="cus_1")
    fields = {"payment": twin, "duplicate_of": charge_of(order), "reason": "duplicate_charge"}
    assert shop.request(order, **fields)["verdict"] == "issued"


def test_an_order_that_named_the_wrong_connection_can_be_corrected(shop):
    with StripeSandbox() as europe:
        shop.connect("eu", base_url=europe.url)
        order = shop.sell(charge=europe.create_payment(10000).id)
        order["payments"][0]["connection"] = "eu"
        body(shop.agent.post("orders/", order), 200)
        shop.request(order)
        shop.work()
        assert europe.payment(charge_of(order)).refunded == 10000
