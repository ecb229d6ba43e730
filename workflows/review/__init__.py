"""People deciding, and what happens to a case that waits too long or goes stale."""
