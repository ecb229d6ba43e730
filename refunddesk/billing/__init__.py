"""Refund subscriptions that a gateway bills: invoices as orders, credit notes, cancellations."""
