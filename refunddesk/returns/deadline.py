"""How long a customer has to send the goods."""

from datetime import datetime, timedelta

from policies import versions
from refunddesk.integration_tasks.models import IntegrationTask
from refunds.models import Case

LOOK_AGAIN = timedelta(days=1)


def time_allowed(case: Case) -> timedelta:
    return versions.return_window(
        case.assessment.policy if case.assessment else None, case.ask.reason
    )


def due_at(case: Case) -> datetime | None:
    """It runs from the label, if there is one. A late reminder, or a reviewer's date, adds time."""
    if not (case.awaits_goods and case.return_asked_at):
        return None
    ended = case.tasks.filter(kind=IntegrationTask.Kind.BUY_LABEL).values_list(
        "ended_at", flat=True
    )
    if None in ended:
        return None
    allowed = time_allowed(case)
    dates = [at + allowed for at in (case.return_asked_at, *ended) if at]
    if case.return_reminded_at:
        dates.append(case.return_reminded_at + allowed / 2)
    if case.wake_at:
        dates.append(case.wake_at + LOOK_AGAIN)
    return max(dates)
