"""A customer's details in what we sent to others."""

from django.db.models import QuerySet

from refunddesk.callbacks.models import Delivery
from refunddesk.notifications.models import Message, StatusLink
from refunds.models import Case


def sent_to_customer(cases: QuerySet[Case]) -> list[dict[str, object]]:
    """For an export of their data."""
    sent = Message.all_merchants.filter(case__in=cases).exclude(recipient="").order_by("pk")
    return [dict(row) for row in sent.values("case", "sent_at", "recipient", "subject", "body")]


def erase(cases: QuerySet[Case]) -> None:
    """Call it in the step that erases the rest. What is still to be sent then has none of it."""
    Message.all_merchants.filter(case__in=cases).update(recipient="", subject="", body="")
    StatusLink.all_merchants.filter(case__in=cases).delete()
    deliveries = Delivery.all_merchants.filter(case__in=cases)
    deliveries.filter(status__in=[Delivery.Status.DELIVERED, Delivery.Status.CANCELLED]).delete()
    deliveries.update(body="")
