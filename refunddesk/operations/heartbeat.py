"""Whether background work is keeping up."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Min

from refunddesk.operations.models import Heartbeat
from workflows import outbox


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


def waiting_since(now: datetime) -> dict[tuple[int, outbox.Lane], datetime]:
    """For each merchant and lane, its oldest job that has waited too long for a worker."""
    late = outbox.due(now - patience()).values_list("merchant", "kind").annotate(Min("due_at"))
    newest_first = sorted(late, key=lambda row: row[2], reverse=True)
    return {(merchant, outbox.LANE_OF[kind]): at for merchant, kind, at in newest_first}
