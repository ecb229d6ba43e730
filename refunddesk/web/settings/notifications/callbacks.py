"""The list of endpoints and prefixes."""

from typing import cast

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from approvals.models import Client
from core.models import Role
from core.roles import require_admin
from refunddesk.callbacks import delivery_log, endpoints
from refunddesk.callbacks.models import Endpoint
from refunddesk.web.common.forms import posted, refusal_on
from refunddesk.web.common.pages import find, lacking, page, show
from refunddesk.web.common.settings_access import visitor
from refunddesk.web.settings.notifications.forms import NewEndpointForm, PrefixForm


@page("GET", "POST")
def overview(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    current = Client.of(person.merchant).filter(credential_revoked_at=None).select_related("actor")
    clients = {client.pk: client for client in current.order_by("actor__name")}
    form = NewEndpointForm(posted(request))
    cast(forms.ChoiceField, form.fields["client"]).choices = [
        ("", "Every case"),
        *((pk, f"The cases that {client.actor.name} may see") for pk, client in clients.items()),
    ]
    if form.is_valid():
        url, states, client = (form.cleaned_data[name] for name in ("url", "states", "client"))
        with refusal_on(form):
            added = endpoints.add(url, client=clients.get(client), states=states, by=person)
            messages.success(request, "Added. Give its secret to the receiver.")
            return redirect("endpoint", added.pk)
    known = [delivery_log.of(each) for each in endpoints.in_use(person.merchant)]
    by_client = {h.endpoint.client_id: h for h in known if h.endpoint.kind != Endpoint.Kind.EVENTS}
    context = {
        "form": form,
        "listeners": [each for each in known if each.endpoint.kind == Endpoint.Kind.EVENTS],
        "clients": [(client, by_client.get(pk)) for pk, client in clients.items()],
        "read_only": lacking(person, Role.ADMIN),
    }
    status = 400 if form.errors else 200
    return show(request, person, "settings/callbacks/overview.html", context, status=status)


@page("GET", "POST")
def prefix(request: HttpRequest, id: int) -> HttpResponse:
    client, person = find(request, Client, id)
    require_admin(person)
    form = PrefixForm(
        posted(request),
        initial={"callback_prefix": client.callback_prefix},
    )
    if form.is_valid():
        with refusal_on(form):
            text = form.cleaned_data["callback_prefix"]
            endpoint = endpoints.set_prefix(client, text, by=person)
            messages.success(request, "The prefix is saved.")
            return redirect("endpoint", endpoint.pk)
    context, status = {"client": client, "form": form}, 400 if form.errors else 200
    return show(request, person, "settings/callbacks/prefix.html", context, status=status)
