"""Reading a request's JSON, within its limit, and answering with JSON."""

from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from pydantic import BaseModel
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from core.documents import parse_json
from core.errors import Invalid


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        data = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(data) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        return parse_json(data)


class UnreadParser(BaseParser):
    """Leaves a file's bytes to the view. A signed-in caller's CSRF check would refuse them."""

    media_type = "*/*"

    def parse(self, *_: Any, **__: Any) -> Any:
        return {}


def body_of(request: Request) -> object:
    if request.stream is None:
        raise Invalid("Send a JSON body.", code="malformed_json")
    return request.data


def answer(shape: BaseModel, status: int = 200) -> Response:
    return Response(shape.model_dump(mode="json"), status=status)
