"""Finance hears of a shortfall before refunds meet it, at the cost of very few reads."""

from django.core import mail

from refunddesk.worker import runner
from workflows import outbox
from workflows.job_kinds import Queue


def issue(shop, count, available):
    cases = [shop.request(payment=shop.charge(), amount=f"{40 + n}.00") for n in range(count)]
    shop.sandbox.set_available(available)
    return cases


def reads(shop):
    return shop.sandbox.request_counts().get("GET /v1/balance", 0)


def test_a_shortfall_is_seen_before_the_first_refund_and_ends_when_funds_come(shop):
    cases = issue(shop, 3, available=9000)
    runner.run(outbox.lease(Queue.SENDING))
    (low,) = shop.follow_ups()
    assert (low["kind"], low["owner"]) == ("low_balance", "finance")
    assert "90.00 USD available, and refunds in flight need 123.00 USD" in low["detail"]

    shop.work()
    assert ([shop.state(c) for c in cases].count("submitted"), reads(shop)) == (1, 1)
    shop.wait(minutes=5)
    assert "Add at least 33.00 USD" in shop.follow_ups()[0]["detail"]
    assert [m.to for m in mail.outbox if "too low" in m.subject] == [[shop.finance.actor.name]]

    shop.sandbox.set_available(50_000)
    shop.wait(minutes=5, rounds=2)
    assert ({shop.state(case) for case in cases}, shop.follow_ups()) == ({"verified"}, [])


def test_refunds_share_a_reading_until_they_have_used_it_up(shop):
    charges = [shop.charge() for _ in range(3)]
    shop.sandbox.set_available(10_000)
    for charge, expected in zip(charges, [(1, []), (1, []), (2, ["low_balance"])], strict=True):
        shop.request(payment=charge, amount="40.00")
        shop.work()
        assert (reads(shop), shop.kinds()) == expected


def test_a_key_that_cannot_see_the_balance_still_refunds(shop):
    shop.sandbox.add_api_key(shop.sandbox.api_key, hidden=["balance"])
    cases = issue(shop, 2, available=9000)
    shop.work()
    assert ({shop.state(case) for case in cases}, shop.kinds(), reads(shop)) == (
        {"verified"},
        [],
        1,
    )
