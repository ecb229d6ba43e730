"""Holds a follow-up's page, its actions, and the page that explains an outside refund."""
