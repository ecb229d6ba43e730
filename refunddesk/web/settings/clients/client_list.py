"""All clients, what they can be issued, the cap on them together, and adding one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from approvals.ceilings import ceilings_of
from approvals.clients import add_client
from approvals.limits import caps_of
from approvals.models import Client
from refunddesk.clients import grants
from refunddesk.web.common.forms import posted, refusal_on
from refunddesk.web.common.pages import page
from refunddesk.web.common.settings_access import settings_page, visitor
from refunddesk.web.settings.clients.forms import CapsForm, NewClientForm


@page("GET", "POST")
def clients(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    form = CapsForm(posted(request), initial={"caps": caps_of(person.merchant)})
    if form.is_valid():
        with refusal_on(form):
            grants.set_caps(form.cleaned_data["caps"], by=person)
            messages.success(request, "The daily cap is saved.")
            return redirect(reverse("clients", query={"at": person.merchant.slug}))
    context = {"form": form, "found": ceilings_of(person.merchant, now=timezone.now())}
    return settings_page(request, person, "clients/list", context, refused=bool(form.errors))


@page("GET", "POST")
def add(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    form = NewClientForm(posted(request), initial={"depth": Client.REQUESTS})
    if form.is_valid():
        with refusal_on(form):
            client, key = add_client(**form.cleaned_data, by=person)
            return settings_page(request, person, "clients/key", {"client": client, "key": key})
    return settings_page(request, person, "clients/form", {"form": form}, refused=bool(form.errors))
