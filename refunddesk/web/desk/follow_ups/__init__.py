"""A follow-up's page and its actions."""
