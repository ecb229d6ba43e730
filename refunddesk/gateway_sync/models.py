"""Webhooks received, and how far the sync has read."""

from django.db import models

from core.models import Connection, MerchantRow


class Webhook(MerchantRow):
    """A webhook that passed its check. Its body is not kept: it only prompts a read."""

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


class SyncCursor(MerchantRow):
    """How far the periodic sync has read one of a gateway's lists, which run newest first."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    name = models.CharField(max_length=16)
    seen_until = models.DateTimeField(null=True)  # everything older has been seen at least once
    began_at = models.DateTimeField(null=True)  # of a catch-up that is still under way
    cursor = models.CharField(max_length=255, blank=True)  # of that catch-up
    old_cursor = models.CharField(max_length=255, blank=True)  # of the slow pass over older items

    class Meta:
        db_table = "workflows_listing"
        constraints = [models.UniqueConstraint(fields=["connection", "name"], name="listing_once")]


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
