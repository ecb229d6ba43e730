"""Gives out customer tokens: for a one-time code, or on a trusted client's word."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from refunddesk.clients import one_time_codes
from refunddesk.clients.one_time_codes import CodeDocument, Started, VerificationDocument
from refunddesk.web.api.access import actor_of, caller_of
from refunddesk.web.api.bodies import answer, body_of
from refunddesk.web.api.schema import route
from workflows.intake import customer_tokens
from workflows.intake.customer_tokens import Token, TokenDocument


class Verifications(APIView):
    @route("start_verification", body=VerificationDocument, responses={201: Started})
    def post(self, request: Request) -> Response:
        """Email a code. The answer is the same whether or not the customer exists."""
        document = VerificationDocument.read(body_of(request))
        return answer(one_time_codes.start(document, by=caller_of(request).actor), 201)


class Confirmation(APIView):
    @route("confirm_verification", body=CodeDocument, responses={200: Token})
    def post(self, request: Request, id: str) -> Response:
        """Trade the code for a customer token."""
        document = CodeDocument.read(body_of(request))
        return answer(one_time_codes.confirm(id, document, by=caller_of(request).actor))


class CustomerTokens(APIView):
    @route("create_customer_token", body=TokenDocument, responses={201: Token})
    def post(self, request: Request) -> Response:
        """Get a token for a customer who is already signed in. Needs `identity:assert`."""
        document = TokenDocument.read(body_of(request))
        return answer(customer_tokens.vouch(document, by=actor_of(request)), 201)
