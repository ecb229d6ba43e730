"""Check the five promises against the records alone, without writing anything.

Many checks work their answer out apart from the code that they check, on purpose.
"""

from refunddesk.verification.checks import CHECKS, Violation, verify

__all__ = ["CHECKS", "Violation", "verify"]
