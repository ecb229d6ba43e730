import uuid

from django.db import models

from core.ids import NewId
from core.models import Actor, Connection, MerchantRow
from refunds.models import Case, Payment


class Job(MerchantRow):
    """An effect still to be carried out: a row of the outbox. It is deleted when done.

    There is one row per kind and subject, so that asking twice does the work once.
    """

    class Kind(models.TextChoices):
        SEND = "send"  # a leg
        ADVANCE = "advance"  # a case, from the mirror alone
        FOLLOW = "follow"  # a case, by polling its payments
        READ = "read"  # a payment that a webhook or a listing named
        SYNC = "sync"  # a connection
        NOTIFY = "notify"  # a follow-up
        DEADLINE = "deadline"  # a case's legal deadline

    kind = models.CharField(max_length=16, choices=Kind)
    subject = models.CharField(max_length=255)
    due_at = models.DateTimeField()
    request = models.UUIDField(default=uuid.uuid4)  # renewed by each ask, even during a run
    lease_until = models.DateTimeField(null=True)
    runs = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)  # in a row
    error = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="job_once")]
        indexes = [models.Index(fields=["due_at"], name="job_by_due_time")]


class FollowUp(MerchantRow):
    """Something that needs a person. It always has an owner and a deadline."""

    class Kind(models.TextChoices):
        UNKNOWN_OUTCOME = "unknown_outcome", "Unknown outcome"
        REFUND_FAILED = "refund_failed", "Refund failed"
        PENDING_TOO_LONG = "pending_too_long", "Pending too long"
        ACTION_REQUIRED = "action_required", "Customer action required"
        MANUAL_PAYOUT = "manual_payout", "Manual payout"
        EXPIRED = "expired", "Proposal expired"
        NO_LONGER_PAYABLE = "no_longer_payable", "No longer payable"
        LEGAL_DEADLINE = "legal_deadline", "Legal deadline"
        CANCEL_SUBSCRIPTION = "cancel_subscription", "Cancel the subscription"
        OUTSIDE_REFUND = "outside_refund", "Refund that bypassed approval"
        STRAY_REFUND = "stray_refund", "Refund missing from our records"
        OVERDRAWN = "overdrawn", "Customer repaid twice"
        DISPUTE = "dispute", "Dispute"
        CONNECTION_PAUSED = "connection_paused", "Connection paused"
        STALLED = "stalled", "Background work stalled"

    id = models.CharField(primary_key=True, max_length=32, default=NewId("fu"))
    kind = models.CharField(max_length=32, choices=Kind)
    subject = models.CharField(max_length=255)  # the id by which people know what it is about
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="follow_ups")
    payment = models.ForeignKey(Payment, models.PROTECT, null=True, related_name="follow_ups")
    connection = models.ForeignKey(Connection, models.PROTECT, null=True, related_name="+")
    detail = models.TextField()
    owner = models.ForeignKey(Actor, models.PROTECT, null=True, related_name="+")
    owner_role = models.CharField(max_length=16)
    created_at = models.DateTimeField()
    due_at = models.DateTimeField()
    resolved_at = models.DateTimeField(null=True)
    resolved_by = models.ForeignKey(
        Actor, models.PROTECT, null=True, related_name="+", db_index=False
    )
    resolution = models.TextField(blank=True)  # free text, so erasable

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["merchant", "subject", "kind"],
                condition=models.Q(resolved_at=None),
                name="follow_up_open_once",
            ),
            models.CheckConstraint(condition=~models.Q(owner_role=""), name="follow_up_has_owner"),
        ]
        indexes = [
            models.Index(fields=["merchant", "resolved_at", "id"], name="follow_up_by_state")
        ]

    @property
    def owner_name(self) -> str:
        return self.owner.name if self.owner else self.owner_role


class Webhook(MerchantRow):
    """A webhook that passed its check. Its body is not kept: it only prompts a read."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    reference = models.CharField(max_length=255)
    kind = models.CharField(max_length=255)
    payment = models.CharField(max_length=255, blank=True)
    received_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["connection", "reference"], name="webhook_once")
        ]


class Listing(MerchantRow):
    """How far the periodic sync has read one of a gateway's lists, which run newest first."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    name = models.CharField(max_length=16)
    seen_until = models.DateTimeField(null=True)  # everything older has been seen at least once
    began_at = models.DateTimeField(null=True)  # of a catch-up that is still under way
    cursor = models.CharField(max_length=255, blank=True)  # of that catch-up
    old_cursor = models.CharField(max_length=255, blank=True)  # of the slow pass over older items

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "name"], name="listing_once")]
