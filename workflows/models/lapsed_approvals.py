from django.db import models

from approvals.models import Decision
from core.models import MerchantRow


class LapsedApproval(MerchantRow):
    """A person's approval that will pay nothing, kept so that they are told why, and told once."""

    decision = models.ForeignKey(Decision, models.PROTECT, related_name="lapses", db_index=False)
    why = models.TextField()  # in our own words, so there is nothing in it to erase
    final = models.BooleanField()  # false while it would count again if their authority came back
    created_at = models.DateTimeField()
    mail_due = models.BooleanField()
    unread = models.BooleanField()  # the queue shows it to them

    class Meta:
        constraints = [models.UniqueConstraint(fields=["decision", "final"], name="lapse_once")]
        indexes = [
            models.Index(fields=["merchant"], condition=models.Q(unread=True), name="lapse_unread")
        ]
