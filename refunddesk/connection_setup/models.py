"""Store how far each connection's lists have been read."""

from django.db import models

from core.models import Connection, MerchantRow


class SyncCursor(MerchantRow):
    """A row says how far one list of a connection was read, so that a sync can go on from there.

    A gateway's lists run newest first. A help desk has one list, of its tagged tickets.
    """

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    name = models.CharField(max_length=16)
    seen_until = models.DateTimeField(null=True)  # everything older has been seen at least once
    began_at = models.DateTimeField(null=True)  # of a catch-up that is still under way
    cursor = models.CharField(max_length=255, blank=True)  # of that catch-up
    old_cursor = models.CharField(max_length=255, blank=True)  # of the slow pass over older items

    class Meta:
        db_table = "workflows_listing"
        constraints = [models.UniqueConstraint(fields=["connection", "name"], name="listing_once")]
