"""One endpoint with its log, and one delivery."""

import json
from datetime import datetime

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils import timezone

from core.models import Actor, Role
from policies.wording import counted
from refunddesk.callbacks import delivery_log, endpoints
from refunddesk.callbacks.models import Delivery, Endpoint
from refunddesk.web.common.forms import refusal_on
from refunddesk.web.common.pages import lacking, page, reporting, show
from refunddesk.web.common.settings_access import record
from refunddesk.web.settings.notifications.forms import EndpointForm

PAGE = 50


@page("GET", "POST")
def endpoint(request: HttpRequest, id: str) -> HttpResponse:
    found, person = record(request, Endpoint, id)
    if request.method != "POST":
        return _show_endpoint(request, person, found)
    form = _form(request.POST, found)
    if form.is_valid():
        with refusal_on(form):
            endpoints.change(found, **form.cleaned_data, by=person)
            messages.success(request, "Saved.")
            return redirect("endpoint", id)
    return _show_endpoint(request, person, found, form=form)


def _form(data: QueryDict | None, found: Endpoint) -> EndpointForm:
    return EndpointForm(data, initial={"url": found.url, "states": found.states})


def _show_endpoint(
    request: HttpRequest,
    person: Actor,
    found: Endpoint,
    *,
    form: EndpointForm | None = None,
    secret: str = "",
) -> HttpResponse:
    status, before = request.GET.get("status", ""), request.GET.get("before", "")
    if status not in ("", *Delivery.Status.values) or not before.isprintable():
        raise Http404
    rows = list(delivery_log.log(found, status=status, before=before)[: PAGE + 1])
    statuses = Delivery.Status.choices
    context = {
        "endpoint": found,
        "health": delivery_log.of(found),
        "overlapping": found.old_secret_until and timezone.now() < found.old_secret_until,
        "secret": secret,
        "form": form or _form(None, found),
        "rows": rows[:PAGE],
        "older": rows[PAGE - 1].pk if len(rows) > PAGE else None,
        "status": status,
        "statuses": statuses if found.kind == Endpoint.Kind.REQUESTS else statuses[1:],
        "read_only": lacking(person, Role.ADMIN) or found.removed_at,
    }
    template = "settings/callbacks/endpoint.html"
    return show(request, person, template, context, status=400 if form else 200)


@page("POST")
def act(request: HttpRequest, id: str, action: str) -> HttpResponse:
    found, person = record(request, Endpoint, id)
    with reporting(request):
        if action in ("secret", "rotate"):  # shown at once, so that no cookie or session holds it
            secret = (
                endpoints.rotate_secret(found, overlap="at_once" not in request.POST, by=person)
                if action == "rotate"
                else endpoints.reveal_secret(found, by=person)
            )
            found.refresh_from_db()
            return _show_endpoint(request, person, found, secret=secret)
        messages.success(request, _do(action, found, person))
    return redirect("callbacks") if action == "remove" else redirect("endpoint", id)


def _do(action: str, found: Endpoint, person: Actor) -> str:
    match action:
        case "pause":
            endpoints.pause(found, by=person)
            return "Paused. Its callbacks are kept until you resume it."
        case "resume":
            endpoints.resume(found, by=person)
            return "Resumed."
        case "replay":
            return f"Sending {counted(endpoints.replay(found, by=person), 'callback')} again."
        case "discard":
            return f"Discarded {counted(endpoints.discard(found, by=person), 'callback')}."
        case "remove":
            endpoints.remove(found, by=person)
            return "The endpoint is removed."
    raise Http404


@page("GET", "POST")
def delivery(request: HttpRequest, id: str) -> HttpResponse:
    found, person = record(request, Delivery, id)
    if request.method == "POST":
        with reporting(request):
            endpoints.replay(found.endpoint, found.pk, by=person)
            messages.success(request, "Sending it again.")
        return redirect("delivery", id)
    context = {
        "delivery": found,
        "attempts": [a | {"at": datetime.fromisoformat(a["at"])} for a in reversed(found.attempts)],
        "body": found.body and json.dumps(json.loads(found.body), indent=2, ensure_ascii=False),
        "read_only": lacking(person, Role.ADMIN) or found.endpoint.removed_at,
    }
    return show(request, person, "settings/callbacks/delivery.html", context)
