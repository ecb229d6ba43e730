"""Checks and measurements that drive Refunddesk from outside."""
