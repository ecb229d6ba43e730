"""Emails the customer, or retries an integration task, from the review screen."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from refunddesk.integration_tasks import tasks
from refunddesk.integration_tasks.models import IntegrationTask
from refunddesk.notifications import queue_email
from refunddesk.notifications.undelivered import why_unsent
from refunddesk.web.common.pages import find, page, refusal_as_message
from refunds.models import Case


@page("POST")
def retry_task(request: HttpRequest, id: str) -> HttpResponse:
    task, person = find(request, IntegrationTask, id)
    with refusal_as_message(request):
        tasks.retry(task.pk, by=person)
        messages.success(request, "It is being tried again.")
    return redirect(f"{reverse('case', args=[task.case_id])}#tasks")


@page("POST")
def tell_customer(request: HttpRequest, id: str) -> HttpResponse:
    case, person = find(request, Case, id)
    with refusal_as_message(request):
        if failed := request.POST.get("retry"):
            queue_email.retry(case, failed, by=person)
        new = (
            failed or queue_email.request_message(case, queue_email.MessageDocument(), by=person)[1]
        )
        if cause := why_unsent(case):
            messages.warning(request, f"No email goes out, since {cause}. See the mail folder.")
        elif new:
            messages.success(request, "The email is on its way.")
        else:
            messages.success(request, "This news is already sent, or on its way.")
    return redirect("case", id)
