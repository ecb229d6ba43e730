"""Read the delivery log, and an endpoint's health."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from refunddesk.callbacks.models import Delivery, Endpoint
from workflows import follow_ups
from workflows.models import FollowUp

MAX_COUNTED = 10_000


@dataclass(frozen=True)
class Health:
    endpoint: Endpoint
    pending: int
    failed: int
    reported: bool  # a follow-up is open
    last_delivered_at: datetime | None

    @property
    def status(self) -> str:
        if self.endpoint.removed_at:
            return "removed"
        if self.endpoint.paused_at:
            return "paused"
        if self.reported or self.failed:
            return "failing"
        if self.endpoint.failures and self.pending:
            return "retrying"
        return "working" if self.last_delivered_at else "untried"


def health_of(endpoint: Endpoint) -> Health:
    last = delivery_log(endpoint, status=Delivery.Status.DELIVERED).first()
    return Health(
        endpoint,
        pending=delivery_log(endpoint, status=Delivery.Status.PENDING)[:MAX_COUNTED].count(),
        failed=delivery_log(endpoint, status=Delivery.Status.FAILED)[:MAX_COUNTED].count(),
        reported=follow_ups.still_open(endpoint.merchant)
        .filter(subject=endpoint.pk, kind=FollowUp.Kind.CALLBACK_FAILED)
        .exists(),
        last_delivered_at=datetime.fromisoformat(last.attempts[-1]["at"]) if last else None,
    )


def delivery_log(endpoint: Endpoint, *, status: str = "", before: str = "") -> QuerySet[Delivery]:
    """Return an endpoint's deliveries, newest first."""
    filters = {name: value for name, value in (("status", status), ("pk__lt", before)) if value}
    return endpoint.deliveries.filter(**filters).defer("body").order_by("-pk")
