"""Sends refunds under faults, kills and restarts, and judges by the gateway's own record."""
