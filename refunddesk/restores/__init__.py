"""Notice that the database is from a backup, and hold back the authority in it."""
