"""What a gateway says against a refund, or leaves open, reaches a person before money moves."""

import pytest
from django.urls import reverse

from core.errors import Conflict
from refunddesk.operations import doctor
from refunds.models import Order, Payment
from sandbox.shopify.records import Item
from sandbox.shopify.server import SCOPES
from sandbox.square import schemas as square_schemas
from tests.shop import check
from workflows.submit.unknown_outcome import confirm_not_sent

ON_PAYPAL = pytest.mark.parametrize("kind", ["paypal"])
ON_SHOPIFY = pytest.mark.parametrize("kind", ["shopify"])


def ask(shop, charge, amount="40.00"):
    return shop.request(payment=charge, amount=amount)


def mirrored(shop):
    charge = shop.charge()
    shop.work(sync=True)
    return charge


@pytest.mark.parametrize(
    "sign",
    [
        {"destination": "acct_1"},
        {"on_behalf_of": "acct_1"},
        {"application_fee": 300},
        {"transfer_group": "order-1"},
    ],
)
def test_a_connect_charge_is_held(shop, sign):
    charge = shop.charge()
    shop.sandbox.use_connect(charge, **sign)
    case = ask(shop, charge)
    shop.work()
    assert (case["verdict"], shop.paid(charge)) == ("held", [])
    assert "bears all of it" in check(case, "connect_charge")["detail"]


def test_a_connect_charge_that_was_mirrored_without_its_hold_is_stopped_before_sending(shop):
    charge = mirrored(shop)
    case = ask(shop, charge)
    shop.sandbox.use_connect(charge, destination="acct_1")
    shop.work()
    held = shop.case(case)
    assert (case["verdict"], held["state"], shop.paid(charge)) == ("issued", "proposed", [])
    assert "the platform bears all" in check(held, "connect_charge")["detail"]
    shop.approve(held)
    shop.wait(seconds=5, rounds=2)
    assert (shop.state(case), shop.paid(charge)) == ("verified", [4000])
    shop.verify()


def test_the_daily_pass_gives_mirrored_payments_their_holds(shop):
    charge = mirrored(shop)
    shop.sandbox.use_connect(charge, destination="acct_1")
    shop.wait(days=1)
    shop.work(sync=True)
    assert [*Payment.of(shop.merchant).get().holds] == ["connect_charge"]


def awaiting_stripes_approval(shop):
    shop.sandbox.require_approval()
    charge = shop.charge()
    case = ask(shop, charge)
    shop.wait(hours=1, rounds=3)
    (follow_up,) = shop.follow_ups()
    assert (follow_up["kind"], len(shop.keys_sent())) == ("unknown_outcome", 1)
    assert "An approval rule at Stripe holds it" in follow_up["detail"]
    return charge, case


def test_a_refund_that_stripe_holds_is_sent_once_and_verified_when_approved_there(shop):
    charge, case = awaiting_stripes_approval(shop)
    shop.wait(days=10)
    with pytest.raises(Conflict, match="may still be working"):
        confirm_not_sent(shop.row(case), by=shop.finance.actor)
    shop.sandbox.decide_approvals()
    shop.work(sync=True)
    assert (shop.state(case), shop.paid(charge), shop.kinds()) == ("verified", [4000], [])
    shop.verify()


def test_a_refund_that_stripe_never_approved_can_be_given_up_once_the_request_has_lapsed(shop):
    charge, case = awaiting_stripes_approval(shop)
    shop.sandbox.decide_approvals(approve=False)
    shop.wait(days=16)
    confirm_not_sent(shop.row(case), by=shop.finance.actor)
    assert (shop.state(case), shop.paid(charge)) == ("proposed", [])


@pytest.mark.parametrize("kind", ["square"])
def test_interac_is_held_and_if_approved_fails_once_with_its_code(shop):
    charge = shop.charge()
    shop.sandbox.describe_payment(charge, interac=True)
    case = ask(shop, charge)
    assert "card present" in check(case, "card_presence")["detail"]
    shop.approve(case)
    shop.wait(minutes=10, rounds=2)
    assert (shop.state(case), len(shop.keys_sent())) == ("failed", 1)
    assert "(card_presence_required)" in shop.follow_ups()[0]["detail"]


@ON_PAYPAL
def test_a_403_for_one_capture_stops_no_other_refund(shop):
    theirs, ours = shop.charge(), shop.charge(email="c18@example.com")
    shop.sandbox.refuse_refunds(theirs, "PERMISSION_DENIED", status=403)
    case = ask(shop, theirs)
    shop.work()
    claimant = {"email": "c18@example.com", "verified_by": "signed_in"}
    shop.request(payment=ours, amount="30.00", claimant=claimant)
    shop.work()
    assert (shop.state(case), shop.paid(ours), shop.kinds()) == (
        "failed",
        [3000],
        ["refund_failed"],
    )


@ON_PAYPAL
def test_the_owner_of_an_unknown_outcome_is_shown_the_gateways_code(shop):
    charge = shop.charge()
    shop.sandbox.refuse_refunds(charge, "REFUND_UNDER_REVIEW")
    ask(shop, charge)
    shop.wait(minutes=10, rounds=6)
    assert "(HTTP 422, REFUND_UNDER_REVIEW)" in shop.follow_ups()[0]["detail"]


@ON_PAYPAL
def test_a_sale_that_cannot_be_read_is_asked_for_ever_more_rarely(shop):
    shop.sandbox.drop_order(shop.charge())
    tries = []
    for minutes in (1, 5, 5, 60, 5, 30):
        shop.wait(minutes=minutes)
        shop.work(sync=True)
        tries.append(shop.sandbox.request_counts()["GET /v2/payments/captures/{capture_id}"])
    assert tries == [1, 1, 1, 2, 2, 2]


@ON_PAYPAL
def test_refunds_that_an_order_does_not_list_are_found_by_search(shop):
    shop.sandbox.list_refunds_in_orders(False)
    charge = shop.charge()
    shop.sandbox.dashboard_refund(charge, 2500)
    shop.wait(seconds=5)
    case = ask(shop, charge)
    shop.wait(seconds=5, rounds=2)
    assert (shop.state(case), shop.payment(charge)["refundable"]) == ("verified", "35.00")


@pytest.mark.parametrize("kind", ["stripe", "paypal"])
def test_a_payment_refunded_in_full_has_nothing_left_though_no_refund_is_listed(shop):
    charge = shop.charge()
    shop.sandbox.set_listing_lag(3600)
    shop.sandbox.dashboard_refund(charge)
    case = ask(shop, charge)
    assert (case["verdict"], shop.payment(charge)["refundable"]) == ("refused", "0.00")
    shop.verify()
    shop.wait(hours=2)
    shop.work(sync=True)
    assert (shop.payment(charge)["refunded"], shop.kinds()) == ("100.00", ["outside_refund"])
    shop.verify()


@pytest.mark.parametrize(("kind", "part"), [("stripe", "25.00 USD"), ("paypal", "part")])
def test_an_unlisted_partial_refund_stops_an_issued_one(shop, part):
    charge = mirrored(shop)
    case = ask(shop, charge)
    shop.sandbox.set_listing_lag(3600)
    shop.sandbox.dashboard_refund(charge, 2500)
    shop.work()
    assert f"counts {part} of {charge}" in check(shop.case(case), "unlisted_refund")["detail"]
    assert shop.paid(charge) == [2500]
    shop.verify()


@pytest.mark.parametrize("kind", ["square"])
def test_squares_total_is_compared_with_its_list(shop, monkeypatch):
    charge, usual = shop.charge(), square_schemas.payment
    shop.sandbox.dashboard_refund(charge, 2500)
    monkeypatch.setattr(square_schemas, "payment", lambda p: usual(p) | {"refund_ids": []})
    assert "counts 25.00 USD" in check(ask(shop, charge), "unlisted_refund")["detail"]
    assert shop.payment(charge)["refundable"] == "75.00"


def test_a_refund_in_doubt_that_the_total_shows_cannot_be_given_up(shop):
    shop.sandbox.set_listing_lag(10**6)
    shop.sandbox.add_fault("error_after")
    case = ask(shop, shop.charge())
    shop.wait(hours=1, rounds=7)
    with pytest.raises(Conflict, match="probably been paid"):
        confirm_not_sent(shop.row(case), by=shop.finance.actor)


def shopify_order(shop):
    return shop.sandbox.create_order([Item(quantity=2)], email="c17@example.com", customer=17)


@ON_SHOPIFY
def test_shopifys_total_is_compared_with_its_transactions(shop):
    order = shopify_order(shop)
    shop.sandbox.count_as_refunded(order["name"], 500)
    case = ask(shop, order["payments"][0], "1.00")
    assert "5.00 USD more as refunded" in check(case, "unlisted_refund")["detail"]


@ON_SHOPIFY
def test_a_shop_that_withholds_its_customers_still_syncs_and_doctor_says_so(shop):
    order = shopify_order(shop)
    shop.sandbox.withhold_customers()
    shop.work(sync=True)
    case = ask(shop, order["payments"][0], "1.00")
    assert (case["verdict"], shop.kinds()) == ("held", [])
    assert "No record says who paid" in check(case, "identity")["detail"]
    assert any("withholds customers' details" in f.text for f in doctor.check_connections())


@ON_SHOPIFY
def test_an_edited_return_names_no_order_and_is_followed_all_the_same(shop):
    order = shop.sandbox.create_order([Item(), Item()], email="c17@example.com")
    first, second = order["lines"]
    shop.sandbox.open_return(order["name"], {first: 1})
    shop.deliver()
    shop.work()
    shop.sandbox.edit_return(order["name"], {second: 1})
    shop.deliver()
    shop.work()
    assert Order.of(shop.merchant).get().shop_copy.returning == {second}


@ON_SHOPIFY
def test_the_test_of_a_connection_warns_that_read_all_orders_is_missing(shop):
    shop.sandbox.set_scopes([scope for scope in SCOPES if scope != "read_all_orders"])
    admin = shop.add_person("admin")
    page = admin.http.post(reverse("test_connection", args=[shop.connection.pk]), follow=True)
    assert "lacks read_all_orders" in page.text
    assert any("lacks read_all_orders" in f.text for f in doctor.check_connections())
