"""The dashboard, statements and /metrics."""
