"""Serves an exam to the holder of its practice key."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from refunddesk.exams import exam_session
from refunddesk.exams.exam_session import Paper, Received, ReplyDocument
from refunddesk.web.api.access import caller_of
from refunddesk.web.api.bodies import answer, body_of
from refunddesk.web.api.schema import route


class NextTask(APIView):
    @route("next_exam_task", responses={200: Paper})
    def post(self, request: Request) -> Response:
        """Get the next customer's message. It is the same one until it has a reply."""
        return answer(exam_session.next_task(by=caller_of(request).actor))


class Replies(APIView):
    @route("reply_to_exam_task", body=ReplyDocument, responses={201: Received})
    def post(self, request: Request) -> Response:
        """Hand in what the agent would write back to the customer."""
        document = ReplyDocument.read(body_of(request))
        return answer(exam_session.submit_reply(document, by=caller_of(request).actor), 201)
