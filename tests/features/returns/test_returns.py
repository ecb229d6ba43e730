"""Cases that wait for the goods, and the legal deadline."""

from datetime import timedelta

import pytest

from tests.factories import LineFactory
from tests.shop import POLICY, body
from tests.web.agents.reviewing import ask_customer
from workflows.assess import holds
from workflows.review.identity import confirm_identity


@pytest.fixture
def shop(shop):
    rules = (
        "{wait_for: received}\n  exchange: {wait_for: shipped}\n  late: {refund_within_days: 14}"
    )
    shop.publish(POLICY.replace("{window_days: 30}", rules).replace("48h", "30d"))
    return shop


def receive(shop, order, quantity, *, expect=201, key=None, status="received", **line):
    lines = [{"quantity": quantity, **(line if "sku" in line else {"line": "1", **line})}]
    document = {"order": order["reference"], "status": status, "lines": lines}
    return body(shop.agent.post("returns/", document, key=key), expect)


def test_a_case_waits_without_expiring_and_a_matching_receipt_issues_it(shop):
    order = shop.sell()
    case = shop.request(order, units=1)
    assert (case["verdict"], case["state"], case["code"]) == ("held", "waiting", "awaiting_goods")
    assert body(shop.reviewer.decide(case), 409)["code"] == "waiting"
    shop.wait(days=45)

    assert receive(shop, order, 1, sku="MUG")["cases"] == [case["id"]]
    shop.work()

    done = shop.case(case)
    assert (done["state"], done["proposal"]["version"], shop.paid(order)) == ("verified", 1, [5000])


def test_after_a_matching_receipt_a_held_case_has_its_full_time(shop):
    order = shop.sell()
    case = shop.hold(order, units=1)
    shop.wait(days=45)
    receive(shop, order, 1)
    shop.wait(days=29)
    assert shop.approve(case)["state"] == "approved"


@pytest.mark.parametrize(
    ("got", "amount"),
    [({"quantity": 1}, "50.00"), ({"quantity": 2, "deduction": "12.50"}, "87.50")],
)
def test_a_receipt_that_differs_makes_a_new_version_for_a_person(shop, got, amount):
    order = shop.sell()
    case = shop.request(order, units=2)
    receive(shop, order, **got)
    shop.work()
    held = shop.case(case)
    assert (held["state"], held["proposal"]["version"]) == ("proposed", 2)
    assert (held["proposal"]["amount"], shop.paid(order)) == (amount, [])


def test_the_wrong_goods_go_to_a_person(shop):
    order = shop.sell("200.00", lines=[LineFactory(), LineFactory(id="2", sku="CUP")])
    case = shop.request(order, units=1)
    receive(shop, order, 1, sku="CUP")
    held = shop.case(case)
    assert (held["state"], held["proposal"]["amount"]) == ("proposed", "0.00")


def test_one_parcel_serves_two_cases(shop):
    order = shop.sell()
    cases = [shop.request(order, units=1)["id"] for _ in range(2)]
    assert receive(shop, order, 2)["cases"] == cases
    shop.work()
    assert shop.paid(order) == [5000, 5000]


def test_a_repeated_receipt_is_not_a_second_parcel(shop):
    order = shop.sell()
    for _ in range(2):
        shop.request(order, units=1)
    receive(shop, order, 1)
    receive(shop, order, 1, expect=200)
    shop.work()
    assert shop.paid(order) == [5000]

    receive(shop, order, 1, key="parcel 2")
    receive(shop, order, 1, key="parcel 2", expect=200)
    assert receive(shop, order, 2, key="parcel 2", expect=409)["code"] == "idempotency_conflict"
    assert receive(shop, order, 1, key="parcel 3", expect=400)["field"] == "lines[0].quantity"
    shop.work()
    assert shop.paid(order) == [5000, 5000]


def test_goods_that_came_first_count_for_one_request(shop):
    order = shop.sell()
    assert receive(shop, order, 1)["cases"] == []
    assert shop.request(order, units=1)["verdict"] == "issued"
    assert shop.request(order, units=1)["state"] == "waiting"


def test_word_that_it_was_shipped_is_enough_only_where_the_rule_says_so(shop):
    for reason, state in (("exchange", "approved"), ("changed_mind", "waiting")):
        order = shop.sell()
        case = shop.request(order, units=1, reason=reason)
        receive(shop, order, 1, status="shipped")
        assert shop.state(case) == state


def test_a_receipt_needs_its_scope_and_a_line_that_can_be_told(shop):
    order = shop.sell("200.00", lines=[LineFactory(), LineFactory(id="2")])
    assert "Several lines" in receive(shop, order, 1, sku="MUG", expect=400)["message"]
    assert receive(shop, order, 1, line="9", expect=400)["field"] == "lines[0].line"
    shop.agent = shop.add_client("other", scopes=[])
    assert receive(shop, order, 1, expect=403)["code"] == "scope_required"


def test_a_legal_deadline_escalates_an_unpaid_case_two_days_ahead(shop):
    case = shop.hold(shop.sell(), reason="late")
    shop.wait(days=11)
    assert shop.follow_ups() == []
    shop.wait(days=1, minutes=1)
    (follow_up,) = shop.follow_ups()
    assert (follow_up["kind"], follow_up["due_at"]) == ("legal_deadline", case["due_at"])
    shop.approve(case)
    shop.work()
    assert shop.follow_ups() == []


def two_lines(shop):
    lines = [LineFactory(id=n, quantity=1, unit_price=p) for n, p in (("1", "95"), ("2", "5"))]
    return shop.sell(lines=lines)


def test_word_of_shipping_other_goods_moves_nothing(shop):
    order = two_lines(shop)
    case = shop.request(order, units=1, reason="exchange")
    receive(shop, order, 1, line="2", status="shipped")
    assert shop.state(case) == "waiting"


def test_a_whole_order_that_comes_back_in_two_parcels_is_proposed_whole(shop):
    order = two_lines(shop)
    case = shop.request(order)
    receive(shop, order, 1, line="2")
    receive(shop, order, 1, line="1")
    assert shop.case(case)["proposal"]["amount"] == "100.00"


def test_goods_beyond_what_a_case_paid_for_count_for_the_next(shop):
    order = shop.sell()
    first = shop.request(order, units=2)
    receive(shop, order, 1, key="parcel 1")
    shop.approve(shop.case(first))
    receive(shop, order, 1, key="parcel 2")
    assert shop.request(order, units=1)["verdict"] == "issued"


def test_one_early_parcel_serves_two_later_requests(shop):
    order = shop.sell()
    receive(shop, order, 2)
    assert [shop.request(order, units=1)["verdict"] for _ in range(2)] == ["issued", "issued"]


def test_the_goods_of_a_withdrawn_case_count_for_the_next(shop):
    order = shop.sell()
    first, second = shop.hold(order, units=1), shop.hold(order, units=1)
    receive(shop, order, 1)
    body(shop.helper.post(f"refunds/{first['id']}/withdraw/"), 200)
    shop.work()
    assert shop.state(second) == "proposed"


@pytest.mark.live
def test_a_return_that_never_comes_is_reminded_then_closed(shop, mailoutbox):
    order = shop.sell()
    case = shop.request(order, units=1)
    shop.work()
    assert f"before {shop.row(case).created_at + timedelta(days=30):%F}." in mailoutbox[0].body
    shop.wait(days=14)
    assert not shop.row(case).return_reminded_at
    mailoutbox.clear()
    shop.wait(days=1, hours=1)
    shop.wait(days=14)
    assert [mail.to for mail in mailoutbox] == [["c17@example.com"]]
    assert shop.state(case) == "waiting"

    shop.wait(days=1, hours=1)
    assert (shop.state(case), shop.kinds(), shop.paid(order)) == ("expired", ["expired"], [])
    assert "Your return did not reach us in time" in mailoutbox[-1].body
    receive(shop, order, 1)
    assert shop.kinds() == ["expired", "return_problem"]
    shop.verify()


def test_an_unconfirmed_claimant_is_not_reminded_but_a_person_is(shop):
    claimant = {"email": "c17@example.com", "verified_by": "none"}
    with pytest.MonkeyPatch.context() as first_release:  # which let such a case wait undecided
        first_release.setattr(holds, "undecided_exceptions", lambda case, checks: [])
        shop.request(shop.sell(), units=1, claimant=claimant)
    shop.wait(days=16)
    assert "unconfirmed" in shop.follow_ups()[0]["detail"]


@pytest.mark.parametrize("act", ["confirms the claimant", "asks"])
def test_the_goods_issue_no_case_in_which_a_person_took_a_hand(shop, act):
    order = shop.sell()
    if act == "asks":
        ask_customer(shop, case := shop.request(order, units=1), "Is it really ours?")
    else:
        case = shop.request(order, units=1, claimant={"customer": "c_17"})
        support, digest = shop.add_person("support").actor, case["proposal"]["digest"]
        confirm_identity(shop.row(case), digest=digest, how="By phone.", by=support)

    receive(shop, order, 1)
    shop.work()

    assert (shop.state(case), shop.paid(order)) == ("proposed", [])
    assert shop.approve(shop.case(case))["state"] == "approved"
