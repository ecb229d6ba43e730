"""What locking a month keeps, besides the ledger's own records."""

from django.db import models

from core.models import MerchantRow


class LockedOrder(MerchantRow):
    """The order that an outside refund's payment had at the lock. It may get another later."""

    entry_key = models.CharField(max_length=100)
    reference = models.CharField(max_length=200)

    append_only = True

    class Meta:
        db_table = "workflows_lockedorder"
        constraints = [
            models.UniqueConstraint(fields=["merchant", "entry_key"], name="locked_order_once")
        ]
