"""Gives every error one form: a stable code, a message, and the field at fault."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from pydantic import BaseModel
from rest_framework.exceptions import APIException
from rest_framework.response import Response
from rest_framework.views import exception_handler

from core.errors import Conflict, Forbidden, Invalid, Problem, Unavailable
from refunddesk.clients.one_time_codes import TooOften
from refunddesk.finance.uploads import TooLarge
from refunddesk.web.calls.admission import add_to_log

STATUS = {
    TooLarge: 413,
    TooOften: 429,
    Invalid: 400,
    Forbidden: 403,
    Conflict: 409,
    Unavailable: 503,
}


class Error(BaseModel):
    code: str
    message: str
    field: str | None


def describe(error: Exception) -> tuple[int, Error] | None:
    def answer(status: int, code: str, message: str, field: str | None = None) -> tuple[int, Error]:
        return status, Error(code=code, message=message, field=field)

    match error:
        case Problem():
            status = next(n for kind, n in STATUS.items() if isinstance(error, kind))
            return answer(status, error.code, error.message, error.field)
        case RequestDataTooBig():
            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            return answer(413, "too_large", f"The body is over the limit of {limit:,} bytes.")
        case SuspiciousOperation():
            return answer(400, "invalid", "This request cannot be read.")
        case Http404():
            return answer(404, "not_found", "There is nothing here, or it is not yours to see.")
        case OperationalError():
            return answer(503, "unavailable", "The database did not answer. Send the same again.")
        case APIException():
            return answer(error.status_code, error.default_code, str(error.detail))
    return None


def handle(error: Exception, context: Mapping[str, Any]) -> Response | None:
    if (described := describe(error)) is None:
        return None
    status, body = described
    add_to_log(context["request"]._request, code=body.code)
    response = exception_handler(error, dict(context)) or Response()  # it sets the headers
    response.status_code, response.data = status, body.model_dump()
    return response


def as_json(error: Exception) -> JsonResponse:
    if (described := describe(error)) is None:
        raise error
    return JsonResponse(described[1].model_dump(), status=described[0])


@csrf_exempt
def no_route(request: HttpRequest) -> JsonResponse:
    message = "There is no such route. Routes end with a slash; /api/schema/ lists them."
    return JsonResponse(
        Error(code="not_found", message=message, field=None).model_dump(), status=404
    )
