"""Keeps an open review screen current, and holds its review lock."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from approvals.staff import DECIDERS
from core.models import AuditHead
from core.roles import require_role
from refunddesk.staff import review_locks
from refunddesk.ticket_copies.models import Ticket
from refunddesk.web.common.pages import find, page
from refunds.models import Case


def progress_of(case: Case) -> int:
    """Count a case's audit events and, once it is decided, its ticket's messages too."""
    events = AuditHead.of(case.merchant).get(subject=case.pk).sequence
    if not case.ticket or case.state in Case.UNDECIDED:
        return events
    threads = Ticket.of(case.merchant).filter(links__case=case).values_list("messages", flat=True)
    return events + sum(map(len, threads))


@page("GET")
def progress(request: HttpRequest, id: str) -> HttpResponse:
    """Tell an open screen whether it is out of date."""
    case, person = find(request, Case, id)
    holder = review_locks.other_holder(case, person)
    return JsonResponse({"progress": progress_of(case), "holder": holder and holder.pk})


@page("POST")
def claim(request: HttpRequest, id: str) -> HttpResponse:
    case, person = find(request, Case, id)
    require_role(person, *DECIDERS)
    take_over = "take_over" in request.POST
    if "leave" in request.POST:
        review_locks.release(case, by=person)
    else:
        review_locks.acquire(case, take_over=take_over, by=person)
    return redirect("case", case.pk) if take_over else HttpResponse(status=204)
