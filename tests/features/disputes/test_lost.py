"""Money that a dispute gave the customer counts against the order, as an outside refund does."""

import pytest

from refunddesk.verification import verify
from refunds.models import Dispute, LegKind
from tests.factories import LineFactory
from tests.shop import charge_of, check
from tests.web.desk import troubles
from tests.web.desk.visitor import Visitor

SCARF, COAT = ([{"line": line, "quantity": 1}] for line in "12")


def learn(shop):
    shop.deliver()
    shop.work()


def sell(shop):
    lines = [
        LineFactory(id="1", title="Scarf", quantity=1, unit_price="20.00"),
        LineFactory(id="2", title="Coat", quantity=1, unit_price="60.00"),
    ]
    return shop.sell("80.00", lines=lines)


def lose(shop, order, cents=2000):
    dispute = shop.sandbox.open_dispute(charge_of(order), cents)
    shop.sandbox.set_dispute_status(dispute, "lost")
    learn(shop)
    return dispute


def explanation(shop):
    return Visitor(shop.finance).follow_up("Dispute lost").follow("Say what it was for")


def it_was_the_scarf(page):
    return page.press("Record what it was for", what="items", **{"units:1": 1})


@pytest.mark.parametrize("kind", ["stripe", "paypal", "square"])
def test_the_item_is_held_and_all_that_remains_is_the_rest(shop):
    order = sell(shop)
    lose(shop, order)

    scarf = shop.request(order, lines=SCARF)
    rest = shop.request(order)

    assert (scarf["verdict"], scarf["code"]) == ("held", "outside_refund")
    assert check(scarf, "outside_refund")["detail"] == (
        "20.00 USD was taken back by a dispute. Say what it was for."
    )
    assert (rest["verdict"], rest["proposal"]["amount"]) == ("issued", "60.00")


@pytest.mark.parametrize("kind", ["paypal"])
def test_once_a_reversal_is_said_to_be_the_scarf_only_the_coat_is_refunded(shop):
    order = sell(shop)
    shop.sandbox.reverse_payment(charge_of(order), 2000)
    learn(shop)
    scarf, page = shop.request(order, lines=SCARF), explanation(shop)
    assert page.path.startswith("/outside-refunds/")

    it_was_the_scarf(page)
    shop.work()

    assert "has already said what" in page.press("Record what", what="concession").text
    assert (shop.state(scarf), shop.kinds()) == ("refused", ["no_longer_payable"])
    coat = shop.request(order, lines=COAT)
    shop.work()
    assert (shop.state(coat), coat["proposal"]["amount"]) == ("verified", "60.00")
    shop.verify()


def test_a_dispute_that_is_won_after_all_gives_the_item_back(shop):
    order = sell(shop)
    dispute = lose(shop, order)
    it_was_the_scarf(explanation(shop))
    assert shop.request(order, lines=SCARF)["code"] == "units_available"

    shop.sandbox.set_dispute_status(dispute, "won")
    learn(shop)
    scarf = shop.request(order, lines=SCARF)
    shop.work()

    assert (shop.state(scarf), shop.paid(order)) == ("verified", [2000])
    shop.sandbox.set_dispute_status(dispute, "lost")
    learn(shop)
    assert Dispute.of(shop.merchant).get().unexplained  # the scarf is no longer there to name
    shop.verify()


def test_a_double_loss_can_be_explained_and_stays_finances_to_look_at(shop):
    order = sell(shop)
    shop.request(order, lines=SCARF)
    shop.work()
    lose(shop, order, 8000)

    assert "Recorded what" in explanation(shop).press("Record what", what="concession").text

    assert shop.kinds() == ["dispute_lost"]
    shop.verify()


def test_a_failed_refund_is_not_paid_another_way_until_the_dispute_is_explained(shop):
    order, case = troubles.declined(shop)
    lose(shop, order, 5000)

    page = Visitor(shop.finance).follow_up("Refund failed").press("Propose a manual payout")

    assert "A dispute has since given the customer 50.00 USD" in page.text
    assert not shop.row(case).legs.filter(kind=LegKind.MANUAL).exists()


def test_verify_counts_the_units_that_a_dispute_repaid(shop):
    order = sell(shop)
    shop.request(order, lines=SCARF)
    shop.work()
    lose(shop, order)

    Dispute.of(shop.merchant).update(usage={"portions": [{"line": "1", "units": 1}]})

    assert [found.check for found in verify(shop.merchant)] == ["units"]


def test_a_bare_amount_that_a_dispute_gave_back_is_a_repeat(shop):
    order = sell(shop)
    dispute = lose(shop, order)

    again = shop.request(order, amount="20.00")

    assert (again["verdict"], again["code"]) == ("held", "repeat")
    said = f"20.00 USD was already refunded on this purchase, by a dispute ({dispute})."
    assert check(again, "repeat")["detail"] == said
    assert shop.request(order, amount="5.00")["verdict"] == "issued"
