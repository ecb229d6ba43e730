"""What a case asks of other systems, on its review screen."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from web.pages import find, page, reporting
from workflows.follow_through import errands
from workflows.models import Errand


@page("POST")
def retry(request: HttpRequest, id: str) -> HttpResponse:
    errand, person = find(request, Errand, id)
    with reporting(request):
        errands.retry(errand.pk, by=person)
        messages.success(request, "It is being tried again.")
    return redirect(f"{reverse('case', args=[errand.case_id])}#errands")
