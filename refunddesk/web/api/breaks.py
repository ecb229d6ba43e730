"""Serves breaks, what people do about them, and timing differences."""

from datetime import datetime
from typing import Annotated, Literal, Self

from django.conf import settings
from django.shortcuts import get_object_or_404
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.documents import Document, Email, Name, Prose, Word
from core.errors import Invalid
from core.models import Actor
from ledger import models, queries
from refunddesk.finance import resolve_breaks
from refunddesk.finance.permissions import require_bookkeeper
from refunddesk.finance.queries import suggestions, timing_differences
from refunddesk.web.api.access import actor_of, reader
from refunddesk.web.api.bodies import answer, answer_page, body_of, from_row
from refunddesk.web.api.schema import route
from refunddesk.web.calls.paging import Page, PageQuery, cut, position


class Break(BaseModel):
    id: int
    connection: str
    kind: str
    chargeback: bool = Field(description="False if it is about a refund.")
    reference: str
    detail: str
    amount: str
    currency: str
    occurred_at: datetime
    opened_at: datetime
    due_at: datetime
    owner: str
    resolved_at: datetime | None
    resolved_by: str | None
    resolution: str | None
    note: str
    url: str

    @classmethod
    def of(cls, found: models.Break, **more: object) -> Self:
        return from_row(
            cls,
            found,
            connection=found.connection.name,
            amount=found.amount.amount,
            owner=found.owner_name,
            resolved_by=found.resolved_by.name if found.resolved_by else None,
            resolution=found.resolution or None,
            url=f"{settings.PUBLIC_URL}/finance/breaks/{found.pk}/",
            **more,
        )


class BreakDetail(Break):
    suggestions: list[str] = Field([], description="Refunds that a row with no id could be")


class BreakPage(Page[Break]):
    pass


class BreakQuery(PageQuery):
    model_config = PageQuery.model_config | {"strict": False}

    state: Literal["open", "closed"] = "open"
    connection: Word | None = None
    kind: models.Break.Kind | None = None


class Breaks(APIView):
    @route("list_breaks", query=BreakQuery, responses={200: BreakPage})
    def get(self, request: Request) -> Response:
        merchant, query = reader(request).merchant, BreakQuery.read(request.query_params.dict())
        rows = queries.breaks(
            merchant,
            still_open=query.state == "open",
            connection=query.connection or "",
            kind=query.kind or "",
        )
        return answer_page(request, query, rows, Break.of)


def _find(actor: Actor, id: int) -> models.Break:
    return get_object_or_404(models.Break.of(actor.merchant), pk=id)


def _show(actor: Actor, id: int) -> Response:
    found = _find(actor, id)
    entries = suggestions([found]).get(id, [])
    return answer(BreakDetail.of(found, suggestions=[e.gateway_reference for e in entries]))


def _keeper(request: Request) -> Actor:
    actor = actor_of(request)
    require_bookkeeper(actor)  # before a 404 says whether the break exists
    return actor


class OneBreak(APIView):
    @route("get_break", responses={200: BreakDetail})
    def get(self, request: Request, id: int) -> Response:
        return _show(reader(request), id)


class BreakOwner(Document):
    owner: Annotated[Email | None, Field(description="null gives it back to the role")]


class Assignment(APIView):
    @route("assign_break", body=BreakOwner, responses={200: BreakDetail})
    def post(self, request: Request, id: int) -> Response:
        actor, email = _keeper(request), BreakOwner.read(body_of(request)).owner
        owner = Actor.of(actor.merchant).filter(user__email=email).first() if email else None
        if email and not owner:
            raise Invalid("Nobody here has this address.", field="owner")
        resolve_breaks.assign_break(_find(actor, id), owner, by=actor)
        return _show(actor, id)


class BreakMatch(Document):
    reference: Name


class Match(APIView):
    @route("confirm_match", body=BreakMatch, responses={200: BreakDetail})
    def post(self, request: Request, id: int) -> Response:
        """Say which of our refunds a row with no id is."""
        actor, reference = _keeper(request), BreakMatch.read(body_of(request)).reference
        resolve_breaks.confirm_matches(_find(actor, id).connection, {id: reference}, by=actor)
        return _show(actor, id)


class BreakResolution(Document):
    note: Prose
    write_off: bool = False


class Resolution(APIView):
    @route("resolve_break", body=BreakResolution, responses={200: BreakDetail})
    def post(self, request: Request, id: int) -> Response:
        """Accept the difference, or write it off in the journal."""
        actor, said = _keeper(request), BreakResolution.read(body_of(request))
        resolve_breaks.resolve_break(
            _find(actor, id), note=said.note, write_off=said.write_off, by=actor
        )
        return _show(actor, id)


class TimingDifference(BaseModel):
    connection: str
    reference: str
    detail: str
    amount: str
    currency: str
    occurred_at: datetime


class TimingPage(Page[TimingDifference]):
    pass


class TimingQuery(PageQuery):
    connection: Word | None = None


class Timing(APIView):
    @route("list_timing_differences", query=TimingQuery, responses={200: TimingPage})
    def get(self, request: Request) -> Response:
        """List the refunds that only one side shows so far, and that are not yet breaks."""
        merchant, query = reader(request).merchant, TimingQuery.read(request.query_params.dict())
        skip = position(request.path, query) or 0
        found = timing_differences(
            merchant, name=query.connection or "", skip=skip, limit=query.limit + 1
        )
        page, url = cut(request.path, query, found, key=lambda _: skip + query.limit)
        results = [
            TimingDifference(
                connection=connection.name,
                reference=reference,
                detail=difference.detail,
                amount=difference.amount.amount,
                currency=difference.amount.currency,
                occurred_at=difference.at,
            )
            for connection, reference, difference in page
        ]
        return answer(TimingPage(results=results, next=url))
