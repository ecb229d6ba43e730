"""Backtests in the background, a few seconds at a time, so that none outlasts its lease."""

import time
from datetime import timedelta

from django.utils import timezone

from policies.parser import read_policy
from refunddesk.admin.backtest import Backtest, replay_more
from refunddesk.admin.models import PolicyDraft
from refunds.models import Case
from workflows.job_kinds import JobKind, Queue
from workflows.models import Job

TURN_SECONDS = 2.0
BACKTEST_JOB = JobKind("backtest", Queue.MAINTENANCE)  # a draft policy


def report_of(draft: PolicyDraft) -> Backtest | None:
    return Backtest.from_stored(draft.backtest) if draft.backtest else None


def run_backtest(job: Job) -> timedelta | None:
    running = PolicyDraft.of(job.merchant).filter(
        pk=job.subject, backtest_began_at__isnull=False, backtest_ended_at=None, published_as=None
    )
    draft = running.first()
    if draft is None:
        return None
    policy = read_policy(draft.source)
    report = report_of(draft) or Backtest(cases=Case.of(job.merchant).count())
    deadline = time.monotonic() + TURN_SECONDS
    while (more := replay_more(job.merchant, policy, report)) and time.monotonic() < deadline:
        pass
    report.cases = max(report.cases, report.read)  # some may have arrived meanwhile
    # Unless the text changed, or the backtest was started anew.
    running.filter(backtest_began_at=draft.backtest_began_at).update(
        backtest=report.as_stored(), backtest_ended_at=None if more else timezone.now()
    )
    return timedelta(0) if more else None
