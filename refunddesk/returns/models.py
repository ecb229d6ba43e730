from django.db import models

from core.models import Connection, MerchantRow
from refunds.models import Case


class ReturnLabel(MerchantRow):
    """A case's one shipment. It is stored before it is paid for, so that it is paid for once."""

    case = models.OneToOneField(Case, models.PROTECT, primary_key=True, related_name="+")
    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    shipment = models.CharField(max_length=100, db_index=True)
    purchases = models.PositiveIntegerField(default=0)  # begun, and not known to have failed
    bought_at = models.DateTimeField(null=True)
    carrier = models.CharField(max_length=100, blank=True)
    cost = models.CharField(max_length=40, blank=True)  # as shown; postage is not in our books
    progress = models.CharField(max_length=16, blank=True)  # a `connectors.carrier.Progress`
    read_at = models.DateTimeField(null=True)

    # These lead to the customer's address, so they are erasable.
    url = models.CharField(max_length=2000, blank=True)
    tracking_code = models.CharField(max_length=100, blank=True)
    tracking_url = models.CharField(max_length=2000, blank=True)

    class Meta:
        db_table = "workflows_returnlabel"
