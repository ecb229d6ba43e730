from django.db import models

from core.models import Actor, Connection, MerchantRow
from core.money import Money
from ledger.models.reports import SettlementRow


class Break(MerchantRow):
    """A refund or chargeback on which books and reports disagree, in a way time will not mend.

    It gives the difference an owner and a deadline, and records how it was resolved.
    """

    class Kind(models.TextChoices):
        MISSING_FROM_REPORT = "missing_from_report", "Missing from the report"
        UNKNOWN_TO_US = "unknown_to_us", "Unknown to us"
        AMOUNT_MISMATCH = "amount_mismatch", "Amount differs"
        CURRENCY_MISMATCH = "currency_mismatch", "Currency differs"
        POSTED_TWICE = "posted_twice", "Posted twice"
        FAILED_AT_GATEWAY = "failed_at_gateway", "Failed at the gateway"
        REVERSED_AT_GATEWAY = "reversed_at_gateway", "Reversed at the gateway"
        NEEDS_MATCH = "needs_match", "Needs a match"

    class Resolution(models.TextChoices):
        EXPLAINED = "explained", "Explained by later records"
        SUPERSEDED = "superseded", "Replaced by another break"
        PAIRED = "paired", "Match confirmed"
        ACCEPTED = "accepted", "Accepted"
        WRITTEN_OFF = "written_off", "Written off"

    DECIDED = (Resolution.ACCEPTED, Resolution.WRITTEN_OFF)
    """A person closed it with the difference still there."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    kind = models.CharField(max_length=32, choices=Kind)
    chargeback = models.BooleanField(default=False)  # or else it is about a refund
    reference = models.TextField()  # the id of that; for a row without one, the row's identity
    row = models.ForeignKey(SettlementRow, models.PROTECT, null=True, related_name="+")
    """Only for a row that names no refund or chargeback."""
    detail = models.TextField()
    gaps = models.JSONField()  # by currency: what our books paid less what the reports show
    amount_minor = models.BigIntegerField()  # the amount in question
    currency = models.CharField(max_length=3)
    occurred_at = models.DateTimeField()
    opened_at = models.DateTimeField()
    due_at = models.DateTimeField()
    owner = models.ForeignKey(Actor, models.PROTECT, null=True, related_name="+", db_index=False)
    owner_role = models.CharField(max_length=16)
    resolved_at = models.DateTimeField(null=True)
    resolved_by = models.ForeignKey(
        Actor, models.PROTECT, null=True, related_name="+", db_index=False
    )
    resolution = models.CharField(max_length=16, choices=Resolution, blank=True)
    note = models.TextField(blank=True)  # free text, so erasable

    fixed_fields = (
        *("connection", "kind", "reference", "row", "detail", "gaps", "amount_minor"),
        *("currency", "occurred_at", "opened_at", "due_at", "chargeback"),
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["connection", "reference", "chargeback"],
                condition=models.Q(resolved_at=None),
                name="break_open_once",
            ),
            models.CheckConstraint(condition=~models.Q(owner_role=""), name="break_has_owner"),
            models.CheckConstraint(
                condition=models.Q(resolved_at=None, resolution="")
                | (models.Q(resolved_at__isnull=False) & ~models.Q(resolution="")),
                name="break_says_how_it_closed",
            ),
        ]
        indexes = [
            models.Index(fields=["merchant", "resolved_at", "id"], name="break_by_state"),
            models.Index(fields=["connection", "reference"], name="break_by_reference"),
        ]

    @classmethod
    def open_on(cls, connection: Connection) -> models.QuerySet["Break"]:
        return cls.all_merchants.filter(connection=connection, resolved_at=None)

    @property
    def amount(self) -> Money:
        return Money(self.amount_minor, self.currency)

    @property
    def owner_name(self) -> str:
        return self.owner.name if self.owner else self.owner_role
