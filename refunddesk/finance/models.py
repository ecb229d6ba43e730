"""Store what locking a month keeps, besides the ledger's own records."""

from django.db import models

from core.models import MerchantRow


class LockedOrder(MerchantRow):
    """A row names the order that an outside refund's payment had when its month was locked.

    The payment may get another order later, and a locked month's export must not change.
    """

    entry_key = models.CharField(max_length=100)
    reference = models.CharField(max_length=200)

    append_only = True

    class Meta:
        db_table = "workflows_lockedorder"
        constraints = [
            models.UniqueConstraint(fields=["merchant", "entry_key"], name="locked_order_once")
        ]
