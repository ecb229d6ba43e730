from django.db import models

from core.guards import Guard
from core.ids import NewId
from core.models import Connection, MerchantRow


class Account(models.TextChoices):
    # What a refund was for: debited.
    RETURNS = "returns"
    SHIPPING = "shipping"
    GOODWILL = "goodwill"
    TAX = "tax"
    DUPLICATE_PAYMENTS = "duplicate_payments"
    STORE_CREDIT_BONUS = "store_credit_bonus"
    UNALLOCATED_REFUNDS = "unallocated_refunds"
    OUTSIDE_REFUNDS = "outside_refunds"
    # What was kept, and how the rest was paid: credited.
    KEPT_FEES = "kept_fees"
    GATEWAY_UNSETTLED = "gateway_unsettled"
    STORE_CREDIT = "store_credit"
    MANUAL_PAYOUTS = "manual_payouts"


class Entry(MerchantRow):
    """A balanced set of postings. It is inserted after them, which lets a trigger check the sum."""

    id = models.CharField(primary_key=True, max_length=32, default=NewId("je"))
    key = models.CharField(max_length=100)  # what it books, so that nothing is booked twice
    kind = models.CharField(max_length=32)
    subject = models.CharField(max_length=200)
    posted_at = models.DateTimeField()
    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    gateway_reference = models.CharField(max_length=200, blank=True)
    amount_minor = models.BigIntegerField()  # paid to the customer; negative in a reversal
    currency = models.CharField(max_length=3)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")

    append_only = True
    guards = (
        Guard(
            "ledger_entry",
            "INSERT",
            "NOT EXISTS (SELECT 1 FROM ledger_posting WHERE entry_id = NEW.id) OR EXISTS ("
            "SELECT 1 FROM ledger_posting WHERE entry_id = NEW.id"
            " GROUP BY currency HAVING SUM(amount_minor) <> 0)",
            "a journal entry must balance in each currency",
        ),
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["merchant", "key"], name="entry_once")]
        indexes = [
            models.Index(fields=["merchant", "posted_at"], name="entry_by_time"),
            models.Index(fields=["connection", "gateway_reference"], name="entry_by_gateway_id"),
        ]


class Posting(MerchantRow):
    """A debit (positive) or credit (negative) to one account."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="postings")
    account = models.CharField(max_length=32, choices=Account)
    amount_minor = models.BigIntegerField()
    currency = models.CharField(max_length=3)
    tax_rate = models.CharField(max_length=64, blank=True)
    tax_country = models.CharField(max_length=64, blank=True)

    append_only = True
    guards = (
        Guard(
            "ledger_posting",
            "INSERT",
            "EXISTS (SELECT 1 FROM ledger_entry WHERE id = NEW.entry_id)",
            "a posted journal entry takes no more postings",
        ),
    )
