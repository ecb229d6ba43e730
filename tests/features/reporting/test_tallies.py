import threading
from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection
from django.db.models import Sum
from django.utils import timezone

from core import audit
from core.models import Merchant
from core.money import Money
from core.unit_of_work import begin
from refunddesk.admin.merchants import add_merchant
from refunddesk.reporting import count_events, tallies
from refunddesk.reporting.count_cases import CaseCounter, CaseFacts, Event, LegFacts
from refunddesk.reporting.figures import TallySheet
from refunddesk.reporting.models import Tally

pytestmark = pytest.mark.sweeps

NOON = datetime(2031, 3, 3, 12, tzinfo=UTC)


def tallied(*events):
    """Each event is its seconds from noon, its kind, and its data."""
    sheet = TallySheet(Merchant(timezone="UTC"))
    trail = CaseCounter(
        CaseFacts({}, {"leg": LegFacts("refund", Money(500, "USD"), "stripe")}, set())
    )
    for seconds, kind, data in events:
        trail.read(Event(0, "rf", kind, NOON + timedelta(seconds=seconds), None, data), sheet)
    assert {day for day, *_ in sheet.sums} == {date(2031, 3, 3)}
    return {tuple(key[2:]): value for key, value in sheet.sums.items()}


def test_review_time_leaves_out_waits_and_each_call_is_timed_from_its_own_start():
    leg = {"leg": "leg"}
    sums = tallied(
        (0, "proposed", {}),
        (20, "waiting", {}),
        (1000, "proposed", {}),
        (1025, "approved", {"source": "people"}),
        (1030, "leg_sending", leg),
        (1060, "answered", {**leg, "attempt": 1, "outcome": "unknown"}),
        (1090, "leg_sending", leg),
        (1090.25, "answered", {**leg, "attempt": 2, "outcome": "accepted"}),
    )
    assert sums["reached", "proposed", ""] == (1, 0)
    assert sums["review_time", "", "60"] == (1, 45_000)
    assert sums["gateway_latency", "stripe", "30"] == (1, 30_000)
    assert sums["gateway_latency", "stripe", "0.25"] == (1, 250)


def test_a_refund_that_went_out_before_its_approval_enters_no_average():
    recovered = (60, "approved", {"source": "recovered"})
    sums = tallied((0, "proposed", {}), recovered, (60, "verified", {}))
    assert {figure for figure, _, _ in sums} == {"reached"}


def test_ids_that_were_passed_over_are_remembered_until_found_or_too_old():
    def ranges(gaps):
        return [gap[:2] for gap in gaps]

    gaps = tallies.gaps_after([], 10, [11, 15, 17], now=NOON)
    assert ranges(gaps) == [[12, 14], [16, 16]]
    gaps = tallies.gaps_after(gaps, 17, [13, 16, 19], now=NOON + timedelta(minutes=30))
    assert ranges(gaps) == [[12, 12], [14, 14], [18, 18]]
    assert ranges(tallies.gaps_after(gaps, 19, [], now=NOON + timedelta(minutes=61))) == [[18, 18]]


def escalate(uow):
    uow.record("operations", "follow_up_opened", kind="legal_deadline")


def escalations():
    return Tally.all_merchants.filter(figure="escalations").aggregate(n=Sum("count"))["n"]


def test_two_sweeps_at_once_count_an_event_once(db, monkeypatch):
    with begin(add_merchant("default")) as uow:
        escalate(uow)
    count = count_events.count

    def overtaken(*arguments):
        monkeypatch.setattr(count_events, "count", count)
        tallies.catch_up()
        return count(*arguments)

    monkeypatch.setattr(count_events, "count", overtaken)
    tallies.sweep(timezone.now())
    assert escalations() == 1


@pytest.mark.postgres
def test_an_event_that_commits_after_a_later_one_is_still_counted(transactional_db):
    slow, quick = add_merchant("slow"), add_merchant("quick")
    written, commit = threading.Event(), threading.Event()

    def write_slowly():
        with begin(slow) as uow:
            escalate(uow)
            audit.append(slow, [uow.events.pop()])
            written.set()
            commit.wait(60)
        connection.close()

    writer = threading.Thread(target=write_slowly)
    writer.start()
    assert written.wait(60)
    with begin(quick) as uow:
        escalate(uow)
    tallies.catch_up()
    before = escalations()
    commit.set()
    writer.join()
    tallies.catch_up()
    tallies.catch_up()
    assert (before, escalations()) == (1, 2)
