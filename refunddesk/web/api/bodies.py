"""Reads a request's JSON, and answers with a schema or a page of them."""

from collections.abc import Callable
from typing import IO, Any, TypeVar

from django.db.models import Model, QuerySet
from pydantic import BaseModel
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.errors import Invalid
from refunddesk.web.calls.admission import read_json
from refunddesk.web.calls.paging import PageQuery, cut, position

M = TypeVar("M", bound=Model)
S = TypeVar("S", bound=BaseModel)


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], *_: Any, **__: Any) -> Any:
        return read_json(stream)


class UnreadParser(BaseParser):
    """Leaves a file's bytes to the view. A signed-in caller's CSRF check would refuse them."""

    media_type = "*/*"

    def parse(self, *_: Any, **__: Any) -> Any:
        return {}


def body_of(request: Request) -> object:
    if request.stream is None:
        raise Invalid("Send a JSON body.", code="malformed_json")
    return request.data


def answer(result: BaseModel, status: int = 200) -> Response:
    return Response(result.model_dump(mode="json"), status=status)


def answer_page(
    request: Request, query: PageQuery, rows: QuerySet[M], show: Callable[[M], BaseModel]
) -> Response:
    """Answer with one page of the rows, newest first."""
    if (last := position(request.path, query)) is not None:
        rows = rows.filter(pk__lt=last)
    found = list(rows.order_by("-pk")[: query.limit + 1])
    page, next_url = cut(request.path, query, found, key=lambda row: row.pk)
    results = [show(row).model_dump(mode="json") for row in page]
    return Response({"results": results, "next": next_url})


def from_row(schema: type[S], row: Model, **given: object) -> S:
    """Fill a schema with the fields given, and the rest from the row's attributes."""
    rest = schema.model_fields.keys() - given.keys()
    return schema.model_validate({name: getattr(row, name) for name in rest} | given)
