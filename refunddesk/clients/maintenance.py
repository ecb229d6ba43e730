"""Raise the expiry warnings that are due, and delete old calls, codes and tokens."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet

from approvals.models import Client
from core.unit_of_work import begin
from refunddesk.clients import expiry_warnings, one_time_codes
from refunddesk.clients.models import Call, Verification
from workflows.models import CustomerToken

CALL_RETENTION = timedelta(days=90)
MAX_CLIENTS = 100
BATCH = 20_000


def sweep(now: datetime) -> None:
    due = Client.all_merchants.filter(review_at__lte=now, merchant__practice=False)
    for client in due.select_related("merchant")[:MAX_CLIENTS]:
        with begin(client.merchant) as uow:
            expiry_warnings.update_warnings(uow, client.pk)
    _prune(now)


def _prune(now: datetime) -> None:
    """Delete old calls, and the codes and tokens that no limit counts: those hold addresses."""
    oldest = Call.all_merchants.order_by("pk").values("pk")[:BATCH]  # it has no index by time
    outdated: list[QuerySet[Any]] = [
        Call.all_merchants.filter(pk__in=oldest, at__lt=now - CALL_RETENTION),
        Verification.all_merchants.filter(created_at__lt=now - max(one_time_codes.MAX_SENDS)),
        CustomerToken.all_merchants.filter(expires_at__lt=now),
    ]
    for rows in outdated:
        if rows.exists():  # so that an idle sweep writes nothing
            rows.delete()
