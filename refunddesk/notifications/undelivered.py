"""Say why mail reaches no customer, and raise a follow-up when the customer needed it."""

from core.unit_of_work import UnitOfWork
from refunddesk.mail import smtp
from refunddesk.notifications.models import Message
from refunds.models import Case
from workflows import follow_ups
from workflows.models import FollowUp

KIND = FollowUp.Kind.MESSAGE_FAILED


def why_unsent(case: Case) -> str:
    """Say why its mail goes to the mail folder, or "" if it goes to the customer."""
    if not case.live:
        return "this case is a test"
    return "" if smtp.is_set_up() else "no mail server is set up"


def told_statuses(case: Case) -> list[str]:
    """List the statuses that make the same news a repeat. What was saved can be sent later."""
    return [Message.Status.SENT, *([Message.Status.SAVED] if why_unsent(case) else [])]


def _about_return(case: Case) -> str:
    return f"{case.pk} return"


def flag_return(uow: UnitOfWork, case: Case, cause: str) -> None:
    """Ask support to pass on what a customer needs in order to send the goods back."""
    detail = (
        f"The customer was not told to send the goods back, since {cause}. Tell them another"
        " way, with the return label if the case has one."
    )
    follow_ups.raise_for(uow, case, KIND, detail, subject=_about_return(case))


def flag_return_once(uow: UnitOfWork, case: Case, cause: str) -> None:
    if not case.follow_ups.filter(kind=KIND, subject=_about_return(case)).exists():
        flag_return(uow, case, cause)


def flag_question(uow: UnitOfWork, case: Case, cause: str) -> None:
    detail = f"The customer was not told that we need more from them, since {cause}. Ask them."
    follow_ups.raise_for(uow, case, KIND, detail)


def close_return(uow: UnitOfWork, case: Case) -> None:
    """Close the follow-up once the customer has been told, or the goods are not awaited."""
    if case.live and case.return_asked_at:
        follow_ups.close(uow, _about_return(case), [KIND])
