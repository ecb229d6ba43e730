"""Webhooks coming in."""
