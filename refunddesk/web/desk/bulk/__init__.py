"""Holds the pages that request or approve many refunds at once."""
