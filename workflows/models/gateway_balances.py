from django.db import models

from core.models import Connection, MerchantRow


class GatewayBalance(MerchantRow):
    """What a gateway's balance last left for refunds in one currency."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    currency = models.CharField(max_length=3)
    left_minor = models.BigIntegerField(null=True)  # after refunds in flight; None if not known
    read_at = models.DateTimeField()

    class Meta:
        db_table = "workflows_funds"
        constraints = [
            models.UniqueConstraint(fields=["connection", "currency"], name="funds_once")
        ]
