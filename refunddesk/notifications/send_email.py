"""Send a queued email. Its words are chosen from the case as it stands then."""

import smtplib
from datetime import timedelta
from email.utils import formataddr, parseaddr
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage

from approvals.models import Client
from core.transactions import before_network_call
from core.unit_of_work import UnitOfWork
from refunddesk.mail import mail_folder, smtp
from refunddesk.notifications import compose, email_triggers, undelivered
from refunddesk.notifications.email_triggers import Event
from refunddesk.notifications.models import Message
from refunddesk.notifications.queue_email import refusal_of
from refunddesk.returns.queries import label_pending
from refunds.models import Case, LegState
from workflows import backoff, follow_ups
from workflows.advance.case import advance
from workflows.case_file import CaseFile, open_case
from workflows.models import FollowUp, Job

Status = Message.Status
MAX_FAILURES = 3
LABEL_WAIT = timedelta(seconds=10)


def send_message(job: Job) -> timedelta | None:
    """Write an email, commit, send it, and record the outcome.

    After a crash in between it goes again, under the same Message-ID.
    """
    case = Message.of(job.merchant).select_related("case__merchant").get(pk=job.subject).case
    with open_case(case) as file:
        advance(file)
        file.flush()
        message = file.case.messages.get(pk=job.subject)
        if message.status != Status.QUEUED:
            return None
        legs = file.legs(*LegState.values)
        event = email_triggers.event_of(file.case, legs, reminder=message.event == Event.REMINDER)
        if wait := _wait(file, message, event):
            return wait
        _write(file, message, event, email_triggers.news_of(file.case, legs, event))
        message.save()
    if message.status != Status.QUEUED:
        return None

    unsent = undelivered.why_unsent(file.case)
    failure = _send(file.case, message)

    with open_case(case) as file:
        message = file.case.messages.get(pk=job.subject)
        if unsent and not failure:
            _record_saved(file, message, unsent)
        else:
            _record(file.uow, file.case, message, failure)
        message.save()
    if message.status != Status.QUEUED:
        return None
    return backoff.doubling(message.failures, max_sweeps=4)


def _wait(file: CaseFile, message: Message, event: str) -> timedelta | None:
    case, now = file.case, file.uow.now
    if case.messages.filter(Message.leased_at(now)).exists():
        return settings.SWEEP
    if event == Event.RETURN and (undoable := case.time_to_undo(now)):
        return undoable
    if event == Event.RETURN and label_pending(case):
        return min(settings.SWEEP, LABEL_WAIT)
    if (
        event == Event.SLOW
        and message.automatic
        and now < case.changed_at + email_triggers.SLOW_AFTER
    ):
        return case.changed_at + email_triggers.SLOW_AFTER - now
    return None


def _write(file: CaseFile, message: Message, event: str, news: str) -> None:
    """Choose the words from the case as it stands now, or skip the message."""
    case = file.case
    if obstacle := _obstacle(file, message, event, news):
        message.lease_until = None
        message.status, message.detail = Status.SKIPPED, obstacle
        file.record("message_skipped", message=message.pk)
        return
    traces = compose.trace_numbers(file)
    legs, reminder = file.legs(*LegState.values), event == Event.REMINDER
    text = compose.compose(case, legs, traces, on_record=True, reminder=reminder)
    message.take_lease(file.uow.now)
    message.event, message.state, message.news = event, case.state, news
    message.language = compose.language_of(case).code
    message.recipient = compose.record_of(case).email
    message.subject, message.body = text.subject, text.body


def _obstacle(file: CaseFile, message: Message, event: str, news: str) -> str:
    case = file.case
    client = Client.of(case.merchant).filter(pk=message.requester_id or 0).first()
    last_sent = case.messages.filter(status__in=undelivered.told_statuses(case)).last()
    if case.merchant.practice:
        return "A practice merchant sends no mail."
    if message.automatic and (cause := email_triggers.why_not(case, event, news)):
        return cause
    if client and refusal_of(client) and email_triggers.why_not(case, event, news):
        return "The client lost the right to send it."
    if case.messages.filter(number__gt=message.number).exists():
        return "A later message took its place."
    if last_sent and last_sent.news == news:
        return "The customer has already been told this."
    return "" if compose.record_of(case).email else "No email address is on record any more."


def _send(case: Case, message: Message) -> str:
    """Send the email, and return why that failed or "". No mail server's own words are kept."""
    before_network_call()
    name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
    headers = {
        "Message-ID": f"<{message.pk}@{urlsplit(settings.PUBLIC_URL).hostname}>",
        "Content-Language": message.language,
        "Auto-Submitted": "auto-generated",
    }
    try:
        if parseaddr(message.recipient)[1] != message.recipient:
            raise ValueError("It could be read as another address.")
        sender = formataddr((case.merchant.name or name, address))
        EmailMessage(
            message.subject,
            message.body,
            sender,
            [message.recipient],
            headers=headers,
            connection=None if case.live else mail_folder.backend(),
        ).send()
    except smtplib.SMTPRecipientsRefused:
        return "The mail server refused the customer's address."
    except OSError as error:
        in_folder = undelivered.why_unsent(case)
        return "The mail folder cannot be written to." if in_folder else smtp.cause_of(error)
    except ValueError:
        return "The address on record cannot be written to."
    return ""


def _record_saved(file: CaseFile, message: Message, cause: str) -> None:
    case = file.case
    message.status, message.lease_until = Status.SAVED, None
    message.detail = f"Not sent, since {cause}. It is in the server's mail folder."
    file.record("message_saved", message=message.pk, state=message.state)
    if case.live and case.awaits_goods and message.event in (Event.RETURN, Event.REMINDER):
        undelivered.flag_return(file.uow, case, cause)
    elif case.live and case.waiting_for == "answer":
        undelivered.flag_question(file.uow, case, cause)


def _record(uow: UnitOfWork, case: Case, message: Message, failure: str) -> None:
    kind = FollowUp.Kind.MESSAGE_FAILED
    message.lease_until, message.detail = None, failure
    if not failure:
        message.status, message.sent_at = Status.SENT, uow.now
        uow.record(case.pk, "message_sent", message=message.pk, state=message.state)
        follow_ups.close(uow, case.pk, [kind])
        if message.event in (Event.RETURN, Event.REMINDER):
            undelivered.close_return(uow, case)
        return
    message.failures += 1
    if message.failures >= MAX_FAILURES:
        message.status = Status.FAILED
        uow.record(case.pk, "message_failed", message=message.pk, state=message.state)
        detail = (
            f"The customer was not told that this case is {message.state}. {failure}"
            " Try again from the case, or tell them another way."
        )
        follow_ups.raise_for(uow, case, kind, detail)
