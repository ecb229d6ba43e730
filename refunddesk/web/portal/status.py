"""Shows a customer their case. The link is its only key, so nothing may pass the link on."""

from math import ceil

import limits
from allauth.account.adapter import get_adapter
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from core import rates
from core.digests import digest
from refunddesk.notifications.status_page import read
from refunddesk.presentation import languages

PER_VISITOR = limits.parse("120/minute")
PER_LINK = limits.parse("30/minute")

_TONES = {"complete": "good", "delayed": "warn", "declined": "plain", "ended": "plain"}


@never_cache
@require_safe
def status_page(request: HttpRequest, token: str) -> HttpResponse:
    visitor = get_adapter().get_client_ip(request)
    wait = rates.seconds_to_wait(PER_VISITOR, f"status-visitor:{visitor}")
    if wait := wait or rates.seconds_to_wait(PER_LINK, f"status-link:{digest(token)}"):
        response = _error_page(request, "slow_down", 429)
        response["Retry-After"] = ceil(wait)
        return response
    if (status := read(token)) is None:
        return _error_page(request, "unknown", 404)
    tone = _TONES.get(status.stage, "busy")
    return _page({"language": status.language, "status": status, "tone": tone}, 200)


def _error_page(request: HttpRequest, name: str, code: int) -> HttpResponse:
    language = languages.for_locale(request.headers.get("Accept-Language", ""))
    return _page({"language": language, "error": language.page[name]}, code)


def _page(context: dict[str, object], code: int) -> HttpResponse:
    """Render the page without the request, so that it touches no session and sets no cookie."""
    headers = {"X-Robots-Tag": "noindex, nofollow", "Referrer-Policy": "no-referrer"}
    return HttpResponse(
        render_to_string("portal/status.html", context), status=code, headers=headers
    )
