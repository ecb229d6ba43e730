"""Noticing that the database is from a backup, and holding back the authority in it."""
