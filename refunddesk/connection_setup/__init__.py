"""Connect an outside system, test it again, and keep each account to one connection."""
