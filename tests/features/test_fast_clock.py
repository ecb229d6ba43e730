"""Whatever a clock dated while it was a day fast, nothing waits for that day."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone
from limits import RateLimitItemPerSecond

from approvals.clients import client_named
from approvals.staff import Staff
from config.beat import app
from connectors.http.pause import Pause
from connectors.stripe import StripeGateway
from core import rates
from core.models import Merchant
from ledger.models import Report
from refunddesk import heartbeat
from refunddesk.chat.models import ChatPost
from refunddesk.clients import grants
from refunddesk.connection_setup.models import SyncCursor
from refunddesk.finance import pull_reports
from refunddesk.staff import cover
from refunddesk.worker import runner, sweep
from tests.shop import charge_of
from tests.workflows.test_read_order import a_day_fast, paid_case
from workflows import outbox
from workflows.job_kinds import Queue
from workflows.models import Job

pytestmark = pytest.mark.sweeps


class Killed(BaseException):
    pass


def run_what_is_due():
    """Unlike `shop.work`, this leaves every job's time as it was stored."""
    sweep.sweep()
    while job := next(filter(None, map(outbox.lease, Queue)), None):
        runner.run(job)


def test_the_sync_goes_on_and_finds_a_failure_without_webhooks(shop):
    _, case = paid_case(shop)
    with a_day_fast(shop.clock):
        shop.work(sync=True)
    shop.sandbox.set_refund_status(shop.sandbox.refunds()[0].id, "failed")

    run_what_is_due()

    assert shop.state(case) == "failed"
    assert not SyncCursor.of(shop.merchant).filter(seen_until__gt=timezone.now()).exists()


def test_a_refund_issued_meanwhile_is_sent_and_its_undo_time_is_kept(shop):
    Merchant.objects.update(undo_seconds=60)
    issued, approved = shop.sell(), shop.sell()
    case = shop.hold(approved)
    with a_day_fast(shop.clock):
        shop.request(issued)
        shop.approve(case)

    shop.work()
    assert (shop.paid(issued), shop.paid(approved)) == ([10000], [])
    shop.wait(seconds=61)
    assert shop.paid(approved) == [10000]
    shop.verify()


def test_a_worker_that_died_meanwhile_does_not_hold_its_lease_for_a_day(shop, monkeypatch):
    def die(*args, **kwargs):
        raise Killed

    order = shop.sell()
    case = shop.request(order)
    with a_day_fast(shop.clock), monkeypatch.context() as patch:
        patch.setattr(StripeGateway, "send", die)
        with pytest.raises(Killed):
            shop.work()

    shop.wait(minutes=3, rounds=3)

    assert (shop.state(case), shop.paid(order)) == ("verified", [10000])


def test_a_features_lease_is_cut_to_its_own_length(shop):
    post = ChatPost(merchant=shop.merchant, connection=shop.connection, subject="a case")
    with a_day_fast(shop.clock):
        post.take_lease(timezone.now())
        post.save()
        sweep.sweep()

    sweep.sweep()

    posts, lapses_at = ChatPost.of(shop.merchant), timezone.now() + ChatPost.lease_length()
    assert posts.filter(ChatPost.leased_at(timezone.now())).exists()
    assert not posts.filter(ChatPost.leased_at(lapses_at)).exists()


def test_an_idempotency_key_is_not_taken_to_be_a_day_younger(shop):
    order = shop.sell()
    shop.sandbox.add_fault("dropped", charge_of(order))
    shop.request(order)
    with a_day_fast(shop.clock):
        shop.work()
    sweep.sweep()

    shop.wait(hours=23)

    assert (len(shop.keys_sent()), shop.kinds()) == (1, ["unknown_outcome"])


def test_a_day_that_was_pulled_before_it_ended_is_pulled_again(shop):
    with a_day_fast(shop.clock):
        list(pull_reports.pull_now(shop.connection, by=shop.operator))
        shop.work()

    sweep.sweep()

    early = Report.of(shop.merchant).latest("pk")
    assert Job.of(shop.merchant).get(subject=f"pull_again:{early.pk}").due_at > early.last_at
    assert list(pull_reports.pull_now(shop.connection, by=shop.operator))


def test_a_key_revoked_meanwhile_stays_revoked(shop):
    with a_day_fast(shop.clock):
        grants.revoke(client_named(shop.merchant, "agent"), "credential", by=shop.operator)
    assert shop.agent.get("refunds/").status_code == 401


def test_a_cover_ended_meanwhile_stays_ended(shop):
    away, today = shop.reviewer.actor, timezone.now().date()
    days = {"first_day": today, "last_day": today + timedelta(days=9)}
    arranged = cover.arrange(away=away, delegate=shop.finance.actor, **days, by=away)
    with a_day_fast(shop.clock):
        cover.end(arranged, by=away)
    assert Staff(shop.merchant, now=timezone.now()).delegators_of(shop.finance.actor.pk) == []


def test_a_heartbeat_from_the_future_is_no_sign_of_life(db, clock):
    with a_day_fast(clock):
        heartbeat.beat(timezone.now())
    assert heartbeat.silent_since(timezone.now())


def test_rates_pauses_and_the_beat_do_not_wait_either(clock):
    rate, key, pause = RateLimitItemPerSecond(1), f"fast:{time.monotonic()}", Pause("Gateway")
    with a_day_fast(clock):
        rates.seconds_to_wait(rate, key)
        pause.start("5")
        last_beat = timezone.now()

    pause.require_over()
    assert rates.seconds_to_wait(rate, key) == 0
    assert app.conf.beat_schedule["sweep"]["schedule"].is_due(last_beat).is_due
