from django.db import models

from core.models import Actor, MerchantRow
from refunds.models import Case


class ReviewLock(MerchantRow):
    """Who has a case open, so that two people do not work on it. It lapses by itself."""

    case = models.OneToOneField(Case, models.PROTECT, primary_key=True, related_name="review_lock")
    person = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)
    until = models.DateTimeField()

    class Meta:
        db_table = "workflows_claim"


class Reminder(MerchantRow):
    """An email that went to the owner of a held case, kept so that it goes once."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="reminders", db_index=False)
    occasion = models.CharField(max_length=100)

    class Meta:
        db_table = "workflows_reminder"
        constraints = [models.UniqueConstraint(fields=["case", "occasion"], name="reminder_once")]
