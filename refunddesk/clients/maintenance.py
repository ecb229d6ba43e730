"""Raise the expiry warnings that are due, and delete old calls, codes and tokens."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, QuerySet

from approvals.models import Client
from core.models import Merchant
from core.prepared import prepared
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
    cutoffs = now - CALL_RETENTION, now - max(one_time_codes.MAX_SENDS), now
    if _any_outdated(*cutoffs):  # so that an idle sweep writes nothing
        for rows in _outdated(*cutoffs, oldest_calls=BATCH):
            rows.delete()


def _outdated(
    called: datetime, verified: datetime, expired: datetime, *, oldest_calls: int
) -> list[QuerySet[Any]]:
    oldest = Call.all_merchants.order_by("pk").values("pk")  # the log has no index by time
    return [
        Call.all_merchants.filter(pk__in=oldest[:oldest_calls], at__lt=called),
        Verification.all_merchants.filter(created_at__lt=verified),
        CustomerToken.all_merchants.filter(expires_at__lt=expired),
    ]


@prepared
def _any_outdated(*cutoffs: datetime) -> QuerySet[Merchant, int]:
    calls, verifications, tokens = map(Exists, _outdated(*cutoffs, oldest_calls=1))
    return Merchant.objects.filter(calls | verifications | tokens).values_list("pk", flat=True)[:1]
