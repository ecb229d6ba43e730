"""Three days at a shop in New York, in which each of the dashboard's figures has a known answer."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from refunddesk.finance.import_reports import Reading, reconcile_file
from tests.shop import POLICY, Shop, body, charge_of
from workflows.review.failed_refunds import close_unpaid
from workflows.review.reopen import reopen
from workflows.review.revise import revise

START = datetime(2031, 1, 31, 14, tzinfo=UTC)  # 09:00 there
HEADER = "balance_transaction_id,created_utc,currency,gross,fee,reporting_category,source_id\n"


def refund_id(shop, order):
    return shop.sandbox.payment(charge_of(order)).refunds[0].id


def import_report(shop, folder, *rows):
    """Each row is a refund's id, its amount, and its time."""
    lines = [
        f"txn_{at:%j%H%M},{at:%F %T},usd,-{amount},0,refund,{refund}\n"
        for refund, amount, at in rows
    ]
    path = folder / "balance.csv"
    path.write_text(HEADER + "".join(lines))
    return reconcile_file(path, shop.connection, Reading(), name=path.name, by=shop.operator).report


def tell(sandbox, clock, folder):
    clock.move_to(START)
    shop = Shop(sandbox, clock, timezone="America/New_York")
    shop.publish(POLICY + "risk: {lookalike_hours: 1}\n")
    first, second = _january(shop)
    _february(shop, first, second)
    shop.report = import_report(
        shop,
        folder,
        (refund_id(shop, first), "100.00", START + timedelta(hours=3)),
        (refund_id(shop, first), "100.00", START + timedelta(hours=30)),  # posted twice
        (shop.outside, "7.00", timezone.now()),
    )
    shop.work()
    return shop


def _january(shop):
    first, second = shop.sell(), shop.sell()
    paid = shop.request(first)  # issued: 100.00
    shop.wait(minutes=2)
    body(shop.agent.post(f"refunds/{paid['id']}/withdraw/"), 409)
    shop.request(first)  # refused: nothing is left
    shop.request(second, claimant={"customer": "c_99", "verified_by": "signed_in"})  # refused

    approved = shop.hold(second, units=1)
    rejected = shop.hold(second, units=1)  # and it looks like the one before
    shop.wait(minutes=10)
    shop.approve(approved)  # 50.00, after 10 minutes
    shop.work()
    shop.wait(minutes=100)
    body(shop.reviewer.decide(rejected, "reject", note="Twice."), 201)  # after 110 minutes
    shop.clock.move_to(START + timedelta(hours=14, minutes=30))  # 1 February, but not there
    shop.request(second, by=shop.helper, units=1)  # refused: it was rejected
    shop.work()
    shop.approved, shop.rejected = approved, rejected
    return first, second


def _february(shop, first, second):
    shop.clock.move_to(START + timedelta(days=1))
    reviewer = shop.reviewer.actor
    for _ in range(2):  # the first mug completes nothing; the second, a refund of a day ago
        mug = {"order": first["reference"], "lines": [{"line": "1", "quantity": 1}]}
        body(shop.agent.post("returns/", mug, key=str(timezone.now())), 201)
    shop.sandbox.set_refund_status(refund_id(shop, second), "failed")
    shop.outside = shop.sandbox.dashboard_refund(shop.charge(), 700).id
    dispute = shop.sandbox.open_dispute(charge_of(first), 2500)
    shop.sandbox.open_dispute(shop.charge())  # never refunded
    shop.deliver()
    shop.work()
    close_unpaid(shop.row(shop.approved), note="Paid in cash.", by=shop.finance.actor)
    shop.sandbox.set_dispute_status(dispute, "won")
    shop.deliver()
    shop.work()

    case = reopen(shop.row(shop.rejected), note="Two mugs.", by=reviewer)
    revise(case, digest=case.proposal.digest, amount_minor=2000, by=reviewer)
    shop.wait(hours=37)  # escalated, with a quarter of its time left
