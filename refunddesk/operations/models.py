"""The table of Django's database cache."""

from django.db import models


class CacheEntry(models.Model):
    """The table of Django's database cache, declared so that a migration creates it.

    Failed sign-ins and used two-factor codes are counted here: every process sees the same
    counts, and they need no Redis.
    """

    cache_key = models.CharField(primary_key=True, max_length=255)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "workflows_cacheentry"
