from django.db import models

from core.models import Connection, MerchantRow
from refunds.models import Order


class InvoicePayment(MerchantRow):
    """Which invoice a payment paid, kept so that its refund can get a credit note."""

    connection = models.ForeignKey(Connection, models.PROTECT, related_name="+", db_index=False)
    invoice = models.CharField(max_length=255)
    payment = models.CharField(max_length=255)  # its own id or its parent's
    subscription = models.CharField(max_length=255, blank=True)
    order = models.ForeignKey(Order, models.PROTECT, null=True, related_name="invoice_payments")
    """The order made from the invoice. None if the merchant had posted one of their own."""

    class Meta:
        db_table = "workflows_invoicepayment"
        constraints = [
            models.UniqueConstraint(
                fields=["connection", "invoice", "payment"], name="invoice_payment_once"
            )
        ]
        indexes = [models.Index(fields=["merchant", "payment"], name="invoice_by_payment")]
