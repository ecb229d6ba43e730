"""Serves /metrics to whoever holds the server's token."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from core.errors import Invalid
from core.modes import Mode
from refunddesk.reporting.metrics import exposition


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token, settings.METRICS_TOKEN):
        words = "Send REFUNDDESK_METRICS_TOKEN as: Authorization: Bearer TOKEN\n"
        headers = {"WWW-Authenticate": "Bearer"}
        return HttpResponse(words, "text/plain", status=401, headers=headers)
    try:
        mode = Mode.parse(request.GET.get("mode"))
    except Invalid as problem:
        return HttpResponse(f"{problem}\n", "text/plain", status=400)
    return HttpResponse(exposition(mode), CONTENT_TYPE_PLAIN_0_0_4)
