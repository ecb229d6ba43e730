"""Store where this database has been running."""

from django.db import models


class Origin(models.Model):
    """The one row says where this database ran, so that a restored copy finds itself elsewhere."""

    SEVERAL = "several"

    database = models.CharField(max_length=64)  # changes when a dump is loaded
    witness = models.CharField(max_length=64)  # the id of the folder that watches it, or SEVERAL

    class Meta:
        db_table = "workflows_origin"
