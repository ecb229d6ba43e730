"""Holds the pages of an order and of a payment, with their form for requesting a refund."""
