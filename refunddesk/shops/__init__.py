"""Fetch orders from the merchant's shops and own systems, and tell those what was refunded."""
