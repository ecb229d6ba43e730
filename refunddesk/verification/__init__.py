"""Checking the five promises against the records alone. Nothing here writes."""

from refunddesk.verification.checks import CHECKS, Violation, verify

__all__ = ["CHECKS", "Violation", "verify"]
