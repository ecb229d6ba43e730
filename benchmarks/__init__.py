"""Checks and measures Refunddesk from outside, with the harness of tests/harness."""
