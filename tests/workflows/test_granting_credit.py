"""Store credit is verified only once some system holds it. Until then it is someone's task."""

import pytest

from refunddesk.presentation.case_wording import TEST
from refunddesk.verification import verify
from refunds.models import Leg
from tests.shop import POLICY, body, charge_of
from tests.web.desk.visitor import Visitor


@pytest.fixture
def order(shop):
    shop.publish(POLICY + "store_credit: {bonus: 10%}")
    return shop.sell()


@pytest.fixture
def case(shop, order):
    case = shop.request(order, destination="store_credit")
    shop.approve(case)
    shop.work()
    return case


def report(shop, case, by=None, **said):
    return (by or shop.agent).post(f"refunds/{case['id']}/fulfilments/", said)


@pytest.mark.live
def test_until_it_is_granted_it_is_owned_and_the_customer_is_not_told_that_they_have_it(
    shop, order, case, mailoutbox
):
    shop.wait(days=20)

    shown, (task,) = shop.case(case), shop.follow_ups()
    assert (shown["state"], task["kind"], task["owner"]) == ("submitted", "store_credit", "finance")
    assert task["detail"].startswith("Grant 110.00 USD of store credit")
    assert shown["customer_message"].endswith("It is not complete yet.")
    assert not [mail for mail in mailoutbox if "c17@example.com" in mail.to]
    assert (shop.journal(), shop.payment(order)["reserved"]) == ([], "100.00")
    shop.verify()


def test_the_shop_says_that_it_granted_it_and_may_say_so_twice(shop, case):
    said = {"reference": "credit-9", "amount": "110.00"}
    assert body(report(shop, case, amount="100.00"), 409)["code"] == "amount_differs"

    first = body(report(shop, case, **said), 201)

    assert first == {"case": case["id"], "state": "verified", "status": "granted"} | {
        "amount": "110.00",
        "currency": "USD",
    }
    assert body(report(shop, case, **said), 200) == first
    assert "credit-9" in body(report(shop, case, reference="credit-10"), 409)["message"]
    assert report(shop, case, status="failed", note="No").status_code == 409
    assert shop.journal() == [
        ("returns", 10000),
        ("store_credit_bonus", 1000),
        ("store_credit", -11000),
    ]
    assert "110.00 USD of store credit" in shop.case(case)["customer_message"]
    assert shop.kinds() == []
    shop.verify()


def test_only_the_shops_key_or_staff_may_say_so_and_only_of_credit_that_waits(shop, case):
    agent = shop.add_client("chat", scopes=())
    assert body(report(shop, case, agent), 403)["code"] == "scope_required"
    assert report(shop, case, shop.add_person("auditor")).status_code == 403
    assert report(shop, {"id": "rf_none"}).status_code == 404
    for other in ({"destination": "store_credit"}, {}):
        assert report(shop, shop.request(shop.sell(), **other)).status_code == 409
    assert body(report(shop, case, shop.add_person("support")), 201)["state"] == "verified"


def test_a_person_records_it_on_the_desk(shop, case):
    page = Visitor(shop.finance).follow_up("Store credit to grant")

    page.press("It is granted", reference="credit-9")

    assert "already closed" in page.press("Could not grant it", note="Oops").text
    (leg,) = shop.case(case)["proposal"]["legs"]
    assert (leg["state"], leg["gateway_reference"]) == ("verified", "credit-9")
    assert "Recorded that the store credit is granted" in Visitor(shop.finance).review(case).text


def test_credit_that_cannot_be_granted_stays_owed_and_a_late_grant_still_counts(shop, case):
    assert body(report(shop, case, status="failed"), 400)["field"] == "note"
    finance = Visitor(shop.finance)

    finance.follow_up("Store credit to grant").press("Could not grant it", note="No account.")

    assert (shop.state(case), shop.kinds(), shop.journal()) == ("failed", ["refund_failed"], [])
    assert shop.case(case)["customer_message"].startswith(f"{TEST} We could not pay 100.00 USD yet")
    finance.follow_up("Refund failed").press("Propose a manual payout")
    assert body(report(shop, case), 201)["state"] == "verified"
    assert sorted(leg.state for leg in shop.row(case).legs.all()) == ["verified", "void"]
    shop.verify()


@pytest.mark.parametrize("how", ["dashboard_refund", "open_dispute"])
def test_whoever_is_to_grant_it_is_stopped_if_the_money_went_back_otherwise(shop, order, case, how):
    getattr(shop.sandbox, how)(charge_of(order), 10000)
    shop.deliver()
    shop.work()

    assert shop.follow_ups(kind="store_credit")[0]["detail"].startswith("Stop. 100.00 USD")


def test_verify_finds_credit_that_nobody_said_was_granted(shop, case):
    Leg.all_merchants.filter(case=case["id"]).update(state="verified")

    found = [v.detail for v in verify(shop.merchant) if v.check == "verified_paid"]

    assert found == [f"{shop.row(case).legs.get().pk} is verified, but nobody said it was granted."]
