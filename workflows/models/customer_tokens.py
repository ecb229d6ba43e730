from django.db import models

from approvals.models import Client
from core.models import MerchantRow


class CustomerToken(MerchantRow):
    """Lets one client act for one customer, for a short while. Only a hash is kept."""

    client = models.ForeignKey(Client, models.PROTECT, related_name="+", db_index=False)
    hash = models.CharField(max_length=64, unique=True)
    customer = models.CharField(max_length=200, blank=True)
    email = models.CharField(max_length=254, blank=True)
    verified_by = models.CharField(max_length=32)
    granted_by = models.ForeignKey(Client, models.PROTECT, related_name="+", db_index=False)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(customer="", email=""), name="token_names_a_customer"
            )
        ]

    @property
    def details(self) -> dict[str, str]:
        return {name: value for name in ("customer", "email") if (value := getattr(self, name))}

    def uncontradicted(self, prefix: str = "") -> models.Q:
        return models.Q(**{f"{prefix}{n}__in": [value, ""] for n, value in self.details.items()})

    def holding(self) -> models.Q:
        """Match this customer's orders or payments: some detail agrees, and none contradicts."""
        return models.Q(**self.details, _connector=models.Q.OR) & self.uncontradicted()
