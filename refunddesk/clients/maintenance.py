"""The sweep's part in access: warnings that have come due, and pruning."""

from datetime import datetime, timedelta

from django.db.models import Exists, Q

from approvals.models import Client
from core.models import Merchant
from core.unit_of_work import begin
from refunddesk.clients import expiry_warnings, one_time_codes
from refunddesk.clients.models import Call, Verification
from workflows.models import CustomerToken

CALL_MEMORY = timedelta(days=90)
MAX_CLIENTS = 100
BATCH = 20_000


def sweep(now: datetime) -> None:
    due = Client.all_merchants.filter(review_at__lte=now, merchant__practice=False)
    for client in due.select_related("merchant")[:MAX_CLIENTS]:
        with begin(client.merchant) as uow:
            expiry_warnings.tend(uow, client.pk)
    _prune(now)


def _prune(now: datetime) -> None:
    """Codes and tokens hold customers' addresses, so they go once no limit counts them."""
    oldest = Call.all_merchants.order_by("pk").values("pk")  # the log has no index by time
    calls = Call.all_merchants.filter(at__lt=now - CALL_MEMORY)
    verifications = Verification.all_merchants.filter(
        created_at__lt=now - max(one_time_codes.MAX_SENDS)
    )
    tokens = CustomerToken.all_merchants.filter(expires_at__lt=now)
    anything = Q(Exists(calls.filter(pk=oldest[:1]))) | Exists(verifications) | Exists(tokens)
    if Merchant.objects.filter(anything).exists():  # so that an idle sweep writes nothing
        calls.filter(pk__in=oldest[:BATCH]).delete()
        verifications.delete()
        tokens.delete()
