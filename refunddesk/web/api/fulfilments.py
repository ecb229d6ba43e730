"""What a shop did for a case that we could not do for it."""

from django.shortcuts import get_object_or_404
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from approvals.models import Client
from refunddesk.web.api.access import actor_of, caller_at_case
from refunddesk.web.api.bodies import answer, body_of
from refunddesk.web.api.schema import route
from refunds.models import Case
from workflows.submit.fulfilments import FulfilmentDocument, record_fulfilment, require_fulfiller


class Fulfilment(BaseModel):
    """`state` is the case's, and `amount` includes any bonus."""

    case: str
    state: str
    status: str
    amount: str
    currency: str


class Fulfilments(APIView):
    @route(
        "record_fulfilment", body=FulfilmentDocument, responses={201: Fulfilment, 200: Fulfilment}
    )
    def post(self, request: Request, id: str) -> Response:
        """Say that the shop granted a case's store credit, or could not. Needs `orders:write`."""
        by_key = isinstance(request.auth, Client)
        actor = actor_of(request) if by_key else caller_at_case(request, id).actor
        require_fulfiller(actor)  # before a 404 says whether the case exists
        case = get_object_or_404(Case.of(actor.merchant), pk=id)
        document = FulfilmentDocument.read(body_of(request))
        done = record_fulfilment(case, document, by=actor)
        shown = Fulfilment(
            case=case.pk,
            state=done.case.state,
            status=document.status,
            amount=done.amount.amount,
            currency=done.amount.currency,
        )
        return answer(shown, 201 if done.new else 200)
