"""Declare the table of Django's database cache, so that a migration creates it."""

from django.db import models


class CacheEntry(models.Model):
    """A row is one cached value, such as a count of failed sign-ins or a used two-factor code.

    Every process sees the same counts here, and they need no Redis.
    """

    cache_key = models.CharField(primary_key=True, max_length=255)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "workflows_cacheentry"
