"""A dispute from its first sight to its outcome."""

from datetime import datetime, timedelta

import pytest

from connectors.connector import NotPermitted, Unreachable
from connectors.kinds import GATEWAYS
from tests.books import Books
from tests.features.disputes.stories import Disputed, submit_automatically, text_of
from tests.web.desk.visitor import Visitor

at_each_gateway = pytest.mark.parametrize("kind", ["stripe", "paypal", "square"])


def dispute_mail(mailoutbox):
    return [mail for mail in mailoutbox if mail.subject.endswith(": Dispute")]


@at_each_gateway
def test_a_person_answers_it_and_a_loss_goes_to_finance_and_the_ledger(shop, kind):
    dispute = Disputed(shop).learn()
    assert (dispute.stage, dispute.given, dispute.task["owner"]) == ("compiled", [], "finance")
    due_at = dispute.row.due_at
    assert datetime.fromisoformat(dispute.task["due_at"]) == due_at
    assert shop.request(dispute.order)["code"] == "no_open_dispute"

    stale = dispute.finance.follow_up("Dispute").follow("Read the evidence")
    words = "The buyer signed for it."
    unsaved = stale.press("Submit", statement=words)
    assert "Your words are not in the file yet" in unsaved.text
    assert words in unsaved.text
    fresh = stale.press("Put them in the file", statement=words)
    assert "The evidence has changed" in stale.press("Submit", statement=words).text
    assert words in text_of(dispute.file)
    fresh.press("Submit", statement=words)
    dispute.learn()
    assert "already answered" in fresh.press("Submit", statement=words).text
    assert (dispute.stage, len(dispute.given)) == ("submitted", 1)
    assert datetime.fromisoformat(dispute.task["due_at"]) > due_at

    dispute.move("lost")
    assert (dispute.task["kind"], dispute.task["owner"]) == ("dispute_lost", "finance")
    assert Books(shop.merchant).balances()["disputes"] == "100.00"
    assert "100.00 USD is booked as a chargeback" in dispute.page.text
    assert (shop.request(dispute.order)["verdict"], shop.paid(dispute.order)) == ("refused", [])
    shop.verify()


@at_each_gateway
def test_a_double_claim_is_submitted_only_once_the_merchant_chooses_that(shop, kind):
    dispute = Disputed(shop, "75.00", cents=7500).learn()
    staged = ("staged", 1) if kind == "stripe" else ("compiled", 0)
    assert (dispute.stage, len(dispute.given)) == staged
    assert not dispute.row.response.in_review

    admin = Visitor(shop.add_person("admin"))
    assert dispute.finance.forge("/finance/disputes/", automatic="on").status == 403
    admin.open("/finance/disputes/").press("Save", automatic="on")
    dispute.learn()
    assert (dispute.stage, len(dispute.given)) == ("submitted", 1)
    assert dispute.row.response.in_review
    assert "Switched on the automatic submission" in admin.open("/settings/history/").text

    dispute.move("won")
    assert (shop.follow_ups(), shop.payment(dispute.order)["refundable"]) == ([], "25.00")
    shop.verify()


@pytest.mark.parametrize("kind", ["paypal"])  # which shows no deadline meanwhile
def test_an_answer_given_at_the_gateway_stops_the_reminders_until_it_asks_again(
    shop, kind, mailoutbox
):
    dispute = Disputed(shop).learn()
    due_at = dispute.row.due_at
    dispute.move("under_review")
    assert (dispute.stage, dispute.page.offers("Submit")) == ("in_review", False)
    mailoutbox.clear()
    shop.clock.move_to(due_at - timedelta(days=2))
    shop.work()
    assert dispute_mail(mailoutbox) == []

    dispute.move("needs_response")
    assert (dispute.stage, len(dispute_mail(mailoutbox))) == ("compiled", 1)
    assert datetime.fromisoformat(dispute.task["due_at"]) == dispute.row.due_at


@pytest.mark.parametrize(("refunded", "cents"), [("50.00", 5000), ("75.00", 10000)])
def test_what_may_be_about_an_unrefunded_part_is_left_to_a_person(shop, refunded, cents):
    submit_automatically(shop)
    dispute = Disputed(shop, refunded, cents=cents).learn()
    assert (dispute.stage, dispute.given[0]["submissions"]) == ("staged", 0)
    assert "twice" not in dispute.given[0]["text"]


def test_its_owner_is_reminded_twice_and_told_when_the_deadline_has_passed(shop, mailoutbox):
    dispute = Disputed(shop).learn()
    due_at, counts = dispute.row.due_at, []
    for hours in (73, 71, 25, 23, 1, -1, -48):
        shop.clock.move_to(due_at - timedelta(hours=hours))
        shop.work()
        counts.append(len(dispute_mail(mailoutbox)))
    assert counts == [1, 2, 2, 3, 3, 4, 4]
    *_, reminder, last = dispute_mail(mailoutbox)
    assert reminder.to == [shop.finance.actor.name]
    assert f"Answer by {due_at:%d %b %Y, %H:%M} UTC." in reminder.body
    assert "The deadline passed" in last.body


def test_a_refund_that_fails_is_never_claimed_to_the_bank(shop):
    dispute = Disputed(shop, "100.00").learn()
    assert "We refunded 100.00 USD" in dispute.given[0]["text"]
    dispute.page.press("Submit")
    (refund,) = shop.sandbox.payment(dispute.charge).refunds
    shop.sandbox.set_refund_status(refund.id, "failed", reason="declined")

    shop.work()  # with no webhook

    (held,) = dispute.given
    assert (dispute.stage, held["submissions"], "refunded" in held["text"]) == ("staged", 0, False)
    assert refund.id not in text_of(dispute.file)
    assert "the released file was held back" in dispute.page.text


def test_a_refund_that_ends_an_inquiry_enters_the_file_and_a_chargeback_is_a_new_round(shop):
    dispute = Disputed(shop, inquiry=True).learn()
    assert Books(shop.merchant).balances() == {}
    shop.approve(shop.hold(dispute.order, amount="40.00"))
    dispute.learn()
    assert "We refunded 40.00 USD" in dispute.given[0]["text"]
    dispute.page.press("Submit")
    dispute.learn()

    dispute.move("needs_response")

    assert (dispute.stage, dispute.given[0]["submissions"]) == ("staged", 1)
    assert dispute.task["detail"].startswith("A chargeback")


def test_a_lost_appeal_goes_to_finance_again(shop):
    dispute = Disputed(shop).learn()
    dispute.page.press("Submit")
    dispute.learn().move("lost")
    dispute.move("appeal_needs_response")
    assert (dispute.task["kind"], dispute.stage) == ("dispute", "staged")
    dispute.move("lost")
    assert dispute.task["kind"] == "dispute_lost"
    assert Books(shop.merchant).balances()["disputes"] == "100.00"


def test_a_lost_reply_does_not_submit_twice(shop, kind, monkeypatch):
    answer = GATEWAYS[kind].answer_dispute

    def unheard(*arguments, **options):
        monkeypatch.undo()
        answer(*arguments, **options)
        raise Unreachable("No reply.")

    submit_automatically(shop)
    dispute = Disputed(shop, "100.00")
    monkeypatch.setattr(GATEWAYS[kind], "answer_dispute", unheard)
    assert dispute.learn().stage in ("submitting", "submitted")
    shop.wait(minutes=10)
    (given,) = dispute.given
    assert (dispute.stage, given["submissions"]) == ("submitted", 1)


def test_a_key_that_may_not_answer_tells_the_owner_and_does_not_stop_refunds(
    shop, monkeypatch, mailoutbox
):
    def refuse(*arguments, **options):
        raise NotPermitted("The key may not write disputes.")

    dispute = Disputed(shop).learn()
    monkeypatch.setattr(GATEWAYS["stripe"], "answer_dispute", refuse)
    dispute.page.press("Submit")
    shop.work()
    assert "answer there by hand" in dispute_mail(mailoutbox)[-1].body
    assert (dispute.stage, shop.kinds()) == ("compiled", ["dispute"])

    monkeypatch.undo()
    dispute.page.press("Submit")
    assert dispute.learn().stage == "submitted"


@pytest.mark.parametrize("kind", ["shopify"])
def test_where_the_api_takes_no_evidence_the_owner_gets_the_file_and_the_link(shop, kind):
    submit_automatically(shop)
    dispute = Disputed(shop, "100.00").learn()
    page = dispute.page
    assert "upload it in the gateway's dashboard" in dispute.task["detail"]
    assert dict(page.links)["Open it at the gateway"].count("/orders") == 1
    assert "repay the customer twice" in text_of(dispute.file)
    assert "only in its dashboard" in dispute.finance.forge(page.path, do="submit").text
    page.press("I answered it there")
    assert (dispute.learn().stage, dispute.given) == ("answered", [])


def test_conceding_sends_nothing_and_can_be_undone_by_finance_alone(shop):
    dispute = Disputed(shop, "100.00").learn()
    path = dispute.page.path
    assert Visitor(shop.reviewer).forge(path, do="concede").status == 403
    conceded = dispute.page.press("We will not contest it")
    submit_automatically(shop)
    assert (dispute.learn().stage, dispute.given[0]["submissions"]) == ("conceded", 0)

    assert Visitor(shop.reviewer).forge(path, do="resume").status == 403
    conceded.press("Take it up again")
    assert dispute.learn().stage == "submitted"


def test_the_list_names_the_orders_customer_if_the_payment_has_none(shop):
    dispute = Disputed(shop, order=shop.sell(charge=shop.charge(email=None))).learn()

    assert "c17@example.com" in dispute.finance.open("/finance/disputes/").text
