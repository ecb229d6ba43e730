"""Manages callback endpoints and prefixes, and shows their deliveries."""

import json
from datetime import datetime
from typing import cast

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils import timezone

from approvals.models import Client
from core.models import Actor, Role
from core.roles import require_admin
from policies.wording import counted
from refunddesk.callbacks import endpoints
from refunddesk.callbacks.models import Delivery, Endpoint
from refunddesk.callbacks.queries import delivery_log, health_of
from refunddesk.web.common.edit_forms import EditForm
from refunddesk.web.common.forms import posted, refusal_in_form
from refunddesk.web.common.pages import find, missing_role, page, refusal_as_message
from refunddesk.web.common.paging import PAGE_SIZE
from refunddesk.web.settings.access import find_in_settings, settings_page, settings_user


class EndpointForm(EditForm):
    url = forms.CharField(label="Address", widget=forms.URLInput({"placeholder": "https://"}))
    states = forms.MultipleChoiceField(
        label="Only these states",
        choices=[(state, state) for state in endpoints.STATES],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class NewEndpointForm(EndpointForm):
    client = forms.TypedChoiceField(label="It hears of", coerce=int, required=False)


class PrefixForm(EditForm):
    callback_prefix = forms.CharField(
        label="Prefix",
        required=False,
        help_text="Such as https://n8n.example.com/webhook-waiting/. Leave it empty to allow none.",
        widget=forms.URLInput,
    )


@page("GET", "POST")
def overview(request: HttpRequest) -> HttpResponse:
    person = settings_user(request)
    current = Client.of(person.merchant).filter(credential_revoked_at=None).select_related("actor")
    clients = {client.pk: client for client in current.order_by("actor__name")}
    form = NewEndpointForm(posted(request))
    cast(forms.ChoiceField, form.fields["client"]).choices = [
        ("", "Every case"),
        *((pk, f"The cases that {client.actor.name} may see") for pk, client in clients.items()),
    ]
    if form.is_valid():
        url, states, client = (form.cleaned_data[name] for name in ("url", "states", "client"))
        with refusal_in_form(form):
            added = endpoints.add(url, client=clients.get(client), states=states, by=person)
            messages.success(request, "Added. Give its secret to the receiver.")
            return redirect("endpoint", added.pk)
    known = [health_of(each) for each in endpoints.in_use(person.merchant)]
    by_client = {h.endpoint.client_id: h for h in known if h.endpoint.kind != Endpoint.Kind.EVENTS}
    context = {
        "form": form,
        "listeners": [each for each in known if each.endpoint.kind == Endpoint.Kind.EVENTS],
        "clients": [(client, by_client.get(pk)) for pk, client in clients.items()],
    }
    return settings_page(request, person, "callbacks/overview", context)


@page("GET", "POST")
def prefix(request: HttpRequest, id: int) -> HttpResponse:
    client, person = find(request, Client, id)
    require_admin(person)
    form = PrefixForm(posted(request), initial={"callback_prefix": client.callback_prefix})
    if form.is_valid():
        with refusal_in_form(form):
            text = form.cleaned_data["callback_prefix"]
            endpoint = endpoints.set_prefix(client, text, by=person)
            messages.success(request, "The prefix is saved.")
            return redirect("endpoint", endpoint.pk)
    return settings_page(request, person, "callbacks/prefix", {"client": client, "form": form})


@page("GET", "POST")
def endpoint(request: HttpRequest, id: str) -> HttpResponse:
    found, person = find_in_settings(request, Endpoint, id)
    if request.method != "POST":
        return _show_endpoint(request, person, found)
    form = _form(request.POST, found)
    if form.is_valid():
        with refusal_in_form(form):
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
    rows = list(delivery_log(found, status=status, before=before)[: PAGE_SIZE + 1])
    statuses = Delivery.Status.choices
    context = {
        "endpoint": found,
        "health": health_of(found),
        "overlapping": found.old_secret_until and timezone.now() < found.old_secret_until,
        "secret": secret,
        "form": form or _form(None, found),
        "rows": rows[:PAGE_SIZE],
        "older": rows[PAGE_SIZE - 1].pk if len(rows) > PAGE_SIZE else None,
        "status": status,
        "statuses": statuses if found.kind == Endpoint.Kind.REQUESTS else statuses[1:],
        "read_only": missing_role(person, Role.ADMIN) or found.removed_at,
    }
    return settings_page(request, person, "callbacks/endpoint", context)


@page("POST")
def act(request: HttpRequest, id: str, action: str) -> HttpResponse:
    found, person = find_in_settings(request, Endpoint, id)
    with refusal_as_message(request):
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
    found, person = find_in_settings(request, Delivery, id)
    if request.method == "POST":
        with refusal_as_message(request):
            endpoints.replay(found.endpoint, found.pk, by=person)
            messages.success(request, "Sending it again.")
        return redirect("delivery", id)
    context = {
        "delivery": found,
        "attempts": [a | {"at": datetime.fromisoformat(a["at"])} for a in reversed(found.attempts)],
        "body": found.body and json.dumps(json.loads(found.body), indent=2, ensure_ascii=False),
        "read_only": missing_role(person, Role.ADMIN) or found.endpoint.removed_at,
    }
    return settings_page(request, person, "callbacks/delivery", context)
