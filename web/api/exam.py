"""Sitting an exam, with its practice key."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from web.api.access import caller_of
from web.api.bodies import answer, body_of
from web.api.schema import route
from workflows.access import sitting


class NextTask(APIView):
    @route("next_exam_task", responses={200: sitting.Paper})
    def post(self, request: Request) -> Response:
        """The next customer's message. It is the same one until it has a reply."""
        return answer(sitting.next_task(by=caller_of(request).actor))


class Replies(APIView):
    @route("reply_to_exam_task", body=sitting.ReplyDocument, responses={201: sitting.Received})
    def post(self, request: Request) -> Response:
        """What the agent would write back to the customer."""
        document = sitting.ReplyDocument.read(body_of(request))
        received = sitting.hand_in(document, by=caller_of(request).actor)
        return answer(received, 201)
