"""Store that a customer's details were erased, without saying whose."""

from django.db import models

from core.ids import NewId
from core.models import Actor, MerchantRow


class Erasure(MerchantRow):
    """A row records who erased a customer, when, and how many records, as proof of it."""

    id = models.CharField(primary_key=True, max_length=32, default=NewId("era"))
    counts = models.JSONField()  # of orders, payments, cases and so on
    created_at = models.DateTimeField()
    created_by = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)

    append_only = True

    class Meta:
        db_table = "workflows_erasure"
        indexes = [models.Index(fields=["merchant", "id"], name="erasure_by_merchant")]


class ErasureMark(MerchantRow):
    """A row is a keyed hash of an erased detail or purchase, to turn it away if it returns."""

    erasure = models.ForeignKey(Erasure, models.PROTECT, related_name="marks", db_index=False)
    hash = models.CharField(max_length=64)

    append_only = True

    class Meta:
        db_table = "workflows_erasuremark"
        indexes = [models.Index(fields=["merchant", "hash"], name="erasure_mark_by_hash")]
