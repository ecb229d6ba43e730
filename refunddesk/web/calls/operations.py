"""Quotes, requests, reads and withdraws refunds for a caller. Every protocol calls these."""

from typing import Annotated

from django.http import Http404
from pydantic import Field

from core.documents import Document, Prose
from core.errors import Invalid
from core.models import Actor
from refunddesk.presentation import case_schemas, disclosure
from refunddesk.web.calls.callers import Caller
from refunds.models import Case
from workflows.intake import refund_requests
from workflows.intake.request_document import RequestDocument
from workflows.review import questions
from workflows.review.withdraw import withdraw

KEY_HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255


class AnswerDocument(Document):
    text: Annotated[Prose, Field(min_length=1)]


def quote_refund(
    caller: Caller, document: RequestDocument, *, how_to_request: str
) -> case_schemas.Quote:
    """Quote a request. `how_to_request` words the next step for the protocol."""
    found = refund_requests.quote(document, by=caller.actor, within=caller.token)
    quote = case_schemas.Quote.of(found, how_to_request=how_to_request)
    return quote if caller.may_search_orders else disclosure.quote_for(caller.actor.client, quote)


def request_refund(
    caller: Caller, document: RequestDocument, *, key: str
) -> tuple[case_schemas.Case, bool]:
    """Request a refund under an idempotency key. Return the case, and whether it is new."""
    case, opened = refund_requests.request_refund(
        document, key=checked_key(key), by=caller.actor, within=caller.token
    )
    if opened is None:
        return read_case(case, caller), False
    caller.case_opened(case)
    return _disclose(case_schemas.Case.as_opened(opened), caller), True


def withdraw_refund(caller: Caller, id: str) -> case_schemas.Case:
    return read_case(withdraw(find_case(caller, id), by=caller.actor), caller)


def answer_question(caller: Caller, id: str, document: AnswerDocument) -> case_schemas.Case:
    answered = questions.answer(find_case(caller, id), document.text, by=caller.actor)
    return read_case(answered, caller)


def find_case(caller: Caller, id: str) -> Case:
    cases = caller.cases().select_related("merchant")
    case = cases.filter(pk=id).first() if id.isascii() and id.isprintable() else None
    if case is None:
        raise Http404
    return case


def read_case(case: Case, caller: Caller) -> case_schemas.Case:
    """Read a case afresh, and describe it as the caller may see it."""
    return _disclose(case_schemas.Case.read(case.pk), caller)


def describe_case(loaded: Case, caller: Caller) -> case_schemas.Case:
    """Describe a row from `case_schemas.Case.loaded` as the caller may see it."""
    return _disclose(case_schemas.Case.of(loaded), caller)


def _disclose(case: case_schemas.Case, caller: Caller) -> case_schemas.Case:
    if caller.actor.kind == Actor.Kind.PERSON:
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
