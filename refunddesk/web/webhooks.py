"""Receives webhooks from connected systems."""

from django.core.exceptions import RequestDataTooBig
from django.db import OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from connectors.kinds import CONNECTORS
from core.batched_reads import Rows
from core.errors import Problem
from core.models import Connection
from refunddesk import inbound_webhooks
from refunddesk.web.calls.errors import as_json


@csrf_exempt
@require_http_methods(["POST", "HEAD"])  # Intercom checks an address with HEAD
def receive(request: HttpRequest, merchant: str, connection: str) -> JsonResponse:
    headers = {name.lower(): value for name, value in request.headers.items()}
    try:
        found = _connection(merchant, connection)
        if found is None or found.disconnected or found.kind not in CONNECTORS:
            raise Http404
        if request.method == "POST":
            inbound_webhooks.receive(found, request.body, headers)
    except (Problem, Http404, RequestDataTooBig, OperationalError) as error:
        return as_json(error)
    return JsonResponse({"received": True})


def _connection(merchant: str, name: str) -> Connection | None:
    where = "name = %s AND merchant_id = (SELECT id FROM core_merchant WHERE slug = %s)"
    return Rows(Connection, where, name, merchant, related=("merchant",)).first()
