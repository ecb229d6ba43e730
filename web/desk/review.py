"""The review screen, and the decisions made on it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from core.models import AuditHead
from core.snapshots import snapshot
from refunds.models import Case, CaseState
from web.desk.dossier import Dossier
from web.desk.fields import note_field
from web.desk.pages import cleaned, find, page, reporting, show
from workflows.review.deciding import DecisionDocument, decide
from workflows.review.withdrawing import withdraw


class DecisionForm(forms.Form):
    decision = forms.ChoiceField(choices=[("approve", "Approve"), ("reject", "Reject")])
    digest = forms.CharField(max_length=64)
    note = note_field("Note", required=False)


@page("GET")
def review(request: HttpRequest, id: str) -> HttpResponse:
    case, person = find(request, Case, id)
    with snapshot():
        dossier = Dossier(case.pk, person)
        context = {
            "file": dossier,
            "case": dossier.case,
            "proposal": dossier.case.proposal,
            "ballot": dossier.ballot,
            "form": DecisionForm(),
            "progress": _progress_of(case),
        }
        return show(request, person, "desk/review.html", context)


@page("GET")
def progress(request: HttpRequest, id: str) -> HttpResponse:
    """What an open review screen asks, to learn whether it is out of date."""
    return JsonResponse({"progress": _progress_of(find(request, Case, id)[0])})


def _progress_of(case: Case) -> int:
    return AuditHead.of(case.merchant).get(subject=case.pk).sequence


@page("POST")
def decide_case(request: HttpRequest, id: str) -> HttpResponse:
    case, person = find(request, Case, id)
    with reporting(request):
        document = DecisionDocument.read(cleaned(DecisionForm(request.POST)))
        decided = decide(case, document, by=person)
        if document.decision == "reject":
            messages.success(request, "You rejected this proposal. Nothing is sent for it.")
        elif decided.state == CaseState.PROPOSED:
            messages.success(request, "Your approval is recorded. It still needs another.")
        else:
            messages.success(request, "You approved this proposal.")
    return redirect("case", case.pk)


@page("POST")
def withdraw_case(request: HttpRequest, id: str) -> HttpResponse:
    case, person = find(request, Case, id)
    with reporting(request):
        withdraw(case, by=person)
        messages.success(request, "The request is withdrawn. Nothing was paid.")
    return redirect("case", case.pk)
