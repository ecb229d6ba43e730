from django.db import models

from core.digests import digest, instant
from core.models.merchant import MerchantRow
from core.models.people import Actor


class AuditEvent(MerchantRow):
    """One thing that happened, chained to the last on its subject so that tampering shows.

    It holds no customer details and no free text, since it can never be erased.
    """

    subject = models.CharField(max_length=100)
    sequence = models.PositiveIntegerField()
    kind = models.CharField(max_length=50)
    actor = models.ForeignKey(Actor, models.PROTECT, null=True, db_index=False)  # null: ourselves
    at = models.DateTimeField()
    data = models.JSONField()
    hash = models.CharField(max_length=64)

    append_only = True

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "subject", "sequence"], name="audit_order")
        ]

    def hash_after(self, previous: str) -> str:
        who = [self.merchant_id, self.subject, self.sequence, self.actor_id]
        return digest([previous, *who, self.kind, instant(self.at), self.data])


class AuditHead(MerchantRow):
    """The end of one subject's chain. Writers lock it, and it shows a missing last event."""

    subject = models.CharField(max_length=100)
    sequence = models.PositiveIntegerField(default=0)
    hash = models.CharField(max_length=64, default="")
    sealed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant", "subject"], name="audit_head")]
        indexes = [
            models.Index(
                fields=["merchant"], condition=models.Q(sealed=False), name="audit_unsealed"
            )
        ]


class AuditSeal(MerchantRow):
    """The ends of the chains that grew since the last seal, hashed together with that seal.

    An auditor who keeps one seal can tell whether any event before it was rewritten.
    """

    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    heads = models.JSONField()  # [subject, sequence, hash] each
    hash = models.CharField(max_length=64)

    append_only = True

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant", "number"], name="seal_order")]

    def hash_after(self, previous: str) -> str:
        return digest([previous, self.merchant_id, self.number, instant(self.at), self.heads])
