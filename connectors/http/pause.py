"""Hold back calls for as long as a 429 asks."""

import time

from connectors.connector import Throttled

MAX_SECONDS = 300


class NotYet(Throttled):
    """Nothing was sent, because a Retry-After still runs."""


class Pause:
    def __init__(self, title: str) -> None:
        self._title, self._until = title, 0.0

    def start(self, retry_after: str) -> None:
        """Pause for Retry-After's seconds. Without any, the caller's own doubling delays apply."""
        whole = retry_after.partition(".")[0][:9]
        if whole.isdecimal():
            self._until = time.time() + min(int(whole), MAX_SECONDS)

    def require_over(self) -> None:
        if 0 < self._until - time.time() <= MAX_SECONDS:  # any longer, and the clock was fast
            raise NotYet(f"{self._title} asked us to slow down.")
