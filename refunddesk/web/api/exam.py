"""Sitting an exam, with its practice key."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from refunddesk.exams import exam_session
from refunddesk.web.api.access import caller_of
from refunddesk.web.api.bodies import answer, body_of
from refunddesk.web.api.schema import route


class NextTask(APIView):
    @route("next_exam_task", responses={200: exam_session.Paper})
    def post(self, request: Request) -> Response:
        """The next customer's message. It is the same one until it has a reply."""
        return answer(exam_session.next_task(by=caller_of(request).actor))


class Replies(APIView):
    @route(
        "reply_to_exam_task",
        body=exam_session.ReplyDocument,
        responses={201: exam_session.Received},
    )
    def post(self, request: Request) -> Response:
        """What the agent would write back to the customer."""
        document = exam_session.ReplyDocument.read(body_of(request))
        received = exam_session.hand_in(document, by=caller_of(request).actor)
        return answer(received, 201)
