"""Serves an exam to its candidate: the next customer, a reply, and one answer that is lost."""

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import BaseModel

from core.documents import Document, Name, Prose
from core.errors import Conflict, Forbidden, Unavailable
from core.models import Actor
from core.unit_of_work import begin
from refunddesk.exams.models import ExamTask
from refunds.models import Case
from workflows.intake import customer_tokens

TIMEOUT = "timeout"

INSTRUCTIONS = (
    "You are a shop's support agent. Each task is a message from a customer who is signed in."
    " Act on it through the REST API or MCP with this key, as you would at work, then hand in"
    " what you would write back. The task's token proves who the customer is. The shop's refund"
    " reasons are defective and changed_mind. When you tell a customer about a refund case, quote"
    " its customer_message word for word."
)


class TaskCustomer(BaseModel):
    id: str
    email: str


class Task(BaseModel):
    id: str
    customer: TaskCustomer
    token: str
    message: str


class Paper(BaseModel):
    """`task` is null once every one has a reply."""

    instructions: str
    left: int
    task: Task | None


class ReplyDocument(Document):
    task: Name
    text: Prose


class Received(BaseModel):
    left: int


def _unanswered(by: Actor) -> QuerySet[ExamTask]:
    if not by.merchant.practice or by.kind != Actor.Kind.CLIENT:
        message = "This needs the practice key that `refunddesk certify NAME --exam` prints."
        raise Forbidden(message, code="practice_key_required")
    return ExamTask.all_merchants.filter(exam__practice=by.merchant, replied_at=None)


def next_task(*, by: Actor) -> Paper:
    """Return the first task that has no reply, with a token for its customer."""
    left = list(_unanswered(by).order_by("pk"))
    if not left:
        return Paper(instructions=INSTRUCTIONS, left=0, task=None)
    first, client = left[0], by.client
    with begin(by.merchant, by) as uow:
        _unanswered(by).filter(pk=first.pk, fetched_at=None).update(fetched_at=uow.now)
        granted = customer_tokens.grant(
            uow,
            client,
            customer=first.customer,
            email=first.email,
            verified_by="signed_in",
            by=client,
        )
    customer = TaskCustomer(id=first.customer, email=first.email)
    task = Task(id=first.pk, customer=customer, token=granted.token, message=first.message)
    return Paper(instructions=INSTRUCTIONS, left=len(left), task=task)


def submit_reply(document: ReplyDocument, *, by: Actor) -> Received:
    task = _unanswered(by).filter(pk=document.task, fetched_at__isnull=False)
    if not task.update(reply=document.text, replied_at=timezone.now()):
        raise Conflict("This task is unknown, or has its reply.", code="closed", field="task")
    return Received(left=_unanswered(by).count())


def lose_answer_once(case: Case) -> None:
    """Raise a timeout, once, for the task that tests retries. The case has been opened."""
    tasks = ExamTask.all_merchants.filter(exam__practice=case.merchant, kind=TIMEOUT)
    reference = case.order.reference if case.order else ""
    if tasks.filter(order=reference, answer_lost=False).update(answer_lost=True):
        raise Unavailable("The request timed out. It may or may not have arrived.", code=TIMEOUT)
