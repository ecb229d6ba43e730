"""Show an auditor who allowed each refund of a sample."""
