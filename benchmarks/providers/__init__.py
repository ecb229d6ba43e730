"""Validates requests and replies against what their providers publish."""
