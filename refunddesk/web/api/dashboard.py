"""Serves the dashboard and statements to a client with `reports:read`."""

from typing import Annotated

from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from refunddesk.reporting import activity_report, dashboard
from refunddesk.web.api.access import actor_of
from refunddesk.web.api.bodies import answer
from refunddesk.web.api.schema import ModeQuery, route

Day = Annotated[str, Field(max_length=10, json_schema_extra={"format": "date"})]


class SpanQuery(ModeQuery):
    first: Annotated[Day | None, Field(alias="from")] = None
    last: Annotated[Day | None, Field(alias="to")] = None


class Dashboard(APIView):
    @route("get_dashboard", query=SpanQuery, responses={200: dashboard.Dashboard})
    def get(self, request: Request) -> Response:
        """Get the figures for up to 366 days; by default the last 30."""
        query = SpanQuery.read(request.query_params.dict())
        found = dashboard.dashboard(query.first, query.last, mode=query.mode, by=actor_of(request))
        return answer(found)


class Statement(APIView):
    @route("get_statement", query=ModeQuery, responses={200: activity_report.Statement})
    def get(self, request: Request, month: str) -> Response:
        """Get the verified operations and exceptions handled in a month, such as 2026-11."""
        mode = ModeQuery.read(request.query_params.dict()).mode
        return answer(activity_report.activity_report(month, mode=mode, by=actor_of(request)))
