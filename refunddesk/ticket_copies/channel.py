"""Decide whether a customer hears of their case on its ticket or by email. It is never both."""

from connectors.help_desk import HelpDesk
from connectors.kinds import kinds_of
from core.models import Connection
from refunddesk.presentation.case_wording import is_the_customer
from refunddesk.ticket_copies.models import Ticket
from refunds.models import Case
from workflows.connections import readable_settings


def desk_of(case: Case) -> Connection | None:
    """Return the help desk of the case's ticket, or None if it names one that is not connected."""
    if not case.ticket:
        return None
    desks = Connection.active(case.merchant).filter(kind__in=kinds_of(HelpDesk))
    return desks.filter(name=case.ticket["connection"]).first()


def is_from_customer(case: Case, ticket: Ticket) -> bool:
    """Say whether the ticket came from the address on record, whoever verified the claimant."""
    record = case.order or case.payment
    return bool(record and record.email and record.email == ticket.email and not ticket.doubted)


def is_test_on_live_desk(case: Case, desk: Connection) -> bool:
    """Say whether this is test money on a real ticket, which then gets notes and nothing else."""
    return desk.live and not case.live


def told_by_ticket(case: Case) -> bool:
    """Say whether the help desk replies publicly and the requester is the verified customer.

    A ticket that has not been read yet is taken to be theirs. If it turns out not to be, the
    task that reads it has the email sent.
    """
    connection = desk_of(case)
    if not (connection and case.ticket and is_the_customer(case)) or is_test_on_live_desk(
        case, connection
    ):
        return False
    if str(readable_settings(connection).get("replies", "")).strip().lower() == "private":
        return False
    copies = Ticket.of(case.merchant).filter(connection=connection, reference=case.ticket["id"])
    ticket = copies.defer("messages").first()
    if ticket is None or ticket.read_at is None:
        return True
    return not ticket.unwritable and is_from_customer(case, ticket)
