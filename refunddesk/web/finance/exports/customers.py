"""Shows, exports or erases a customer's data. All is posted, to keep their details out of URLs."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from core.errors import Invalid
from core.models import Actor
from refunddesk.compliance.customer_data.erase import erase_customer, erasures
from refunddesk.compliance.customer_data.export import export_customer, look_up
from refunddesk.compliance.customer_data.queries import Who
from refunddesk.finance.permissions import BOOKKEEPERS
from refunddesk.web.common.downloads import send
from refunddesk.web.common.forms import posted, refusal_in_form
from refunddesk.web.common.pages import missing_role, page, person_of, show

MAX_ERASURES_SHOWN = 50


class WhoForm(forms.Form):
    email = forms.CharField(label="Email address", required=False, max_length=254)
    customer = forms.CharField(label="Customer id", required=False, max_length=200)


@page("GET", "POST")
def customer_data(request: HttpRequest) -> HttpResponseBase:
    person = person_of(request)
    form = WhoForm(posted(request))
    context = {
        "form": form,
        "erasures": erasures(by=person)[:MAX_ERASURES_SHOWN],
        "missing_role": missing_role(person, *BOOKKEEPERS),
    }
    if form.is_valid():
        with refusal_in_form(form):
            who = Who.read({name: text or None for name, text in form.cleaned_data.items()})
            held = look_up(who, by=person)
            context |= {"held": held, "obstacles": held.obstacles(), "aside": held.left_aside()}
            if response := _act(request, who, person):
                return response
    return show(request, person, "finance/exports/customer_data.html", context)


def _act(request: HttpRequest, who: Who, person: Actor) -> HttpResponseBase | None:
    match request.POST.get("do"):
        case "export":
            return send(export_customer(who, by=person))
        case "erase":
            if request.POST.get("sure") != person.merchant.slug:
                raise Invalid("Nothing was erased. Tick the box to confirm it.")
            erasure = erase_customer(who, by=person)
            messages.success(request, f"Their details were erased, as {erasure.pk}.")
            return redirect("/finance/customer-data/")
    return None
