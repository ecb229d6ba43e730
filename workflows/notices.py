"""Telling a follow-up's owners by email."""

from django.conf import settings
from django.core.mail import send_mail

from core.roles import holders
from workflows.models import FollowUp, Job


def notify_owners(job: Job) -> None:
    follow_up = FollowUp.of(job.merchant).get(pk=job.subject)
    people = list(holders(job.merchant, follow_up.owner_role).values_list("email", flat=True))
    if people and follow_up.resolved_at is None:
        send_mail(
            f"Refunddesk ({job.merchant.slug}): {follow_up.get_kind_display()}",
            f"{follow_up.detail}\n\n{settings.PUBLIC_URL}/follow-ups/{follow_up.pk}/\n",
            None,
            people,
        )
