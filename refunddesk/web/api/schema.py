"""Describes routes for OpenAPI, from the same models that check their data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Annotated, Any, TypeVar

from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field

from core.documents import Document
from core.modes import Mode
from refunddesk.web.calls.admission import TOKEN_HEADER
from refunddesk.web.calls.errors import Error

F = TypeVar("F", bound=Callable[..., Any])

CUSTOMER_TOKEN = OpenApiParameter(
    TOKEN_HEADER,
    str,
    OpenApiParameter.HEADER,
    description="Confines the call to one customer, and makes them the claimant.",
)
MODE_HELP = "Live money, test money or both. By default both while every gateway is a test."
ModeChoice = Annotated[Mode | None, Field(strict=False, description=MODE_HELP)]


class ModeQuery(Document):
    mode: ModeChoice = None


def route(
    operation: str,
    *,
    responses: Mapping[int, type[BaseModel]],
    body: type[BaseModel] | None = None,
    query: type[BaseModel] | None = None,
    headers: Sequence[OpenApiParameter] = (),
) -> Callable[[F], F]:
    return extend_schema(
        operation_id=operation,
        request=body,
        parameters=[*headers, *(_parameters(query) if query else ())],
        responses={**responses, "4XX": Error, 503: Error},
    )


def _parameters(query: type[BaseModel]) -> Iterator[OpenApiParameter]:
    """Describe each field in place, since the model's `$defs` do not reach the document."""
    whole = query.model_json_schema()
    for name, field in whole["properties"].items():
        schema = dict(field.get("anyOf", [field])[0])
        if reference := schema.pop("$ref", ""):
            schema = whole["$defs"][reference.rpartition("/")[2]] | schema
        yield OpenApiParameter(name, schema)
