"""The same amount on the same purchase is held as a repeat, and left out of a file."""

import pytest

from refunddesk.verification import verify
from refunds.models import Case
from tests.factories import LineFactory, days_ago
from tests.shop import body, charge_of, check
from tests.web.desk.test_batches import upload
from tests.web.desk.visitor import Visitor
from workflows.assess import repeats


def answer(case):
    return case["verdict"], case["code"]


@pytest.mark.parametrize("first", ["order", "payment"])
@pytest.mark.parametrize("second", ["order", "payment"])
def test_a_paid_amount_is_held_by_whichever_name(shop, first, second):
    order = shop.sell()
    names = {"order": {"order": order}, "payment": {"payment": charge_of(order)}}
    paid = shop.request(**names[first], amount="10.00")
    shop.work()

    again = shop.request(**names[second], amount="10.00")
    shop.work()

    assert (answer(again), shop.paid(order)) == (("held", "repeat"), [1000])
    said = f"10.00 USD was already refunded on this purchase, in {paid['id']}."
    assert check(again, "repeat")["detail"] == said
    assert shop.request(order, amount="10.01")["verdict"] == "issued"


def test_a_person_can_still_pay_an_honest_second_refund(shop):
    charge = shop.charge()
    shop.request(payment=charge, amount="15.00")
    again = shop.request(payment=charge, amount="15.00")
    assert "already refunded" not in check(again, "repeat")["detail"]
    shop.work()
    assert "already refunded" in check(shop.case(again), "repeat")["detail"]

    shop.approve(again)
    shop.work()

    assert shop.paid(charge) == [1500, 1500]
    shop.verify()


def test_two_units_of_one_price_are_no_repeat(shop):
    order = shop.sell("30.00", lines=[LineFactory(unit_price="15.00")])
    for _ in range(2):
        assert shop.request(order, units=1)["verdict"] == "issued"
        shop.wait(minutes=10)
    assert shop.paid(order) == [1500, 1500]


def test_it_is_a_repeat_of_a_dashboard_refund_and_under_no_policy(shop):
    order = shop.sell(placed_at=days_ago(4000))
    shop.sandbox.dashboard_refund(charge_of(order), 1000)

    case = shop.request(order, amount="10.00")

    assert (case["code"], case["proposal"]["policy"]) == ("repeat", None)
    assert "already refunded on this purchase, outside" in check(case, "repeat")["detail"]


def test_the_hold_follows_whichever_twin_is_paid_or_dropped(shop):
    order = shop.sell()
    first, second, third = (shop.hold(order, amount="10.00") for _ in range(3))
    assert [case["code"] for case in (first, second)] == ["client_authority", "repeat"]
    body(shop.helper.post(f"refunds/{first['id']}/withdraw/"), 200)
    shop.work()
    assert "repeat" not in [each["name"] for each in shop.case(second)["checks"]]

    shop.approve(third)

    refusal = body(shop.reviewer.decide(second), 409)
    assert (refusal["code"], third["id"] in refusal["message"]) == ("stale_digest", True)


def dry_run(shop, visitor, text):
    path = upload(visitor, text).path
    shop.work()
    return visitor.open(path)


def test_a_file_sent_again_in_another_form_by_another_person_requests_nothing(shop):
    support, finance = Visitor(shop.add_person("support")), Visitor(shop.finance)
    paid, waiting, new = (shop.sell() for _ in range(3))
    text = f"order,amount\n{paid['reference']},10\n{waiting['reference']},10\n"
    dry_run(shop, support, text).press("Request 2 refunds")
    shop.work()
    shop.approve(shop.case({"id": Case.of(shop.merchant).earliest("pk").pk}))
    shop.work()

    rows = [f"10,00;{charge_of(order)}" for order in (new, waiting, paid)]
    again = dry_run(shop, finance, "\r\n".join(["Refund Amount;Charge", *rows]))

    for words in ("1 of 3 rows", "10.00 USD was already refunded", "already requested"):
        assert words in again.text


@pytest.mark.parametrize("text", ["order,amount\n{},10\n", "order\n{}\n"])
def test_of_two_dry_runs_only_the_first_confirmed_makes_a_request(shop, text):
    support, order = Visitor(shop.add_person("support")), shop.sell()
    runs = [dry_run(shop, support, text.format(order["reference"])) for _ in range(2)]

    for run in runs:
        run.press("Request 1 refund")
        shop.work()

    assert Case.of(shop.merchant).count() == 1
    assert "Left out" in support.open(runs[1].path).text


def test_a_dry_run_sees_a_dashboard_refund_with_no_webhook(shop):
    refunded, half_paid = shop.sell(), shop.sell()
    shop.request(refunded, amount="1.00")
    shop.request(half_paid, units=1)
    shop.work()
    shop.sandbox.dashboard_refund(charge_of(refunded), 1000)
    finance = Visitor(shop.finance)

    left_out = dry_run(shop, finance, f"order,amount\n{refunded['reference']},10\n")
    the_rest = dry_run(shop, finance, f"order\n{half_paid['reference']}\n")

    assert "Left out 10.00 USD was already refunded" in left_out.text
    assert "1 of 1 row came to 50.00 USD" in the_rest.text


def test_a_payment_that_is_new_to_us_is_once_in_a_file_under_both_its_ids(shop):
    charge = shop.charge()
    intent = shop.sandbox.payment(charge).intent

    page = dry_run(shop, Visitor(shop.finance), f"payment,amount\n{charge},10\n{intent},10\n")

    assert "Row 2 is for the same purchase." in page.text
    assert page.offers("Request 1 refund")


def test_verify_notices_a_repeat_that_no_person_approved(shop, monkeypatch):
    order = shop.sell()
    first = shop.request(order, amount="10.00")
    shop.request(order, amount="11.00")
    withdrawn = shop.request(order, amount="12.00")
    body(shop.agent.post(f"refunds/{withdrawn['id']}/withdraw/"), 200)
    shop.request(order, amount="12.00")
    monkeypatch.setattr(repeats, "describe_repeat", lambda *arguments: "")

    again = shop.request(payment=charge_of(order), amount="10.00")

    said = f"It repeats the 10.00 USD of {first['id']}, and no person approved it."
    assert [str(found) for found in verify(shop.merchant)] == [f"paid_once: {again['id']}: {said}"]
