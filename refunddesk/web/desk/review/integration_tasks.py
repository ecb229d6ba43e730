"""What a case asks of other systems, on its review screen."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.web.common.pages import find, page, reporting


@page("POST")
def retry(request: HttpRequest, id: str) -> HttpResponse:
    errand, person = find(request, IntegrationTask, id)
    with reporting(request):
        tasks.retry(errand.pk, by=person)
        messages.success(request, "It is being tried again.")
    return redirect(f"{reverse('case', args=[errand.case_id])}#errands")
