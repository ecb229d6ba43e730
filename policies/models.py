from django.db import models

from core.models import Actor, MerchantRow


class PolicyVersion(MerchantRow):
    """A policy's text as it was published, kept so that any decision can be made again.

    The other columns serve to choose the version that governs a purchase.
    """

    name = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    effective_from = models.DateField()
    account_type = models.CharField(max_length=200, blank=True)
    contract = models.CharField(max_length=200, blank=True)
    source = models.TextField()
    published_by = models.ForeignKey(Actor, models.PROTECT, related_name="+")
    published_at = models.DateTimeField()

    append_only = True

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "name", "version"], name="policy_version")
        ]
