from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.module_loading import import_string

from refunddesk.web.agents.a2a import card, methods
from refunddesk.web.agents.auth import Protocol, endpoint
from refunddesk.web.calls.callers import Caller


def _mcp(request: HttpRequest, caller: Caller, body: Any) -> HttpResponse:
    """Answer an MCP call. The SDK is slow to import, so only a process that is asked does so."""
    answer: Protocol = import_string("refunddesk.web.agents.mcp_server.answer")
    return answer(request, caller, body)


urlpatterns = [
    path("mcp", endpoint(_mcp)),
    path("a2a", endpoint(methods.answer)),
    path(".well-known/agent-card.json", card.agent_card),
]
