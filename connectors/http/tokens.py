"""Supply a request's token: one that lasts, or one that is fetched as it expires."""

import threading
import time
from base64 import b64encode
from collections.abc import Callable
from typing import Annotated, Protocol

from pydantic import BaseModel, Field

from connectors.connector import Unreachable
from core import bulkhead

EARLY_SECONDS = 300


def basic_token(user: str, password: str) -> str:
    """Encode what follows the word Basic in an Authorization header."""
    return b64encode(f"{user}:{password}".encode(errors="replace")).decode()


class Credentials(Protocol):
    def token(self) -> str:
        """Return a usable token, or raise `ConnectorError`."""

    def discard(self, token: str) -> bool:
        """Drop a token that the provider refused, and say whether another can be had."""


class FixedToken:
    def __init__(self, token: str) -> None:
        self._token = token

    def token(self) -> str:
        return self._token

    def discard(self, token: str) -> bool:
        return False


class Grant(BaseModel):
    """Holds the reply of an OAuth token endpoint."""

    access_token: Annotated[str, Field(pattern=r"^[!-~]+$", max_length=8192, repr=False)]
    expires_in: Annotated[int, Field(gt=0, le=10**10)] = 3600


class Tokens:
    """Renews a token as it expires. One thread fetches it, and the others wait."""

    def __init__(self, fetch: Callable[[], Grant], *, timeout_seconds: float) -> None:
        self._fetch = fetch
        self._timeout_seconds = timeout_seconds
        self._fetching = threading.Lock()
        self._held = ("", 0.0)  # the token, and when to stop using it

    def token(self) -> str:
        if token := self._usable():
            return token
        try:
            with bulkhead.waiting_on(f"token {id(self)}"):
                return self._await_renewal()
        except bulkhead.Stalled:
            raise Unreachable("No access token came in time.") from None

    def _await_renewal(self) -> str:
        if not self._fetching.acquire(timeout=self._timeout_seconds):
            raise Unreachable("No access token came in time.")
        try:
            return self._usable() or self._renew()
        finally:
            self._fetching.release()

    def discard(self, token: str) -> bool:
        if self._held[0] == token:  # at worst, a race costs one more fetch
            self._held = ("", 0.0)
        return True

    def _usable(self) -> str:
        token, until = self._held
        return token if time.time() < until else ""

    def _renew(self) -> str:
        asked_at, grant = time.time(), self._fetch()
        lasts = max(grant.expires_in - EARLY_SECONDS, grant.expires_in / 2)
        self._held = (grant.access_token, asked_at + lasts)
        return grant.access_token
