"""Chase a return that does not come: remind the customer halfway, and then close the case.

It is never closed while the goods are on their way, or while we still owe the customer a label.
"""

from datetime import datetime, timedelta

from django.utils import timezone

from refunddesk.notifications import email_triggers
from refunddesk.notifications.email_triggers import Event
from refunddesk.notifications.models import Message
from refunddesk.presentation.case_wording import may_ask_for_goods
from refunddesk.returns import tracking
from refunddesk.returns.queries import RECHECK_AFTER, return_due_at, time_allowed
from refunddesk.tickets import replies
from refunds.models import Case, LegState
from refunds.returned_goods import on_its_way
from workflows import follow_ups
from workflows.advance.case import advance
from workflows.approve.approve import release
from workflows.case_file import CaseFile, open_case
from workflows.models import FollowUp


def watch(case: Case) -> timedelta | None:
    """Remind or close if that is due, and return when to look again."""
    if (wait := _wait(case, now=timezone.now())) > timedelta():
        return wait
    tracking.read(case)  # if the carrier cannot be asked, nothing is said or closed
    with open_case(case) as file:
        advance(file)
        if not file.case.awaits_goods:
            return None
        if _wait(file.case, now=file.uow.now) <= timedelta():
            (_give_up if file.case.return_reminded_at else _remind)(file)
        return max(_wait(file.case, now=file.uow.now), timedelta(hours=1))


def _wait(case: Case, *, now: datetime) -> timedelta:
    if (due := return_due_at(case)) is None:
        return RECHECK_AFTER
    return due - now if case.return_reminded_at else due - time_allowed(case) / 2 - now


def _remind(file: CaseFile) -> None:
    file.case.return_reminded_at = file.uow.now
    file.touch()
    if on_its_way(file.context, file.case):
        return
    file.record("return_overdue")
    if not may_ask_for_goods(file.case):
        _flag(file, "The claimant is unconfirmed, so nobody has been asked to send the goods.")
    elif not remind_of_return(file):
        _flag(file, "The goods have not come, and we sent no reminder. Remind the customer.")


def _give_up(file: CaseFile) -> None:
    case = file.case
    if on_its_way(file.context, case) or file.maybe_paid_unrecorded:
        case.return_reminded_at = file.uow.now  # so that someone is asked again in a while
        file.touch()
        _flag(file, "The goods are overdue, but may have been sent. Trace them, or reject it.")
        return
    file.record("return_never_came")
    release(file)
    file.move(case.expire)
    detail = "The goods never came, so nothing was paid. Reopen the case if they still do."
    follow_ups.raise_for(file.uow, case, FollowUp.Kind.EXPIRED, detail)


def _flag(file: CaseFile, detail: str) -> None:
    follow_ups.raise_for(file.uow, file.case, FollowUp.Kind.RETURN_LATE, detail)


def remind_of_return(file: CaseFile) -> bool:
    """Tell the customer, once, that their return is overdue. Says whether word is on its way."""
    legs = file.legs(*LegState.values)
    if email_triggers.event_of(file.case, legs) != Event.RETURN:
        return False
    if replies.remind(file.uow, file.case):
        return True
    reminders = file.case.messages.filter(event=Event.REMINDER)
    if reminders.exclude(status=Message.Status.SKIPPED).exists():
        return False
    return email_triggers.offer(file.uow, file.case, legs, Event.REMINDER)
