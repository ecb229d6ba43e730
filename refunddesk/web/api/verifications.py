"""Getting a customer token: by a one-time code, or on a trusted client's word."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from refunddesk.clients import one_time_codes
from refunddesk.web.api.access import actor_of, caller_of
from refunddesk.web.api.bodies import answer, body_of
from refunddesk.web.api.schema import route
from refunddesk.web.calls import operations
from workflows.intake import customer_tokens


class Verifications(APIView):
    @route(
        "start_verification",
        body=one_time_codes.VerificationDocument,
        responses={201: one_time_codes.Started},
    )
    def post(self, request: Request) -> Response:
        """Emails a code. The answer is the same whether or not the customer exists."""
        document = one_time_codes.VerificationDocument.read(body_of(request))
        started = operations.start_verification(caller_of(request), document)
        return answer(started, 201)


class Confirmation(APIView):
    @route(
        "confirm_verification",
        body=one_time_codes.CodeDocument,
        responses={200: customer_tokens.Token},
    )
    def post(self, request: Request, id: str) -> Response:
        """Trades the code for a customer token."""
        document = one_time_codes.CodeDocument.read(body_of(request))
        token = operations.confirm_verification(caller_of(request), id, document)
        return answer(token)


class CustomerTokens(APIView):
    @route(
        "create_customer_token",
        body=customer_tokens.TokenDocument,
        responses={201: customer_tokens.Token},
    )
    def post(self, request: Request) -> Response:
        """A token for a customer who is already signed in. Needs `identity:assert`."""
        token = customer_tokens.vouch(
            customer_tokens.TokenDocument.read(body_of(request)), by=actor_of(request)
        )
        return answer(token, 201)
