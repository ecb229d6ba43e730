from django.db import models

from core.models import MerchantRow
from refunds.models import Dispute


class Defence(MerchantRow):
    """Our answer to a dispute. Its text and its file hold customer details, and can be erased."""

    class Stage(models.TextChoices):
        COMPILED = "compiled"
        STAGED = "staged"  # the gateway holds it, and has not passed it on
        SUBMITTING = "submitting"  # ordered; the file no longer changes
        SUBMITTED = "submitted"
        ANSWERED = "answered"  # by a person, at the gateway
        IN_REVIEW = "in_review"  # the gateway stopped asking, and not for an answer of ours
        CONCEDED = "conceded"

    OPEN = frozenset({Stage.COMPILED, Stage.STAGED})
    BY_HAND = frozenset({Stage.ANSWERED, Stage.CONCEDED})
    AWAITED = OPEN | {Stage.SUBMITTING}
    """While the gateway's deadline still counts."""

    dispute = models.OneToOneField(
        Dispute, models.PROTECT, primary_key=True, related_name="defence"
    )
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.COMPILED)
    round = models.PositiveSmallIntegerField(default=1)  # an inquiry can return as a chargeback
    answers_inquiry = models.BooleanField(default=False)
    in_review = models.BooleanField(default=False)  # as the gateway last showed it
    was_staged = models.BooleanField(default=False)  # or sent: the gateway's copy must stay true
    due_at = models.DateTimeField(null=True)  # of this round; an appeal brings a later one
    statement = models.TextField(blank=True)  # a person's own words, which open the file
    summary = models.TextField(blank=True)
    pdf = models.BinaryField(default=b"")
    digest = models.CharField(max_length=64, blank=True)
    refusal = models.CharField(max_length=300, blank=True)  # why the gateway did not take it
    reminders = models.PositiveSmallIntegerField(default=0)

    class Meta:
        db_table = "workflows_defence"
