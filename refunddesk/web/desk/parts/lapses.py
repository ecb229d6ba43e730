"""Tells a person at the desk which of their approvals have lapsed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from core.models import Actor
from refunddesk.web.common.pages import page, person_of
from workflows.models import LapsedApproval
from workflows.propose import lapses

MAX_SHOWN = 5


def shown_to(person: Actor) -> list[LapsedApproval]:
    related = ("decision__proposal", "decision__case__order", "decision__case__payment")
    return list(lapses.unread_by(person).select_related(*related)[:MAX_SHOWN])


@page("POST")
def dismiss(request: HttpRequest) -> HttpResponse:
    """Dismiss the notices that the page showed, so that a stale page hides no later one."""
    person = person_of(request)
    sent = {*request.POST.getlist("lapse")}
    lapses.mark_read(person, [each.pk for each in shown_to(person) if str(each.pk) in sent])
    return redirect(f"/?at={person.merchant.slug}")
