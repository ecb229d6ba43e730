"""Hash JSON values. Stored digests depend on this form, so it can never change."""

import hashlib
import json
from datetime import UTC, datetime


def digest(value: object) -> str:
    text = json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)
    return hashlib.sha256(text.encode()).hexdigest()


def instant(moment: datetime) -> str:
    """Write a time as it goes into a digest."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")
