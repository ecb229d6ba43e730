"""Signed HTTP callbacks that tell integrations of a case's changes."""
