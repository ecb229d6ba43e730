"""Store credit at a gateway is money: given at most once, and verified by a read."""

import pytest

from core.errors import Conflict
from refunddesk.presentation.case_wording import TEST
from refunds.models import LegKind
from tests.shop import POLICY, body, charge_of
from tests.workflows.test_stopping import in_time_that_is_lost
from workflows.review import failed_refunds
from workflows.submit import unknown_outcome
from workflows.submit.without_gateway import confirm_payout, record_payout


@pytest.fixture
def order(shop):
    shop.connect(store_credit="on")
    return shop.sell(charge=shop.charge(customer="cus_17"))


def credited(shop, order, fault=None, **fields):
    if fault:
        shop.sandbox.add_fault(fault)
    case = shop.request(order, destination="store_credit", **fields)
    shop.approve(case)
    shop.work()
    return case


def given(shop, order):
    return shop.sandbox.credits(charge_of(order))


def test_it_goes_to_the_customers_balance_with_its_bonus(shop, order):
    shop.publish(POLICY + "store_credit: {bonus: 10%}")
    case = credited(shop, order)

    assert (shop.state(case), given(shop, order), shop.paid(order)) == ("verified", [11000], [])
    assert shop.journal()[-1] == ("store_credit", -11000)
    assert shop.payment(order)["refundable"] == "0.00"
    leg = shop.row(case).legs.get()
    assert leg.gateway_reference == leg.entry.gateway_reference != ""
    assert "cus_17" not in str(leg.submissions.get().parameters)
    shop.verify()


def test_a_merchant_who_keeps_store_credit_elsewhere_is_asked_to_grant_it(shop, order):
    shop.connect(store_credit="off")
    assert (shop.state(credited(shop, order)), shop.sandbox.writes()) == ("submitted", [])
    assert shop.kinds() == ["store_credit"]


@pytest.mark.parametrize(
    ("fault", "calls"), [("lost_reply", 1), ("error_after", 1), ("dropped", 2), ("rate_limit", 2)]
)
def test_it_is_given_once_whatever_becomes_of_the_call(shop, order, fault, calls):
    case = credited(shop, order, fault, units=1)
    shop.wait(minutes=2)
    assert (shop.state(case), given(shop, order)) == ("verified", [5000])
    assert (len(shop.keys_sent()), len(set(shop.keys_sent()))) == (calls, 1)


def test_a_credit_in_doubt_is_owned_and_cannot_be_given_up_once_it_shows(shop, order):
    case = credited(shop, order, "error_then_completes")
    shop.wait(hours=21)
    assert (shop.kinds(), shop.journal()) == (["unknown_outcome"], [])
    assert "store credit" not in shop.case(case)["customer_message"]

    shop.sandbox.settle()
    with pytest.raises(Conflict, match="Nothing is in doubt"):
        unknown_outcome.confirm_not_sent(shop.row(case), by=shop.finance.actor)
    assert (shop.state(case), given(shop, order), shop.kinds()) == ("verified", [10000], [])


def test_a_credit_that_arrives_after_it_was_given_up_pays_its_replacement(shop, order):
    case = credited(shop, order, "error_then_completes")
    shop.wait(hours=21)
    unknown_outcome.confirm_not_sent(shop.row(case), by=shop.finance.actor)
    shop.approve(shop.case(case))
    shop.sandbox.settle()
    shop.work()
    assert (shop.state(case), given(shop, order)) == ("verified", [10000])
    shop.verify()


def test_a_credit_that_a_restore_lost_is_not_given_again(shop, order):
    in_time_that_is_lost(lambda: credited(shop, order))
    case = credited(shop, order)
    assert (shop.state(case), given(shop, order)) == ("failed", [10000])
    assert "already shows 100.00 USD of store credit" in shop.follow_ups()[0]["detail"]


def test_a_key_that_may_not_give_credit_fails_the_case_and_pauses_nothing(shop, order):
    shop.sandbox.add_api_key(shop.sandbox.api_key, write=False)
    case = credited(shop, order)
    assert (shop.state(case), shop.kinds()) == ("failed", ["refund_failed"])

    shop.sandbox.add_api_key(shop.sandbox.api_key)
    failed_refunds.propose_again(
        shop.row(case), paid_as=LegKind.STORE_CREDIT, by=shop.finance.actor
    )
    shop.approve(shop.case(case))
    shop.work()
    assert (shop.state(case), given(shop, order)) == ("verified", [10000])


def test_a_persons_limit_counts_the_bonus(shop, order):
    shop.publish(POLICY + "store_credit: {bonus: 10%}")
    junior = shop.add_person("reviewer", name="junior", limits=["54.99 USD"])
    case = shop.request(order, units=1, destination="store_credit")

    refusal = body(junior.decide(case), 403)["message"]

    assert refusal == "55.00 USD, counting the bonus, is over your limit of 54.99 USD."
    shop.approve(case)
    assert body(junior.decide(shop.hold(order, amount="1.00")), 403)["message"][:9] == "56.00 USD"


def test_the_bonus_is_dropped_when_it_is_paid_by_hand_instead(shop, order):
    shop.publish(POLICY + "store_credit: {bonus: 10%}")
    shop.sandbox.add_api_key(shop.sandbox.api_key, write=False)
    case, finance = credited(shop, order), shop.finance.actor

    failed_refunds.propose_again(shop.row(case), paid_as=LegKind.MANUAL, by=finance)
    shop.approve(shop.case(case))
    shop.approve(shop.case(case), shop.finance)
    shop.work()
    leg = shop.row(case).proposal.legs.get()
    record_payout(shop.row(case), leg.pk, reference="SEPA-1", by=finance)
    confirm_payout(shop.row(case), leg.pk, reference="SEPA-1", by=shop.add_person("admin").actor)

    assert shop.case(case)["customer_message"].startswith(f"{TEST} We have paid 100.00 USD back")
    assert shop.journal()[-1] == ("manual_payouts", -10000)
    shop.verify()
