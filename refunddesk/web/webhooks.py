"""Receives webhooks from connected systems."""

from django.core.exceptions import RequestDataTooBig
from django.db import OperationalError
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from connectors.kinds import CONNECTORS
from core.errors import Problem
from core.models import Connection
from core.prepared import prepared
from refunddesk import inbound_webhooks
from refunddesk.web.calls.errors import as_json


@csrf_exempt
@require_http_methods(["POST", "HEAD"])  # Intercom checks an address with HEAD
def receive(request: HttpRequest, merchant: str, connection: str) -> JsonResponse:
    headers = {name.lower(): value for name, value in request.headers.items()}
    try:
        if not (found := _connection(merchant, connection)) or found[0].kind not in CONNECTORS:
            raise Http404
        if request.method == "POST":
            inbound_webhooks.receive(found[0], request.body, headers)
    except (Problem, Http404, RequestDataTooBig, OperationalError) as error:
        return as_json(error)
    return JsonResponse({"received": True})


@prepared
def _connection(merchant: str, name: str) -> QuerySet[Connection]:
    rows = Connection.all_merchants.filter(merchant__slug=merchant, name=name)
    return rows.exclude(pause_code=Connection.DISCONNECTED).select_related("merchant")
