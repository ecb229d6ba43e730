"""Requesting or approving many refunds at once."""
