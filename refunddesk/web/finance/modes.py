"""Reads and shows the choice between live and test money on the finance pages."""

from django.http import HttpRequest

from core.models import Merchant
from core.modes import Mode
from refunddesk.reporting.queries import has_test_money


def asked_mode(request: HttpRequest) -> Mode | None:
    asked = request.GET.get("mode")
    return Mode(asked) if asked in Mode.values else None


def mode_context(request: HttpRequest, merchant: Merchant, mode: Mode) -> dict[str, object]:
    """Build what finance/parts/mode.html shows. A merchant with no test money sees nothing."""
    return {
        "mode": mode.value,
        "asked_mode": asked_mode(request) or "",
        "has_test_money": mode == Mode.TEST or has_test_money(merchant),
    }
