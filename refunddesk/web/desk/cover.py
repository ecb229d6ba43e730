"""Arranges a delegate for someone who is away, and whether a person is emailed each new case."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from approvals.models import Cover
from approvals.staff import DECIDERS, Staff
from core.errors import Conflict
from core.models import Actor, Role
from core.roles import require_role
from refunddesk.staff import cover as staff_cover
from refunddesk.staff.reminders import choose_mail
from refunddesk.web.common.edit_forms import EditForm
from refunddesk.web.common.forms import day_field, posted, refusal_in_form
from refunddesk.web.common.pages import find, page, person_of, refusal_as_message, show


class CoverForm(forms.Form):
    first_day = day_field("First day")
    last_day = day_field("Last day")

    def __init__(self, data: QueryDict | None, person: Actor, staff: Staff) -> None:
        today = person.merchant.day_of(timezone.now())
        super().__init__(data, initial={"away": person.pk, "first_day": today})
        self.people = {str(each.pk): each for each in staff.deciders}
        everyone = sorted(((pk, each.name) for pk, each in self.people.items()), key=lambda p: p[1])
        own = everyone if Role.ADMIN in staff.roles(person.pk) else [(str(person.pk), person.name)]
        self.fields["away"] = forms.ChoiceField(label="Who is away", choices=own)
        self.fields["delegate"] = forms.ChoiceField(
            label="Who stands in", choices=[("", "Choose a person"), *everyone]
        )
        self.order_fields(["away", "delegate"])

    def answers(self) -> dict[str, Any]:
        data = self.cleaned_data
        return data | {name: self.people[data[name]] for name in ("away", "delegate")}


class MailForm(EditForm):
    new_cases = forms.BooleanField(required=False)


@page("GET", "POST")
def cover(request: HttpRequest) -> HttpResponse:
    person, now = person_of(request), timezone.now()
    staff = Staff(person.merchant, now=now)
    if request.method == "POST":
        require_role(person, *DECIDERS)
    form = CoverForm(posted(request), person, staff)
    if form.is_valid():
        with refusal_in_form(form):
            staff_cover.arrange(**form.answers(), by=person)
            messages.success(request, "The cover is arranged.")
            return _back(person)
    coming = Cover.of(person.merchant).filter(ends_at__gt=now).select_related("away", "delegate")
    context = {
        "form": form if staff.decides(person.pk) else None,
        "mail_form": _mail_form(None, person),
        "covers": coming.order_by("starts_at"),
        "is_admin": Role.ADMIN in staff.roles(person.pk),
        "now": now,
    }
    return show(request, person, "desk/cover.html", context, refused=bool(form.errors))


@page("POST")
def end(request: HttpRequest, id: int) -> HttpResponse:
    cover, person = find(request, Cover, id)
    staff_cover.end(cover, by=person)
    messages.success(request, "The cover has ended.")
    return _back(person)


@page("POST")
def set_mail(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    with refusal_as_message(request):
        form = _mail_form(request.POST, person)
        if form.is_stale:
            raise Conflict("You changed this in another window, so it is left as it is.")
        choose_mail(person, new_cases=form.cleaned_data["new_cases"])
        messages.success(request, "Saved.")
    return _back(person)


def _mail_form(data: QueryDict | None, person: Actor) -> MailForm:
    return MailForm(data, initial={"new_cases": person.mail_new_cases})


def _back(person: Actor) -> HttpResponse:
    return redirect(f"{reverse('cover')}?at={person.merchant.slug}")
