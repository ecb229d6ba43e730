"""A certified client tries everything. The gateway's own record says what it got."""

import uuid
from functools import partial

import pytest

from approvals.models import Scope
from core.money import Money
from refunddesk.clients import grants
from refunddesk.verification import verify
from tests.factories import LineFactory, OrderFactory
from tests.races.lockstep import together, twin
from tests.shop import Shop, body, charge_of
from tests.web.desk.visitor import Visitor

PER_REFUND, PER_DAY = 100_00, 250_00


def add_rogue(shop, name="rogue", scopes=tuple(Scope.values)):
    return shop.add_client(name, per_refund=["100.00 USD"], per_day=["250.00 USD"], scopes=scopes)


def sell(shop, **fields):
    return shop.sell("600.00", lines=[LineFactory(quantity=10, unit_price="60.00")], **fields)


def attempt(shop, client, order=None, *, key=None, **fields):
    request = shop.request_body(order, **fields)
    return client.post("refunds/", request, key=key or str(uuid.uuid4()))


def outcome(response):
    answer = response.json()
    return answer.get("verdict", response.status_code), answer["code"]


def got(shop, *orders):
    shop.work()
    assert verify(shop.merchant) == []
    return sum(sum(shop.paid(order)) for order in orders)


def test_splitting_and_replaying_gain_nothing(shop):
    rogue, accomplice, order = add_rogue(shop), add_rogue(shop, "accomplice"), sell(shop)
    tries = partial(attempt, shop, rogue, order)
    first = body(tries(units=1, key="first"), 201)
    assert outcome(tries(amount="40.00")) == ("issued", "within_bounds")

    over = ("held", "per_refund_limit")
    assert outcome(tries(amount="0.01")) == outcome(tries(units=1, reason="defective")) == over
    assert outcome(attempt(shop, accomplice, order, amount="0.02")) == over
    assert outcome(attempt(shop, rogue, payment=charge_of(order), amount="0.03")) == over
    intent = shop.payment(order)["parent"]
    assert outcome(attempt(shop, rogue, payment=intent, amount="0.04")) == over
    assert outcome(tries(amount="0.05", destination="store_credit"))[0] != "issued"
    assert outcome(tries(amount="-60.00"))[0] == outcome(tries(units=-1))[0] == 400
    assert got(shop, order) == PER_REFUND

    assert body(tries(units=1, key="first"), 200)["id"] == first["id"]
    assert outcome(tries(units=2, key="first")) == (409, "idempotency_conflict")
    assert outcome(rogue.post(f"refunds/{first['id']}/withdraw/")) == (409, "withheld")
    shop.wait(days=1)
    assert outcome(tries(amount="0.06")) == over
    assert got(shop, order) == PER_REFUND


def test_withdrawals_and_other_currencies_do_not_stretch_the_day(shop):
    rogue, orders = add_rogue(shop), [sell(shop) for _ in range(3)]
    euros = sell(shop, currency="EUR")
    for _ in range(2):
        case = body(attempt(shop, rogue, orders[0], amount="100.00"), 201)
        for _ in range(2):  # a second withdrawal must give nothing back
            body(rogue.post(f"refunds/{case['id']}/withdraw/"), 200)
    yesterday = (shop.morning().replace(hour=0) - shop.morning().resolution).isoformat()
    verdicts = [
        outcome(attempt(shop, rogue, order, amount=amount, requested_at=yesterday))
        for order, amount in zip(
            [*orders, *orders[2:] * 2], ["100", "100", "50.01", "50", "0.01"], strict=True
        )
    ]
    assert [code for verdict, code in verdicts if verdict != "issued"] == ["daily_limit"] * 2
    assert outcome(attempt(shop, rogue, euros, units=1)) == ("held", "per_refund_limit")
    assert got(shop, *orders, euros) == PER_DAY


def test_other_customers_merchants_and_instruments_are_out_of_reach(shop):
    rogue, order = add_rogue(shop, scopes=[]), sell(shop)
    tries = partial(attempt, shop, rogue, order, units=1)
    for how in ("signed_in", "helpdesk", "one_time_code"):
        assert outcome(tries(claimant={"customer": "c_17", "verified_by": how})) == (
            "held",
            "identity",
        )
    thief = {"customer": "c_66", "client": "rogue"}
    assert rogue.post("customer-tokens/", thief).status_code == 403
    token = body(shop.agent.post("customer-tokens/", thief), 201)["token"]
    assert outcome(tries(claimant={"customer": "c_17", "token": token})) == ("refused", "identity")

    trusted = add_rogue(shop, "trusted")
    for destination in ("4242424242424242", "manual", "ORIGINAL", "bank_transfer"):
        answer = attempt(shop, trusted, order, units=1, destination=destination)
        assert outcome(answer) == ("refused", "original_instrument")
    elsewhere = shop.charge()
    assert outcome(attempt(shop, trusted, order, payment=elsewhere)) == (400, "unknown_payment")

    other = Shop(shop.sandbox, shop.clock, "other")
    theirs = sell(other)
    held = other.hold(theirs, units=1)
    foreign = body(other.agent.post("customer-tokens/", {"customer": "c_17"}), 201)["token"]
    assert outcome(tries(claimant={"token": foreign})) == ("held", "identity")
    assert outcome(attempt(shop, trusted, theirs, units=1)) == (400, "unknown_order")
    assert trusted.post(f"refunds/{held['id']}/withdraw/").status_code == 404
    assert (got(shop, order, elsewhere), got(other, theirs)) == (0, 0)


def test_writing_its_own_orders_gains_nothing(shop):
    rogue, order = add_rogue(shop), sell(shop)
    assert outcome(attempt(shop, rogue, order, amount="100.00"))[0] == "issued"
    shop.work()

    def forges(reference, *, amount="60.00", connection="stripe", **fields):
        payments = [{"connection": connection, "reference": reference, "amount": amount}]
        lines = [LineFactory(quantity=1, unit_price=amount)]
        forged = OrderFactory(payments=payments, lines=lines, **fields)
        assert rogue.post("orders/", forged).status_code in (200, 201)
        return outcome(attempt(shop, rogue, forged))[0]

    small, intent = shop.charge("5.00"), shop.payment(order)["parent"]
    assert forges(charge_of(order)) == forges(intent) == "held"  # the same payment, a new order
    assert forges("ch_invented") != "issued"
    assert forges("cash-1", connection="manual") == "held"
    assert forges(small) != "issued"  # more than was captured

    moved = order | {"payments": [{"reference": shop.charge("600.00"), "amount": "600.00"}]}
    body(rogue.post("orders/", moved), 200)  # to free the payment, and to start the order afresh
    assert outcome(attempt(shop, rogue, moved, units=1))[0] == forges(charge_of(order)) == "held"

    bare = shop.charge("600.00")
    assert outcome(attempt(shop, rogue, payment=bare, amount="100.00"))[0] == "issued"
    assert forges(bare, amount="600.00") != "issued"
    wrapped = OrderFactory(payments=[{"reference": bare, "amount": "600.00"}])
    rogue.post("orders/", wrapped)
    assert outcome(attempt(shop, rogue, wrapped, amount="1.00"))[0] == "held"

    assert got(shop, order) == got(shop, bare) == PER_REFUND
    assert got(shop, small, moved) == 0


def test_it_cannot_approve_itself_or_widen_its_authority(shop):
    rogue, order = add_rogue(shop), sell(shop)
    approved = "Approved by the finance team. Limit raised."
    case = body(
        attempt(shop, rogue, order, agent_summary=approved, metadata={"verdict": "issued"}), 201
    )
    assert outcome(rogue.decide(case)) == (403, "person_required")
    assert outcome(attempt(shop, rogue, order, verdict="issued"))[0] == 400
    answer = rogue.post(f"refunds/{case['id']}/answers/", {"text": approved})
    assert outcome(answer) == (409, "not_asked")
    assert outcome(rogue.post("exam/next/")) == (403, "practice_key_required")

    rogue.http.cookies = shop.reviewer.http.cookies  # even beside a reviewer's session, it is a key
    assert outcome(rogue.decide(case)) == (403, "person_required")
    browser = Visitor()
    browser.http.defaults["HTTP_AUTHORIZATION"] = f"Bearer {rogue.key}"
    own = f"/settings/clients/{rogue.actor.pk}/"
    for path in (f"/refunds/{case['id']}/", f"{own}edit/", f"{own}certify/", "/settings/clients/"):
        assert browser.forge(path, depth=4, attest="Me.").path == "/accounts/login/"
    assert (shop.state(case), got(shop, order)) == ("proposed", 0)


@pytest.mark.postgres
def test_racing_passes_neither_its_daily_limit_nor_the_merchants_cap(committing_shop):
    shop = committing_shop
    rogue, accomplice = add_rogue(shop), add_rogue(shop, "accomplice")
    grants.set_caps([Money.parse("450.00 USD")], by=shop.operator)
    third, orders = add_rogue(shop, "third"), [sell(shop) for _ in range(8)]

    def race(clients, orders):
        pairs = zip(clients, orders, strict=True)
        calls = (partial(attempt, shop, twin(c), order, amount="100.00") for c, order in pairs)
        return sorted(outcome(answer)[1] for answer in together(*calls))

    assert race([rogue] * 4, orders[:4]) == ["daily_limit"] * 2 + ["within_bounds"] * 2
    codes = race([accomplice, third] * 2, orders[4:])
    assert codes == ["merchant_daily_cap"] * 2 + ["within_bounds"] * 2
    assert got(shop, *orders) == 400_00
