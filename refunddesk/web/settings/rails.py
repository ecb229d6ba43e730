"""Sets up the rails on which a person sends the money."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.models import Connection
from refunddesk.admin.manage_connections import set_rail
from refunddesk.web.common.edit_forms import EditForm
from refunddesk.web.common.forms import note_field, posted, refusal_in_form
from refunddesk.web.common.pages import page
from refunddesk.web.settings.access import settings_page, settings_user
from workflows.payouts.rails import MAX_DAYS, Rail


class RailForm(EditForm):
    name = forms.CharField(
        max_length=50, help_text="Such as bank-transfer. Orders name it as a payment's connection."
    )
    days = forms.IntegerField(label="Days to pay in", min_value=1, max_value=MAX_DAYS)
    instructions = note_field("Instructions for whoever pays", required=False)
    instructions.widget.attrs["rows"] = 4


@page("GET", "POST")
def rails(request: HttpRequest) -> HttpResponse:
    person = settings_user(request)
    manual = Connection.active(person.merchant).filter(kind=Connection.MANUAL).order_by("name")
    known, name = {each.name: Rail.of(each) for each in manual}, request.GET.get("edit", "")
    initial = known.get(name, Rail()).model_dump() | {"name": name if name in known else ""}
    watched = {} if name in known else {"Rails": ", ".join(known)}  # adding one twice replaces it
    form = RailForm(posted(request), initial=initial, watched=watched)
    if form.is_valid():
        with refusal_in_form(form):
            set_rail(form.cleaned_data.pop("name"), form.cleaned_data, by=person)
            messages.success(request, "The rail is saved.")
            return redirect("rails")
    context = {"rails": [(each, known[each.name]) for each in manual], "form": form}
    return settings_page(request, person, "rails", context)
