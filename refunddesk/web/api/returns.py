"""Goods coming back."""

from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.models import Permit
from core.models import Role
from refunddesk.returns.receipts import ReturnDocument, record_return
from refunddesk.web.api.access import actor_of, require_permit
from refunddesk.web.api.bodies import answer, body_of
from refunddesk.web.api.cases import idempotency_key, key_header
from refunddesk.web.api.operations import KEY_HEADER
from refunddesk.web.api.schema import route


class Receipt(BaseModel):
    """`cases` are those that the goods count for. With none, they count for a later request."""

    order: str
    status: str
    cases: list[str]


class Returns(APIView):
    @route(
        "record_return",
        body=ReturnDocument,
        headers=[key_header(required=False)],
        responses={201: Receipt, 200: Receipt},
    )
    def post(self, request: Request) -> Response:
        """Needs `returns:write`. A repeat records nothing, and answers 200."""
        actor = actor_of(request)
        require_permit(actor, Permit.RETURNS_WRITE, or_roles=(Role.SUPPORT, Role.REVIEWER))
        document = ReturnDocument.read(body_of(request))
        key = idempotency_key(request) if KEY_HEADER in request.headers else None
        recorded = record_return(document, key=key, by=actor)
        receipt = Receipt(order=document.order, status=document.status, cases=recorded.cases)
        return answer(receipt, 201 if recorded.new else 200)
