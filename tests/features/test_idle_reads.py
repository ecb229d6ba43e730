"""Stripe limits an account's reads by the month, and shares that limit with the shop."""

from datetime import timedelta

import pytest
from django.utils import timezone

from refunddesk.operations import doctor
from refunddesk.worker import runner, sweep
from refunds.models import Payment
from sandbox.stripe.records import Charge
from workflows import outbox
from workflows.job_kinds import Queue
from workflows.models import Job

LIMIT = 3000


def run_for(shop, **duration):
    """Let the clock jump from each job to the next, which run when they asked to."""
    end = timezone.now() + timedelta(**duration)
    sweep.sweep()
    while (job := Job.all_merchants.filter(due_at__lte=end).order_by("due_at").first()) is not None:
        shop.clock.shift(max(job.due_at - timezone.now(), timedelta(0)))
        runner.run(outbox.lease(Queue(job.queue)))
    shop.clock.shift(max(end - timezone.now(), timedelta(0)))


def reads(shop):
    return sum(n for route, n in shop.sandbox.request_counts().items() if route.startswith("GET"))


def reads_a_month(shop):
    """Measure a whole day, once the daily pull has begun and the last news has grown old."""
    run_for(shop, hours=3)
    shop.clock.shift(timedelta(days=1))
    run_for(shop, hours=6)
    before = reads(shop)
    run_for(shop, days=1)
    return (reads(shop) - before) * 31


def hide(shop, *resources):
    shop.sandbox.add_api_key(shop.sandbox.api_key, hidden=resources)


@pytest.mark.parametrize(
    "hidden",
    [(), ("events",), ("events", "customers", "invoices", "balance", "balance_transactions")],
)
def test_an_idle_connection_with_thirty_authorisations_stays_under_the_limit(shop, hidden):
    hide(shop, *hidden)
    for _ in range(30):
        shop.charge(captured=0)
    assert 1000 < reads_a_month(shop) < LIMIT
    assert Payment.of(shop.merchant).filter(status="authorised").count() == 30


def test_a_refund_that_waits_for_funds_is_polled_within_the_limit(shop):
    case = shop.request(payment=shop.charge(), amount="40.00")
    shop.sandbox.set_available(0)
    assert reads_a_month(shop) < LIMIT
    assert (shop.state(case), shop.kinds()) == ("submitted", ["low_balance"])
    shop.sandbox.set_available(50_000)
    run_for(shop, minutes=21)
    assert shop.state(case) == "verified"


def test_a_refund_in_doubt_is_looked_for_within_the_limit(shop):
    shop.sandbox.add_fault("error_before")
    shop.request(payment=shop.charge(), amount="40.00")
    assert reads_a_month(shop) < LIMIT
    assert shop.kinds() == ["unknown_outcome"]


def test_a_revoked_key_is_tried_within_the_limit_and_found_to_work_again(shop):
    shop.sandbox.revoke_api_key()
    assert reads_a_month(shop) < LIMIT
    shop.sandbox.restore_api_key()
    run_for(shop, hours=1)
    assert shop.kinds() == []


@pytest.mark.parametrize(("hidden", "minutes"), [((), 21), (("events",), 101)])
def test_a_quiet_connection_finds_what_happens_to_old_payments(shop, hidden, minutes):
    hide(shop, *hidden)
    long_ago = timezone.now() - timedelta(days=200)
    refunded, disputed = shop.charge(created=long_ago), shop.charge(created=long_ago)
    held = shop.charge(captured=0)
    shop.sandbox.add_fault("succeeds_then_fails")
    case = shop.request(payment=shop.charge(), amount="40.00")
    run_for(shop, hours=3)
    assert shop.state(case) == "verified"

    shop.sandbox.dashboard_refund(refunded, 2500)
    shop.sandbox.open_dispute(disputed)
    shop.sandbox.cancel_payment(held)
    shop.sandbox.settle()
    new = shop.charge()
    run_for(shop, minutes=minutes)
    mirror = {payment.reference: payment for payment in Payment.of(shop.merchant)}
    assert (mirror[refunded].refunded_minor, mirror[disputed].disputed_minor) == (2500, 10_000)
    assert (mirror[held].status, mirror[new].status) == ("cancelled", "captured")
    assert shop.state(case) == "failed"


def test_a_list_that_failed_after_an_event_is_read_in_the_next_round(shop, monkeypatch):
    run_for(shop, hours=1)
    charge = shop.charge()
    with monkeypatch.context() as patch:
        patch.setattr(Charge, "fields", lambda charge: {})  # no amount, so unreadable
        shop.work(sync=True)
    assert not Payment.of(shop.merchant).exists()
    shop.work(sync=True)
    assert Payment.of(shop.merchant).get().reference == charge


def test_news_quickens_the_sync(shop):
    run_for(shop, hours=1)
    shop.charge()
    shop.work(sync=True)
    charge = shop.charge()
    run_for(shop, seconds=151)
    assert Payment.of(shop.merchant).filter(reference=charge).exists()


def test_a_period_that_was_set_is_kept_and_doctor_says_what_it_costs(shop, settings):
    settings.SYNC, settings.SYNC_IS_FIXED = timedelta(seconds=60), True
    run_for(shop, seconds=630)
    assert shop.sandbox.request_counts()["GET /v1/refunds"] == 11
    assert any("every 60 seconds" in found.text for found in doctor.check_connections())


def test_doctor_says_when_the_key_cannot_read_events(shop):
    assert not any("events" in found.text for found in doctor.check_connections())
    hide(shop, "events")
    assert any("cannot read events" in found.text for found in doctor.check_connections())
