"""Shows the pilot report and the access review."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from approvals.models import Client
from refunddesk.clients import access_review
from refunddesk.clients import pilot as client_pilot
from refunddesk.web.common.pages import page
from refunddesk.web.settings.access import settings_page, settings_user


class PilotForm(forms.Form):
    days = forms.IntegerField(label="Last days", min_value=1, max_value=client_pilot.MAX_DAYS)


@page("GET")
def pilot(request: HttpRequest) -> HttpResponse:
    person = settings_user(request)
    clients = Client.of(person.merchant).select_related("actor").order_by("actor__name")
    by_id = {str(client.pk): client for client in clients}
    form = PilotForm({"days": client_pilot.DAYS, **request.GET.dict()})
    names = [(pk, client.actor.name) for pk, client in by_id.items()]
    form.fields["client"] = forms.ChoiceField(choices=[("", "All clients"), *names], required=False)
    context: dict[str, object] = {
        "form": form,
        "in_pilot": [client for client in clients if client.pilot],
        "max_cases": f"{client_pilot.MAX_CASES:,}",
    }
    if form.is_valid():
        client, days = by_id.get(form.cleaned_data["client"]), form.cleaned_data["days"]
        context["report"] = client_pilot.report(
            person.merchant, client=client, days=days, now=timezone.now()
        )
    return settings_page(request, person, "clients/pilot", context)


@page("GET")
def access(request: HttpRequest) -> HttpResponse:
    person = settings_user(request)
    context = {
        "review": access_review.review(person.merchant, now=timezone.now()),
        "idle_days": access_review.IDLE_DAYS,
        "rotation_days": access_review.ROTATION_DAYS,
    }
    return settings_page(request, person, "clients/access", context)
