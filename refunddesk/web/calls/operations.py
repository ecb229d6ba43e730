"""What a caller can do. REST, MCP and A2A all translate to and from these functions."""

from typing import Annotated

from django.http import Http404
from pydantic import Field

from core.documents import Document, Prose
from core.errors import Invalid
from core.models import Actor
from core.snapshots import snapshot
from refunddesk.clients import one_time_codes
from refunddesk.exams import exam_session
from refunddesk.presentation import case_schemas, disclosure
from refunddesk.web.calls import purchases
from refunddesk.web.calls.callers import Caller
from refunddesk.web.calls.order_search import search_orders
from refunds.models import Case
from workflows.intake import customer_tokens, refund_requests
from workflows.intake.request_document import RequestDocument
from workflows.review import questions
from workflows.review.withdraw import withdraw

KEY_HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255


class AnswerDocument(Document):
    text: Annotated[Prose, Field(min_length=1)]


def find_orders(caller: Caller, query: purchases.PurchaseQuery) -> purchases.PurchasePage:
    return search_orders(caller, query)


def start_verification(
    caller: Caller, document: one_time_codes.VerificationDocument
) -> one_time_codes.Started:
    return one_time_codes.start(document, by=caller.actor)


def confirm_verification(
    caller: Caller, id: str, document: one_time_codes.CodeDocument
) -> customer_tokens.Token:
    return one_time_codes.confirm(id, document, by=caller.actor)


def quote_refund(caller: Caller, document: RequestDocument) -> case_schemas.Quote:
    quote = case_schemas.Quote.of(
        refund_requests.quote(document, by=caller.actor, within=caller.token)
    )
    return quote if caller.may_search_orders else disclosure.quote_for(caller.actor.client, quote)


def request_refund(
    caller: Caller, document: RequestDocument, *, key: str
) -> tuple[case_schemas.Case, bool]:
    """The case, and whether it is new."""
    case, new = refund_requests.request_refund(
        document, key=checked_key(key), by=caller.actor, within=caller.token
    )
    if caller.actor.merchant.practice and new:
        exam_session.lose_answer_once(case)
    return shown(case, caller), new


def get_refund(caller: Caller, id: str) -> case_schemas.Case:
    return shown(find_case(caller, id), caller)


def withdraw_refund(caller: Caller, id: str) -> case_schemas.Case:
    return shown(withdraw(find_case(caller, id), by=caller.actor), caller)


def answer_question(caller: Caller, id: str, document: AnswerDocument) -> case_schemas.Case:
    return shown(questions.answer(find_case(caller, id), document.text, by=caller.actor), caller)


def find_case(caller: Caller, id: str) -> Case:
    cases = caller.cases().select_related("merchant")
    case = cases.filter(pk=id).first() if id.isascii() and id.isprintable() else None
    if case is None:
        raise Http404
    return case


def shown(case: Case, caller: Caller | None = None) -> case_schemas.Case:
    with snapshot():
        return _as_told_to(caller, case_schemas.Case.read(case.pk))


def shape(loaded: Case, caller: Caller | None) -> case_schemas.Case:
    return _as_told_to(caller, case_schemas.Case.of(loaded))


def _as_told_to(caller: Caller | None, case: case_schemas.Case) -> case_schemas.Case:
    if caller is None or caller.actor.kind == Actor.Kind.PERSON:
        return case
    return case.without_notes() if caller.token else disclosure.case_for(caller.actor.client, case)


def checked_key(text: str) -> str:
    key = text.strip()
    if not 0 < len(key) <= MAX_KEY_LENGTH or not key.isprintable():
        raise Invalid(
            f"Send a key of up to {MAX_KEY_LENGTH} characters that identifies the request."
            " Repeating a request with the same key never refunds twice.",
            code="idempotency_key_required",
            field=KEY_HEADER,
        )
    return key
