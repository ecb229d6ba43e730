"""Whether background work is keeping up."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.db.models import Min

from workflows import outbox

STALLED_AFTER = 5
"""Failures in a row. The job is still tried again after that, but a person is told."""


class Heartbeat(models.Model):
    """One row: when the sweep last ran. A stopped worker cannot report itself; this goes stale."""

    swept_at = models.DateTimeField()

    class Meta:
        db_table = "workflows_pulse"


def patience() -> timedelta:
    """Silence or waiting of this length is no longer a busy spell."""
    return max(10 * settings.SWEEP, timedelta(minutes=5))


def beat(now: datetime) -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(pk=1, swept_at=now)],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["swept_at"],
    )


def last_sweep() -> datetime | None:
    return Heartbeat.objects.values_list("swept_at", flat=True).first()


def silent_since(now: datetime) -> datetime | None:
    """Return when the sweep last ran, if that is too long ago. A time to come proves no life."""
    last = last_sweep()
    return last if last and abs(now - last) > patience() else None


def waiting_since(now: datetime) -> dict[tuple[int, str], datetime]:
    """Return when the oldest job came due, for each merchant and queue that has waited too long."""
    late = outbox.due(now - patience()).values_list("merchant", "queue").annotate(Min("due_at"))
    return {(merchant, queue): at for merchant, queue, at in late}
