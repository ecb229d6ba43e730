from django.core.exceptions import RequestDataTooBig
from django.db import OperationalError
from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from connectors.kinds import GATEWAYS
from core.errors import Problem
from core.models import Connection
from web.api.errors import as_json
from workflows.following import webhooks


@csrf_exempt
@require_POST
def receive(request: HttpRequest, merchant: str, connection: str) -> JsonResponse:
    connections = Connection.all_merchants.filter(kind__in=GATEWAYS).select_related("merchant")
    headers = {name.lower(): value for name, value in request.headers.items()}
    try:
        found = get_object_or_404(connections, merchant__slug=merchant, name=connection)
        webhooks.receive(found, request.body, headers)
    except (Problem, Http404, RequestDataTooBig, OperationalError) as error:
        return as_json(error)
    return JsonResponse({"received": True})
