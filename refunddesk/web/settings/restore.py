"""Confirms whose access still stands after a restore."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.errors import Conflict, Invalid
from core.models import Actor
from refunddesk.restores import suspensions
from refunddesk.web.common.pages import page, refusal_as_message
from refunddesk.web.settings.access import settings_page, settings_user


@page("GET", "POST")
def restore(request: HttpRequest) -> HttpResponse:
    person = settings_user(request)
    if request.method == "POST":
        with refusal_as_message(request):
            _decide(request, person)
        return redirect("restore")
    context = {"suspended": suspensions.suspended(person.merchant), "seen": _seen(person)}
    return settings_page(request, person, "restore", context)


def _seen(person: Actor) -> str:
    """Name the restore that a page is about."""
    restored_at = person.merchant.restored_at
    return restored_at.isoformat() if restored_at else ""


def _decide(request: HttpRequest, person: Actor) -> None:
    if request.POST.get("seen") != _seen(person):
        raise Conflict("The database was restored again after this page was shown. Look again.")
    actors = Actor.of(person.merchant).values_list("pk", flat=True)
    keep, remove = (
        [pk for pk in actors if request.POST.get(f"actor_{pk}") == choice]
        for choice in ("keep", "remove")
    )
    if not (keep or remove):
        raise Invalid("Choose Keep or Remove for at least one.")
    suspensions.decide(keep=keep, remove=remove, by=person)
    messages.success(request, f"Kept {len(keep)}, and removed {len(remove)}.")
