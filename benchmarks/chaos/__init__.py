"""Refunds under faults, kills and restarts, judged by the gateway's own record."""
