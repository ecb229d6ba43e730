"""Subscriptions that a gateway bills: invoices as orders, credit notes, and cancellations."""
