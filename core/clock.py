"""Detect a stored time that a fast clock wrote."""

from datetime import datetime, timedelta

SKEW = timedelta(minutes=1)
"""How far apart the clocks of healthy machines may be."""


def is_ahead(moment: datetime | None, now: datetime) -> bool:
    """Say whether a moment that should be past lies in the future, so that no work waits on it."""
    return moment is not None and moment > now + SKEW
