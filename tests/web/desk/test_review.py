"""Reading a case, and deciding it."""

from datetime import timedelta

import pytest

from tests.shop import POLICY, Shop, charge_of
from tests.web.desk.visitor import Visitor

TWO_PEOPLE = """
  rules:
    - name: large
      when: {amount_over: ["60.00 USD"]}
      require: [{role: reviewer}, {role: finance}]
"""


def test_the_screen_shows_all_that_the_decision_rests_on(shop, reviewer):
    order = shop.sell(
        "500.00", lines=[{"id": "1", "title": "Mug", "quantity": 10, "unit_price": "50"}]
    )
    charge = charge_of(order)
    shop.request(order, units=1)
    shop.work()
    shop.sandbox.dashboard_refund(charge, 700)
    shop.sandbox.open_dispute(charge, inquiry=True)
    shop.deliver()
    shop.work()
    shop.hold(order, amount="3.00")
    case = shop.hold(order, units=2, customer_statement="Too blue", agent_summary="Wants green")

    page = reviewer.review(case)

    assert page.offers(f"Approve partial refund of {case['proposal']['amount']} USD to {charge}")
    for words in (
        "Requested 2 \N{MULTIPLICATION SIGN} Mug",
        "Why it is held The customer's bank has opened an inquiry",
        "The breakdown 2 x Mug 100.00 USD",
        "standard, version 1 Ask within 30 days",
        "Captured 500.00 USD Refunded -57.00 USD Remains 443.00 USD",
        "Bypassed approval",
        "Disputes 500.00 USD",
        "Other open cases on this order 3.00 USD",
        "The customer's words not verified Too blue",
        "The agent's summary its own reading Wants green",
        "The claimant is the customer, signed in.",
        "Still needs One reviewer Assigned to You",
        "Open questions Will a refund settle the bank's inquiry?",
        "no chargebacks, 2 other cases for 53.00 USD",
        "helper: Requested the refund.",
        case["customer_message"],
    ):
        assert words in page.text


def test_approving_twice_pays_once_and_the_page_follows_it_to_verified(shop, reviewer):
    order = shop.sell()
    case = shop.hold(order)
    page = reviewer.review(case)

    approved = page.press("Approve full refund")
    assert "data-reload" in approved.html
    assert "This case is approved. No other case is waiting" in page.press("Approve").text
    approved.press("Add the note", text="Fine by me")
    before = reviewer.open(f"{page.path}progress/").response.json()
    shop.work()
    refund = shop.sandbox.payment(charge_of(order)).refunds[0]
    shop.sandbox.set_refund_status(refund.id, "succeeded", trace_number="74012345")
    shop.deliver()
    shop.work()

    done = reviewer.review(case)
    assert shop.paid(order) == [10000]
    assert reviewer.open(f"{page.path}progress/").response.json() != before
    assert "data-reload" not in done.html
    assert not any([done.offers("Approve"), done.leads_to("Reject"), done.leads_to("Withdraw")])
    for words in ("Fine by me", "We have refunded 100.00 USD", "by the number 74012345"):
        assert words in done.text
    assert f"{shop.reviewer.actor.name}: Approved it." in done.text


def test_a_rejection_needs_a_reason_and_a_withdrawal_none(shop, reviewer):
    order = shop.sell()
    rejected, withdrawn = shop.hold(order, units=1), shop.hold(order, units=2)
    form = reviewer.review(rejected).follow("Reject")

    assert form.press("Reject the request", note=" ").status == 400
    onward = form.press("Reject the request", note="Worn")
    assert "50.00 USD for c17@example.com is rejected. This is the next case." in onward.text
    assert form.press("Reject the request", note="Worn").status == 200  # a double click
    onward.follow("Withdraw").press("Withdraw the request")
    shop.work()

    assert [d["note"] for d in shop.case(rejected)["decisions"]] == ["Worn"]
    assert (shop.state(rejected), shop.state(withdrawn)) == ("rejected", "withdrawn")
    assert shop.paid(order) == []


def test_what_comes_too_late_says_so_and_shows_what_was_typed(shop, reviewer):
    case = shop.hold(shop.sell())
    forms = [reviewer.review(case).follow(label) for label in ("Withdraw", "Reject")]
    shop.approve(case, by=shop.add_person("reviewer", name="other"))
    shop.work()

    assert "a refund cannot be undone" in forms[0].press("Withdraw").text
    late = forms[1].press("Reject", note="A long explanation").text
    assert "This case is already verified. What you typed was not saved: A long explanation" in late


def test_a_stale_tab_approves_nothing_and_shows_what_changed(shop, reviewer):
    order = shop.sell()
    case = shop.hold(order)
    stale = reviewer.review(case)
    shop.sandbox.dashboard_refund(charge_of(order), 3000)
    shop.deliver()
    shop.work()

    fresh = stale.press("Approve full refund of 100.00 USD")

    assert shop.case(case)["decisions"] == []
    assert "The proposal is now version 2, of 70.00 USD." in fresh.text
    assert "The amount was 100.00 USD, and is now 70.00 USD." in fresh.text
    assert fresh.offers("Approve partial refund of 70.00 USD")


def test_a_late_click_finds_the_proposal_expired(shop, reviewer):
    shop.publish(POLICY.replace("48h", "1h"))
    case = shop.hold(shop.sell())
    page = reviewer.review(case)
    shop.clock.shift(timedelta(hours=2))

    assert not reviewer.review(case).offers("Approve")
    assert "This proposal has expired. Nothing was paid." in page.press("Approve").text
    assert shop.state(case) == "expired"


def test_a_quorum_shows_who_has_approved_and_who_still_must(shop, reviewer, finance):
    shop.publish(POLICY + TWO_PEOPLE)
    case = shop.hold(shop.sell())
    assert "Still needs One reviewer and one person from finance" in reviewer.review(case).text

    half = reviewer.review(case).press("Approve")

    assert (
        f"Approved by {shop.reviewer.actor.name} Still needs One person from finance" in half.text
    )
    assert not half.offers("Approve")
    finance.review(case).press("Approve")
    assert shop.state(case) == "approved"


@pytest.mark.parametrize(
    ("role", "limits", "why"),
    [
        ("support", [], "needs the role reviewer"),
        ("reviewer", ["20.00 USD"], "100.00 USD is over your limit of 20.00 USD."),
        ("reviewer", ["900.00 EUR"], "You have no limit in USD."),
    ],
)
def test_without_authority_there_is_a_reason_and_no_button(shop, role, limits, why):
    case = shop.hold(shop.sell())
    junior = Visitor(shop.add_person(role, name="junior", limits=limits))

    page = junior.review(case)
    forged = junior.forge(f"{page.path}approve/", digest=case["proposal"]["digest"])

    assert (why in page.text, page.offers("Approve")) == (True, False)
    assert (forged.status, why in forged.text, shop.state(case)) == (403, True, "proposed")


def test_the_button_names_what_is_not_a_plain_refund(shop, reviewer):
    credit = shop.hold(shop.sell(), destination="store_credit")
    assert reviewer.review(credit).offers("Approve full store credit of 100.00 USD")
    authorised = shop.hold(payment=shop.charge(captured=0))
    assert reviewer.review(authorised).offers("Approve full release of 100.00 USD held on ch_")


def test_a_case_without_a_proposal_can_be_read(shop, reviewer):
    refused = shop.request(shop.sell(), claimant={"customer": "someone_else"})
    assert "Why it was refused The claimant is not the customer" in reviewer.review(refused).text
    charge = shop.charge()
    shop.sandbox.set_outage(True)
    waiting = reviewer.review(shop.request(payment=charge))
    assert ("The gateway did not answer" in waiting.text, waiting.offers("Approve")) == (
        True,
        False,
    )


def test_times_are_in_the_merchants_zone(db, clock, sandbox):
    shop = Shop(sandbox, clock, timezone="Asia/Tokyo")
    page = Visitor(shop.reviewer).review(shop.hold(shop.sell()))
    assert ", 18:00" in page.text  # the clock starts at 09:00 UTC
