"""Linking a case to its ticket, and deciding in the case's transaction when to write there."""

from collections.abc import Sequence

from connectors.help_desk import HelpDesk
from connectors.kinds import kinds_of
from core.digests import digest
from core.models import Connection
from core.unit_of_work import UnitOfWork
from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.notifications import email_triggers
from refunddesk.notifications.email_triggers import Event
from refunddesk.ticket_copies import copies
from refunddesk.ticket_copies.channel import desk_of, told_by_ticket
from refunddesk.ticket_copies.models import Ticket, TicketLink
from refunds.models import Case, Leg
from workflows import follow_ups, outbox
from workflows.events import CaseChanged
from workflows.job_kinds import JobKind, Queue
from workflows.models import FollowUp, Job

ANSWER = IntegrationTask.Kind.ANSWER_TICKET
QUESTION = "question"
"""An event of ours alone: a reviewer needs more from the customer."""

TICKET_JOB = JobKind("ticket", Queue.INTEGRATION_TASKS)


def prompt_read(connection: Connection, *references: str) -> None:
    subjects = (f"{connection.pk}:{reference}" for reference in references)
    outbox.enqueue(connection.merchant, TICKET_JOB, *subjects)


def is_being_read(case: Case) -> bool:
    if not (case.ticket and (desk := desk_of(case))):
        return False
    reads = Job.of(case.merchant).filter(kind=TICKET_JOB.name)
    return reads.filter(subject=f"{desk.pk}:{case.ticket['id']}").exists()


def news_of(case: Case, legs: Sequence[Leg], *, reminder: bool = False) -> tuple[str, str]:
    """The event and the digest of what there is to say, the same as for an email."""
    if case.waiting_for == "answer":
        return QUESTION, digest([QUESTION, case.changed_at.isoformat()])
    event = email_triggers.event_of(case, legs, reminder=reminder)
    return event, email_triggers.news_of(case, legs, event)


def queue_ticket_reply(change: CaseChanged) -> None:
    uow, case = change.uow, change.case
    name = case.ticket and case.ticket["connection"]
    desk = next(
        (c for c in change.connections if c.name == name and c.kind in kinds_of(HelpDesk)), None
    )
    if desk is None:
        return
    link = TicketLink.all_merchants.filter(case=case).first() or _link(uow, case, desk)
    event, news = news_of(case, change.legs)
    if not event or news == link.planned:
        return
    link.planned = news
    link.save(update_fields=["planned"])
    earlier = list(case.tasks.filter(kind=ANSWER).exclude(key=Event.REMINDER))
    # Words are chosen when they are written, so a task that has written none will do.
    if not earlier or earlier[-1].ended_at or earlier[-1].lease_until or earlier[-1].memo:
        tasks.add(uow, case, ANSWER, desk, key=str(len(earlier) + 1))
    waiting = case.tasks.filter(kind=ANSWER, ended_at=None).values_list("pk", flat=True)
    later = uow.now + email_triggers.SLOW_AFTER if event == Event.SLOW else None
    outbox.enqueue(uow.merchant, tasks.TASK_JOB, *waiting, at=later)


def _link(uow: UnitOfWork, case: Case, desk: Connection) -> TicketLink:
    ticket = copies.find_or_add(desk, (case.ticket or {})["id"])
    Ticket.all_merchants.filter(pk=ticket.pk).update(stage=Ticket.Stage.ENDED, erased_at=None)
    follow_ups.close(uow, ticket.name, [FollowUp.Kind.TICKET_UNCLEAR])
    if case.tagged_by:
        uow.record(case.pk, "tagged", people=case.tagged_by)
    prompt_read(desk, ticket.reference)
    return TicketLink.all_merchants.create(merchant=uow.merchant, case=case, ticket=ticket)


def remind(uow: UnitOfWork, case: Case) -> bool:
    """Say on the ticket, once, that the return is overdue. False if that is not the channel."""
    if not (told_by_ticket(case) and (desk := desk_of(case))):
        return False
    tasks.add(uow, case, ANSWER, desk, key=Event.REMINDER)
    return True
