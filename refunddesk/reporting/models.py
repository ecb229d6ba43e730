"""Store daily sums. They are derived from the audit trail, and can be counted again."""

from django.db import models

from core.models import MerchantRow


class Tally(MerchantRow):
    """A row says how often one thing happened on one day, so that no report reads every case."""

    day = models.DateField()
    live = models.BooleanField(default=True)  # false for test money
    figure = models.CharField(max_length=24)
    label = models.CharField(max_length=64)
    part = models.CharField(max_length=254)  # a client, a currency, or a bucket of durations
    count = models.BigIntegerField()
    total = models.BigIntegerField()  # minor units or milliseconds

    class Meta:
        db_table = "workflows_tally"
        constraints = [
            models.UniqueConstraint(
                fields=["merchant", "day", "live", "figure", "label", "part"], name="tally_once"
            )
        ]


class TallyMark(models.Model):
    """The one row says how far all merchants' events are counted, so that each counts once."""

    position = models.BigIntegerField(default=0)  # the highest id seen
    gaps = models.JSONField(default=list)  # [first, last, when seen] of ids that may yet commit
    stale = models.JSONField(default=list)  # [merchant, day] whose settlements need a recount
    version = models.BigIntegerField(default=0)

    class Meta:
        db_table = "workflows_tallymark"
