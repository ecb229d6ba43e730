"""The delays between tries. Every retry and poll doubles its delay, counted in sweeps."""

import random
from datetime import timedelta

from django.conf import settings

PROMPT_READ_RETRIES = 16

_jitter = random.SystemRandom()


def doubling(tries: int, *, max_sweeps: int) -> timedelta:
    """Return one sweep after the first try, then twice as long each time, up to `max_sweeps`."""
    sweeps: int = min(2 ** min(max(tries - 1, 0), 20), max_sweeps)
    return settings.SWEEP * sweeps


def poll_delay(tries: int) -> timedelta:
    return doubling(tries, max_sweeps=120)


def after_failure(failures: int) -> timedelta:
    """Return the delay after a 429 or an outage. Jitter keeps workers from returning at once."""
    return doubling(failures, max_sweeps=16) * _jitter.uniform(0.5, 1)


def after_failed_read(failures: int) -> timedelta:
    """Back off further once a gateway read has failed for hours, to spare the month's budget."""
    lasting = failures - 1 - PROMPT_READ_RETRIES
    usual = after_failure(failures)
    return max(usual, doubling(lasting, max_sweeps=720)) if lasting > 0 else usual
