"""The pilot report and the access review."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from approvals.models import Client
from web.administration.access import settings_page, visitor
from web.pages import page
from workflows.access import agreement, reviewing


class PilotForm(forms.Form):
    days = forms.IntegerField(label="Last days", min_value=1, max_value=agreement.MOST_DAYS)


@page("GET")
def pilot(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    clients = Client.of(person.merchant).select_related("actor").order_by("actor__name")
    by_id = {str(client.pk): client for client in clients}
    form = PilotForm({"days": agreement.DAYS, **request.GET.dict()})
    names = [(pk, client.actor.name) for pk, client in by_id.items()]
    form.fields["client"] = forms.ChoiceField(choices=[("", "All clients"), *names], required=False)
    context: dict[str, object] = {
        "form": form,
        "in_pilot": [client for client in clients if client.pilot],
        "most_cases": f"{agreement.MOST_CASES:,}",
    }
    if form.is_valid():
        client, days = by_id.get(form.cleaned_data["client"]), form.cleaned_data["days"]
        context["report"] = agreement.report(
            person.merchant, client=client, days=days, now=timezone.now()
        )
    return settings_page(request, person, "clients/pilot", context, refused=bool(form.errors))


@page("GET")
def access(request: HttpRequest) -> HttpResponse:
    person = visitor(request)
    context = {
        "review": reviewing.review(person.merchant, now=timezone.now()),
        "idle_days": reviewing.IDLE_DAYS,
        "rotation_days": reviewing.ROTATION_DAYS,
    }
    return settings_page(request, person, "clients/access", context)
