"""A clock that was fast for a moment must not make later reads count for less."""

from contextlib import contextmanager
from datetime import timedelta

import pytest

from core.read_order import begin_read
from workflows.confirm import mirror, payment_reads
from workflows.connections import gateway_of

pytestmark = pytest.mark.also_sqlite

DAY = timedelta(days=1)


@contextmanager
def a_day_fast(clock):
    clock.shift(DAY)
    yield
    clock.shift(timedelta(seconds=15) - DAY)


def paid_case(shop):
    order = shop.sell()
    case = shop.request(order)
    shop.work()
    shop.sandbox.take_events()
    assert shop.state(case) == "verified"
    return order["payments"][0]["reference"], case


@pytest.mark.parametrize("kind", ["stripe", "shopify"])
def test_a_failure_is_seen_after_a_read_by_a_fast_clock(shop):
    charge, case = paid_case(shop)
    with a_day_fast(shop.clock):
        payment_reads.read(shop.connection, charge)

    shop.sandbox.set_refund_status(shop.sandbox.refunds()[0].id, "failed")
    shop.deliver()
    shop.work()

    assert (shop.state(case), shop.kinds()) == ("failed", ["refund_failed"])
    assert "We have refunded" not in shop.case(case)["customer_message"]


def test_a_slow_read_by_a_fast_clock_does_not_undo_a_later_one(shop):
    charge = shop.charge()
    shop.sandbox.dashboard_refund(charge, 3000)
    shop.sandbox.set_refund_status(shop.sandbox.refunds()[0].id, "requires_action")
    with a_day_fast(shop.clock):
        began, old = begin_read(), gateway_of(shop.connection).read_payment(charge)
    shop.sandbox.set_refund_status(shop.sandbox.refunds()[0].id, "succeeded")
    payment = payment_reads.read(shop.connection, charge)

    mirror.store(mirror.Reading(shop.connection, old, began))

    assert payment.refunds.get().status == "succeeded"
