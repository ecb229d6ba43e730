"""Lists what needs a person."""

from datetime import datetime
from typing import Self

from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.documents import Name, Word
from refunddesk.presentation import case_wording
from refunddesk.web.api.access import caller_of
from refunddesk.web.api.bodies import answer_page, from_row
from refunddesk.web.api.schema import CUSTOMER_TOKEN, route
from refunddesk.web.calls.paging import Page, PageQuery
from workflows import models
from workflows.follow_ups import still_open


class FollowUp(BaseModel):
    id: str
    kind: str
    subject: str
    detail: str
    owner: str
    created_at: datetime
    due_at: datetime
    url: str

    @classmethod
    def of(cls, follow_up: models.FollowUp) -> Self:
        return from_row(
            cls,
            follow_up,
            owner=follow_up.owner_name,
            url=case_wording.follow_up_url(follow_up),
        )


class FollowUpPage(Page[FollowUp]):
    pass


class FollowUpQuery(PageQuery):
    kind: Word | None = None
    subject: Name | None = None


class FollowUps(APIView):
    @route(
        "list_follow_ups",
        headers=[CUSTOMER_TOKEN],
        query=FollowUpQuery,
        responses={200: FollowUpPage},
    )
    def get(self, request: Request) -> Response:
        """List open follow-ups. Without `reports:read`, only those on the caller's own cases."""
        caller, query = caller_of(request), FollowUpQuery.read(request.query_params.dict())
        filters = query.model_dump(include={"kind", "subject"}, exclude_none=True)
        rows = still_open(caller.actor.merchant).filter(**filters).select_related("owner")
        if not caller.sees_everything:
            rows = rows.filter(case__in=caller.cases())
        return answer_page(request, query, rows, FollowUp.of)
