"""Getting a customer token: by a one-time code, or on a trusted client's word."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from web.api import operations
from web.api.access import actor_of, caller_of
from web.api.bodies import answer, body_of
from web.api.schema import route
from workflows.access import codes, tokens


class Verifications(APIView):
    @route("start_verification", body=codes.VerificationDocument, responses={201: codes.Started})
    def post(self, request: Request) -> Response:
        """Emails a code. The answer is the same whether or not the customer exists."""
        document = codes.VerificationDocument.read(body_of(request))
        started = operations.start_verification(caller_of(request), document)
        return answer(started, 201)


class Confirmation(APIView):
    @route("confirm_verification", body=codes.CodeDocument, responses={200: tokens.Token})
    def post(self, request: Request, id: str) -> Response:
        """Trades the code for a customer token."""
        document = codes.CodeDocument.read(body_of(request))
        token = operations.confirm_verification(caller_of(request), id, document)
        return answer(token)


class CustomerTokens(APIView):
    @route("create_customer_token", body=tokens.TokenDocument, responses={201: tokens.Token})
    def post(self, request: Request) -> Response:
        """A token for a customer who is already signed in. Needs `identity:assert`."""
        token = tokens.vouch(tokens.TokenDocument.read(body_of(request)), by=actor_of(request))
        return answer(token, 201)
