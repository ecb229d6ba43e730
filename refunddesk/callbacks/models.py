from django.db import models

from approvals.models import Client
from core.ids import NewId
from core.models import MerchantRow
from core.network import MAX_URL, Url
from refunds.models import Case


class Endpoint(MerchantRow):
    """A receiver of callbacks, with the secret that signs them."""

    class Kind(models.TextChoices):
        EVENTS = "events"  # one address, told of every change of state
        REQUESTS = "requests"  # the addresses that a client's requests name, under its prefix

    id = models.CharField(primary_key=True, max_length=32, default=NewId("ep"))
    kind = models.CharField(max_length=8, choices=Kind)
    client = models.ForeignKey(Client, models.PROTECT, null=True, related_name="+")
    url = models.CharField(max_length=MAX_URL, blank=True)
    by_operator = models.BooleanField(default=False)  # so its address may be a private one
    states = models.JSONField(default=list)  # empty: all of them
    encrypted_secret = models.TextField()
    encrypted_old_secret = models.TextField(blank=True)
    old_secret_until = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)  # rounds in a row that found it down
    rest_until = models.DateTimeField(null=True)
    paused_at = models.DateTimeField(null=True)
    removed_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField()

    class Meta:
        db_table = "workflows_endpoint"
        constraints = [
            models.UniqueConstraint(
                fields=["client"], condition=models.Q(kind="requests"), name="endpoint_of_requests"
            )
        ]
        indexes = [models.Index(fields=["merchant", "removed_at"], name="endpoint_in_use")]

    @property
    def address(self) -> str:
        """Return the address without its query, which may hold a secret."""
        if self.client and self.kind == self.Kind.REQUESTS:
            return self.client.callback_prefix
        return Url.parse(self.url).without_query


class Delivery(MerchantRow):
    """One callback, kept for retries and the log. Its id is the `webhook-id` of every attempt."""

    class Status(models.TextChoices):
        AWAITING = "awaiting"  # its case is not done yet
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"
        CANCELLED = "cancelled"

    id = models.CharField(primary_key=True, max_length=32, default=NewId("cb"))
    endpoint = models.ForeignKey(
        Endpoint, models.PROTECT, related_name="deliveries", db_index=False
    )
    case = models.ForeignKey(Case, models.PROTECT, related_name="deliveries")
    state = models.CharField(max_length=16, blank=True)  # what the case moved to
    url = models.CharField(max_length=MAX_URL, blank=True)  # a request's own
    status = models.CharField(max_length=16, choices=Status)
    created_at = models.DateTimeField()
    queued_at = models.DateTimeField(null=True)  # retries and pruning count from here
    due_at = models.DateTimeField(null=True)  # only while pending
    tries = models.PositiveIntegerField(default=0)
    attempts = models.JSONField(default=list)  # the latest, each with at, ms and result
    result = models.CharField(max_length=300, blank=True)
    body = models.TextField(blank=True)  # as last sent; erasable

    class Meta:
        db_table = "workflows_delivery"
        indexes = [
            models.Index(fields=["endpoint", "id"], name="delivery_log"),
            models.Index(fields=["endpoint", "status", "id"], name="delivery_by_status"),
            models.Index(
                fields=["endpoint", "due_at", "id"],
                condition=models.Q(due_at__isnull=False),
                name="delivery_by_due_time",
            ),
            models.Index(fields=["queued_at"], name="delivery_by_age"),
        ]

    @property
    def address(self) -> str:
        return Url.parse(self.url).without_query if self.url else self.endpoint.address

    @property
    def event(self) -> str:
        return "callback_url" if self.url else f"refund.{self.state}"
