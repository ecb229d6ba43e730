"""Replay past cases under a draft policy, each on the facts as they then stood."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from django.db.models import Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from approvals.bounds import RemainingLimit
from core import stored
from core.models import Merchant
from core.money import Money
from policies.assessing import assess
from policies.document import Policy
from policies.facts import Facts
from policies.models import PolicyVersion
from policies.parser import read_policy
from policies.results import Check
from refunddesk.admin.models import PolicyDraft
from refunds.models import Assessment, Case, Verdict
from workflows.assess import checks
from workflows.assess.case import ANSWERED, combine
from workflows.evaluation import Evaluation
from workflows.job_kinds import JobKind, Queue
from workflows.models import Job

MAX_LISTED = 1000
BATCH = 1000


@dataclass(frozen=True)
class Answer:
    verdict: str
    code: str
    amount_minor: int  # zero when refused


@dataclass(frozen=True)
class Change:
    case: str
    currency: str
    before: Answer
    after: Answer


@dataclass
class Backtest:
    cases: int = 0
    read: int = 0
    last_read: str = ""  # the id of an assessment
    replayed: int = 0
    changed: int = 0
    amounts_changed: int = 0
    verdicts: Counter[tuple[str, str]] = field(default_factory=Counter)  # by before and after
    before_minor: Counter[str] = field(default_factory=Counter)  # by currency
    after_minor: Counter[str] = field(default_factory=Counter)
    changes: list[Change] = field(default_factory=list)  # the first `MAX_LISTED`

    def totals(self) -> Iterator[tuple[Money, Money, str]]:
        """Yield each currency's total before and after, and the difference in words."""
        for currency, before in sorted(self.before_minor.items()):
            after = self.after_minor[currency]
            gap = f"{Money(abs(after - before), currency)} {'more' if after > before else 'less'}"
            difference = gap if after != before else "no difference"
            yield Money(before, currency), Money(after, currency), difference

    def add(self, change: Change) -> None:
        before, after = change.before, change.after
        self.replayed += 1
        self.before_minor[change.currency] += before.amount_minor
        self.after_minor[change.currency] += after.amount_minor
        if before.verdict != after.verdict:
            self.verdicts[before.verdict, after.verdict] += 1
        elif before.amount_minor == after.amount_minor:
            return
        self.changed += 1
        self.amounts_changed += before.amount_minor != after.amount_minor
        if len(self.changes) < MAX_LISTED:
            self.changes.append(change)

    def as_stored(self) -> dict[str, Any]:
        """Return the report as JSON, with the verdicts as a list since keys cannot be pairs."""
        verdicts = [[*pair, count] for pair, count in self.verdicts.items()]
        return {**stored.dump(replace(self, verdicts=Counter())), "verdicts": verdicts}

    @staticmethod
    def from_stored(data: dict[str, Any]) -> "Backtest":
        verdicts = {(before, after): count for before, after, count in data["verdicts"]}
        return stored.load(Backtest, {**data, "verdicts": verdicts})


def backtest(merchant: Merchant, draft: Policy) -> Backtest:
    """Replay every case. Each is replayed alone: a change does not carry over to later ones."""
    report = Backtest(cases=Case.of(merchant).count())
    while replay_more(merchant, draft, report):
        pass
    return report


def replay_more(merchant: Merchant, draft: Policy, report: Backtest) -> bool:
    """Add the next batch of cases to the report, and say whether any may be left."""
    versions = PolicyVersion.of(merchant).defer("source").in_bulk()
    rows = _first_assessments(merchant, after=report.last_read)
    for row in rows:
        facts = stored.load_text(Facts, row["facts_text"])
        if _would_govern(draft, facts, merchant, versions.get(row["policy"])):
            report.add(_replay(draft, facts, row))
        report.read, report.last_read = report.read + 1, row["pk"]
    return len(rows) == BATCH


def _first_assessments(merchant: Merchant, *, after: str) -> list[Any]:
    first = Q(changes=[]) | Q(changes=[ANSWERED])
    rows = Assessment.of(merchant).filter(first, pk__gt=after, facts__isnull=False)
    return list(
        rows.order_by("pk").values(
            *("pk", "case", "case__requester__name", "policy", "results", "amount_minor"),
            "remaining_limit",
            facts_text=Cast("facts", TextField()),
        )[:BATCH]
    )


def _would_govern(
    draft: Policy, facts: Facts, merchant: Merchant, decided_by: PolicyVersion | None
) -> bool:
    """Say whether the draft covers a case. Its date counts only where no policy applied."""
    sale = facts.sale
    account_type, contract = (sale.account_type, sale.contract) if sale else ("consumer", "")
    if draft.account_type not in ("", account_type) or draft.contract not in ("", contract):
        return False
    if decided_by is None:
        purchased_at = sale.placed_at if sale else facts.tenders[0].created_at
        return draft.effective_from <= merchant.day_of(purchased_at)
    reach = [(bool(p.contract), bool(p.account_type)) for p in (draft, decided_by)]
    return reach[0] >= reach[1]


def _replay(draft: Policy, facts: Facts, row: dict[str, Any]) -> Change:
    recorded = [Check(**check) for check in row["results"]]
    result, remaining = assess(draft, facts), RemainingLimit(**row["remaining_limit"])
    own = [check for check in recorded if check.name in checks.NOT_OF_POLICY]
    amount_minor = result.plan.amount_minor if result.plan else 0
    bounds = remaining.checks(row["case__requester__name"], amount_minor)
    if not remaining.has_daily_bound:  # then no amount changes how that check came out
        as_recorded = {check.name: check for check in recorded if check.name == "daily_limit"}
        bounds = [as_recorded.get(check.name, check) for check in bounds]
    now = combine(own, result, bounds)
    return Change(
        case=row["case"],
        currency=remaining.currency,
        before=_answer(recorded, row["amount_minor"]),
        after=_answer(now, amount_minor),
    )


def _answer(results: list[Check], amount_minor: int) -> Answer:
    found = Evaluation(checks=results)
    return Answer(
        found.verdict, found.code, 0 if found.verdict == Verdict.REFUSED else amount_minor
    )


SECONDS_PER_RUN = 2.0
BACKTEST_JOB = JobKind("backtest", Queue.MAINTENANCE)  # a draft policy


def report_of(draft: PolicyDraft) -> Backtest | None:
    return Backtest.from_stored(draft.backtest) if draft.backtest else None


def run_backtest(job: Job) -> timedelta | None:
    """Advance a draft's backtest for a few seconds, so that no run outlasts its lease."""
    running = PolicyDraft.of(job.merchant).filter(
        pk=job.subject, backtest_began_at__isnull=False, backtest_ended_at=None, published_as=None
    )
    draft = running.first()
    if draft is None:
        return None
    policy = read_policy(draft.source)
    report = report_of(draft) or Backtest(cases=Case.of(job.merchant).count())
    deadline = time.monotonic() + SECONDS_PER_RUN
    while (more := replay_more(job.merchant, policy, report)) and time.monotonic() < deadline:
        pass
    report.cases = max(report.cases, report.read)  # some may have arrived meanwhile
    # Unless the text changed, or the backtest was started anew.
    running.filter(backtest_began_at=draft.backtest_began_at).update(
        backtest=report.as_stored(), backtest_ended_at=None if more else timezone.now()
    )
    return timedelta(0) if more else None
