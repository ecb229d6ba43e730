from django.db import models

from core.models import Connection, MerchantRow


class Webhook(MerchantRow):
    """A webhook that passed its check, kept without its body so that a repeat is ignored."""

    LISTED = "listed"
    """The `kind` of an event that the sync found in the gateway's list before any webhook came."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    reference = models.CharField(max_length=255)
    kind = models.CharField(max_length=255)
    payment = models.CharField(max_length=255, blank=True)
    received_at = models.DateTimeField()

    class Meta:
        db_table = "workflows_webhook"
        constraints = [
            models.UniqueConstraint(fields=["connection", "reference"], name="webhook_once")
        ]


class UnreadablePayment(MerchantRow):
    """A payment that a gateway lists but will not show. The sync asks for it ever more rarely."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    reference = models.CharField(max_length=255)
    first_tried_at = models.DateTimeField()
    last_tried_at = models.DateTimeField()

    class Meta:
        db_table = "workflows_unreadablepayment"
        constraints = [
            models.UniqueConstraint(fields=["connection", "reference"], name="unreadable_once")
        ]
