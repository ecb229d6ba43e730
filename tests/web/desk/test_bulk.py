"""Only what is held for authority, limits or an approval rule can be approved in bulk."""

import pytest

from refunddesk.bulk import bulk_approval
from refunddesk.verification import verify
from refunds.models import Case
from tests.factories import days_ago
from tests.shop import POLICY, charge_of
from tests.web.desk.test_batches import upload
from tests.web.desk.visitor import Visitor
from workflows.review import decisions

RULES = """  rules:
    - {name: large, when: {amount_over: ["150.00 USD"]}, require: [{role: reviewer}]}
risk: {order_flags: [fraud], lookalike_hours: 24}
"""


def tick(case):
    return f"{case['id']}:{case['proposal']['digest']}"


def refunded_at_the_dashboard(shop):
    order = shop.sell()
    case = shop.hold(order, amount="10.00")
    shop.sandbox.dashboard_refund(charge_of(order), 1200)
    shop.deliver()
    shop.work()
    return shop.case(case)


def lookalike(shop):
    shop.request(shop.sell())
    return shop.hold(shop.sell())


def changed(shop):
    case = shop.hold(order := shop.sell())
    shop.agent.post("orders/", order | {"flags": ["gift"]})
    shop.work()
    return shop.case(case)


BY_ITSELF = {
    "12.00 USD was refunded outside": refunded_at_the_dashboard,
    "flagged: fraud": lambda shop: shop.hold(shop.sell(flags=["fraud"])),
    "has verified the claimant": lambda shop: shop.hold(shop.sell(), claimant={"customer": "c_17"}),
    "names no claimant": lambda shop: shop.hold(shop.sell(), claimant={}),
    "another request like this": lookalike,
    "Asked 197 days": lambda shop: shop.hold(
        shop.sell(placed_at=days_ago(200), delivered_at=days_ago(197))
    ),
    "The order was changed": changed,
}


@pytest.mark.parametrize("why", BY_ITSELF)
def test_what_needs_a_look_is_not_offered_and_is_refused_if_sent(shop, reviewer, why):
    shop.publish(POLICY + RULES)
    case = BY_ITSELF[why](shop)

    queue = reviewer.open("/", tab="held")
    results = [reviewer.forge(path, case=tick(case)) for path in ("/bulk/", "/bulk/approve/")]

    assert (tick(case) in queue.html, "Open by itself" in queue.text) == (False, True)
    assert [why in result.text for result in results] == [True, True]
    assert shop.state(case) == "proposed"
    assert shop.approve(case)["state"] == "approved"


def test_authority_limits_and_approval_rules_go_in_bulk(shop, reviewer):
    shop.publish(POLICY + RULES.replace("150.00", "80.00").replace(", lookalike_hours: 24", ""))
    small = shop.add_client("small", per_refund=["5.00 USD"], per_day=["5.00 USD"])
    cases = [
        shop.hold(shop.sell(), units=1),
        shop.request(shop.sell(), units=1, by=small),
        shop.request(shop.sell()),
    ]
    assert [c["code"] for c in cases] == ["client_authority", "per_refund_limit", "approval_rule"]
    queue = reviewer.open("/", tab="held")
    assert all(tick(case) in queue.html for case in cases)

    assert "You approved 3" in reviewer.forge("/bulk/approve/", case=[*map(tick, cases)]).text
    shop.verify()


def test_verify_notices_an_exception_that_was_approved_in_bulk(shop, reviewer, monkeypatch):
    in_bulk, by_itself = (shop.hold(shop.sell(), claimant={"customer": "c_17"}) for _ in range(2))
    monkeypatch.setattr(decisions, "why_not_in_bulk", lambda *arguments: "")
    reviewer.forge("/bulk/approve/", case=tick(in_bulk))
    shop.approve(by_itself)

    (found,) = verify(shop.merchant)

    assert (found.check, found.subject) == ("approval_basis", in_bulk["id"])
    assert found.detail == "It was approved in bulk, though it was held by identity."


def test_an_honest_file_goes_in_bulk_but_not_a_row_refunded_since(shop, reviewer):
    orders, support = [shop.sell() for _ in range(3)], Visitor(shop.add_person("support"))
    rows = [f"{order['reference']},10,goodwill" for order in orders]
    path = upload(support, "\n".join(["order,amount,reason", *rows])).path
    shop.work()
    support.open(path).press("Request 3 refunds")
    shop.work()
    ticks = [f"{case.pk}:{case.proposal.digest}" for case in Case.of(shop.merchant)]
    preview = reviewer.open("/", tab="held").press("Review the ticked", case=ticks)
    shop.sandbox.dashboard_refund(charge_of(orders[0]), 1000)

    result = preview.press("Approve 3 cases", case=ticks)
    shop.work()

    assert "You approved 2 cases" in result.text
    assert [shop.paid(order) for order in orders] == [[1000]] * 3
    shop.verify()


def test_a_dry_run_says_which_rows_cannot_go_in_bulk(shop, finance):
    path = upload(finance, f"order,amount\n{shop.sell()['reference']},10\n").path
    shop.work()
    assert "It cannot be approved in bulk. This reason does not" in finance.open(path).text


def test_the_facts_under_the_lock_decide_and_not_the_stored_ones(shop, reviewer, monkeypatch):
    case = shop.hold(shop.sell(), claimant={"customer": "c_17"})
    monkeypatch.setattr(bulk_approval, "require_clean", lambda case, by: None)
    assert "Open this one by itself" in reviewer.forge("/bulk/approve/", case=tick(case)).text
    assert shop.state(case) == "proposed"


def test_nothing_goes_in_bulk_while_its_gateway_is_silent(shop, reviewer):
    cases = [shop.hold(shop.sell()) for _ in range(2)]
    shop.sandbox.add_fault("dropped", on="read", times=None)

    result = reviewer.forge("/bulk/approve/", case=[*map(tick, cases)])

    assert result.text.count("The gateway did not answer") == 2
    assert [shop.state(case) for case in cases] == ["proposed"] * 2


def test_what_there_was_no_time_for_is_offered_again(shop, reviewer, monkeypatch):
    cases = [shop.hold(shop.sell()) for _ in range(2)]
    monkeypatch.setattr(bulk_approval, "MAX_SECONDS", -1)

    reviewer.forge("/bulk/approve/", case=[*map(tick, cases)]).press("Approve the other 1")

    assert [shop.state(case) for case in cases] == ["approved"] * 2
