from django.db import models

from approvals.models.decision import Approval
from core.guards import Guard
from core.models import MerchantRow
from refunds.models import Leg


class Submission(MerchantRow):
    """The one request to pay a leg: its approval, idempotency key and parameters.

    Every `Attempt` sends exactly these, so a gateway takes a retry for the same refund.
    """

    leg = models.ForeignKey(Leg, models.PROTECT, related_name="submissions", db_index=False)
    approval = models.ForeignKey(Approval, models.PROTECT, related_name="submissions")
    key = models.CharField(max_length=64, unique=True)
    parameters = models.JSONField()  # empty when we found it paid, or no gateway is involved
    created_at = models.DateTimeField()

    fixed_fields = ("leg", "approval", "key", "parameters", "created_at")
    guards = (
        Guard(
            "approvals_submission",
            "INSERT",
            "NOT EXISTS (SELECT 1 FROM refunds_leg leg, approvals_approval approval"
            " WHERE leg.id = NEW.leg_id AND approval.id = NEW.approval_id"
            " AND leg.proposal_id = approval.proposal_id)",
            "a submission needs the approval of its own proposal",
        ),
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["leg"], name="one_submission")]


class Attempt(MerchantRow):
    """One call to the gateway for a submission, and its outcome.

    It is committed before the call is made. If it is still open when its lease ends, the outcome is
    unknown and the money may have moved.
    """

    class Outcome(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        DEFERRED = "deferred"
        UNKNOWN = "unknown"

    submission = models.ForeignKey(
        Submission, models.PROTECT, related_name="attempts", db_index=False
    )
    number = models.PositiveIntegerField()
    started_at = models.DateTimeField()
    lease_until = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    held_until = models.DateTimeField(null=True)  # the gateway kept it, and may pay it until then
    outcome = models.CharField(max_length=8, choices=Outcome, default=Outcome.OPEN)
    detail = models.CharField(max_length=300, blank=True)

    fixed_fields = ("submission", "number", "started_at", "lease_until")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["submission", "number"], name="attempt_number"),
            models.UniqueConstraint(
                fields=["submission"], condition=models.Q(outcome="open"), name="one_open_attempt"
            ),
        ]
