from django.db import models

from core.ids import NewId
from core.models import Actor, MerchantRow
from core.money import Money
from refunds.models import Case


class Batch(MerchantRow):
    """An uploaded file of requests, kept so that a person sees its quotes before confirming."""

    class Stage(models.TextChoices):
        QUOTING = "quoting"
        QUOTED = "quoted"
        REQUESTING = "requesting"
        REQUESTED = "requested"

    id = models.CharField(primary_key=True, max_length=32, default=NewId("ba"))
    made_by = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)
    name = models.CharField(max_length=255)
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.QUOTING)
    created_at = models.DateTimeField()

    class Meta:
        db_table = "workflows_batch"
        indexes = [models.Index(fields=["merchant", "id"], name="batch_by_merchant")]


class BatchRow(MerchantRow):
    """One request of a batch, with its quote and its case. It names no customer."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="rows", db_index=False)
    number = models.PositiveIntegerField()  # as a spreadsheet shows it
    request = models.JSONField()
    amount_minor = models.BigIntegerField(null=True)  # as quoted
    currency = models.CharField(max_length=3, blank=True)
    warning = models.TextField(blank=True)
    fault = models.TextField(blank=True)  # why it is left out
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="+")

    class Meta:
        db_table = "workflows_batchrow"
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["batch", "number"], name="batch_row_once")]

    @property
    def quoted(self) -> Money | None:
        return None if self.amount_minor is None else Money(self.amount_minor, self.currency)
