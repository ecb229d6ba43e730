from django.db import models

from core.digests import digest
from core.guards import Guard
from core.models import Actor, MerchantRow
from ledger.models.entries import Account


class AccountCode(MerchantRow):
    """The merchant's own code for one of our accounts, so that exports fit their books."""

    account = models.CharField(max_length=32, choices=Account)
    qualifier = models.CharField(max_length=130, blank=True)  # a tax rate, or a connection's name
    code = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "account", "qualifier"], name="code_once")
        ]


class Period(MerchantRow):
    """A locked month, frozen so that its export never changes. An open month has no row."""

    month = models.DateField()  # its first day
    timezone = models.CharField(max_length=64)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()  # not included
    codes = models.JSONField()  # [account, qualifier, code], as they stood
    mode = models.CharField(max_length=4, blank=True)
    """The money that it shows unless asked. Blank, from before modes: all of it, unmarked."""
    entries = models.PositiveBigIntegerField()
    locked_at = models.DateTimeField()
    locked_by = models.ForeignKey(Actor, models.PROTECT, related_name="+", db_index=False)

    append_only = True
    guards = (
        Guard(
            "ledger_period",
            "INSERT",
            "NEW.starts_at <> (SELECT MAX(ends_at) FROM ledger_period"
            " WHERE merchant_id = NEW.merchant_id)",
            "periods are locked in order, with no gap",
        ),
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "month"], name="period_once"),
            models.CheckConstraint(
                condition=models.Q(
                    starts_at__lt=models.F("ends_at"), ends_at__lte=models.F("locked_at")
                ),
                name="period_is_over",
            ),
        ]

    @property
    def digest(self) -> str:
        """Hash what was frozen. The audit trail keeps the hash, so that a later change shows."""
        ends = [int(self.starts_at.timestamp()), int(self.ends_at.timestamp())]
        mode = [self.mode] if self.mode else []
        return digest([self.timezone, *ends, self.codes, self.entries, *mode])
