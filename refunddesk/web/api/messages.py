"""Approved messages to the customer."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from refunddesk.notifications import models
from refunddesk.notifications.queue_email import MessageDocument, request_message
from refunddesk.web.api.access import caller_at_case
from refunddesk.web.api.bodies import answer
from refunddesk.web.api.schema import CUSTOMER_TOKEN, route
from refunddesk.web.calls.operations import find_case
from refunddesk.web.calls.paging import Page
from refunds.models import CaseState


class Message(BaseModel):
    """Without its address or words, which the caller may have no right to read."""

    id: str
    case: str
    state: CaseState
    status: models.Message.Status
    detail: str | None
    created_at: datetime
    sent_at: datetime | None

    @classmethod
    def of(cls, message: models.Message) -> Self:
        return cls(
            id=message.pk,
            case=message.case_id,
            state=CaseState(message.state),
            status=models.Message.Status(message.status),
            detail=message.detail or None,
            created_at=message.created_at,
            sent_at=message.sent_at,
        )


class MessagePage(Page[Message]):
    pass


class Messages(APIView):
    @route("list_messages", headers=[CUSTOMER_TOKEN], responses={200: MessagePage})
    def get(self, request: Request, id: str) -> Response:
        """A case's messages, newest first. They always fit one page."""
        rows = find_case(caller_at_case(request, id), id).messages.reverse()
        page = MessagePage(results=[Message.of(row) for row in rows], next=None)
        return answer(page)

    @route(
        "send_message",
        headers=[CUSTOMER_TOKEN],
        body=MessageDocument,
        responses={201: Message, 200: Message},
    )
    def post(self, request: Request, id: str) -> Response:
        """Email the customer where the case stands. 200 if that is already sent or queued."""
        caller = caller_at_case(request, id)
        document = MessageDocument.read({} if request.stream is None else request.data)
        message, new = request_message(find_case(caller, id), document, by=caller.actor)
        return answer(Message.of(message), 201 if new else 200)
