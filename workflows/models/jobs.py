import uuid
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models

from core.models import MerchantRow


class Leased(MerchantRow):
    """A row that one worker at a time holds while it calls out. A crashed holder's lease lapses."""

    lease_until = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @classmethod
    def lease_length(cls) -> timedelta:
        return 4 * settings.GATEWAY_TIMEOUT

    @staticmethod
    def leased_at(now: datetime) -> models.Q:
        """Return the condition that a row is held. Negate it for the rows that are free."""
        return models.Q(lease_until__gt=now)

    def take_lease(self, now: datetime) -> None:
        """Hold this row once it is saved. Call it under a lock, having checked that it is free."""
        self.lease_until = now + self.lease_length()


class Job(Leased):
    """An effect still to be carried out: a row of the outbox. It is deleted when done.

    There is one row per kind and subject, so that asking twice does the work once.
    """

    kind = models.CharField(max_length=16)  # the name of a `JobKind`
    queue = models.CharField(max_length=16, db_column="lane")
    fairness_key = models.BigIntegerField(db_column="party")
    """Whose turn it takes: the id of the connection that it waits on, or minus its merchant's."""
    subject = models.CharField(max_length=255)
    clock_at = models.DateTimeField()
    """When it was last written. If that is still to come, a fast clock set `due_at` too late."""
    read_number = models.BigIntegerField(default=0)
    """For a read job: it is needless once a read with a higher number has been stored."""
    due_at = models.DateTimeField()
    request = models.UUIDField(default=uuid.uuid4)  # renewed by each ask, even during a run
    runs = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)  # in a row
    error = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="job_once")]
        indexes = [
            models.Index(fields=["due_at"], name="job_by_due_time"),
            models.Index(fields=["fairness_key", "queue", "due_at"], name="job_in_line"),
        ]
