"""Sign in to SMTP with an OAuth token (XOAUTH2), as Microsoft 365 requires."""

import json
import smtplib
import time
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.core.mail.backends import smtp

from core import network

SCOPE = "https://outlook.office365.com/.default"
SPARE_SECONDS = 120
MAX_REPLY_BYTES = 64 * 1024

_tokens: dict[tuple[str, str, str], tuple[str, float]] = {}


class EmailBackend(smtp.EmailBackend):
    """Trades the password in EMAIL_URL, an app's client secret, for a token to sign in with."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._grant = settings.EMAIL_TOKEN_URL, settings.EMAIL_CLIENT_ID, self.password or ""
        self.password = ""

    def open(self) -> bool | None:
        if self.connection:
            return False
        proof = f"user={self.username}\x01auth=Bearer {self._token()}\x01\x01"
        opened = super().open()
        if opened and self.connection:
            try:
                self.connection.ehlo_or_helo_if_needed()
                # A challenge is the server's refusal, and wants an empty answer.
                self.connection.auth("XOAUTH2", lambda challenge=None: "" if challenge else proof)
            except OSError:
                _tokens.pop(self._grant, None)
                self.close()
                raise
        return opened

    def _token(self) -> str:
        token, good_until = _tokens.get(self._grant, ("", 0.0))
        if time.monotonic() >= good_until:
            token, seconds = _fetch_token(*self._grant)
            _tokens[self._grant] = token, time.monotonic() + seconds - SPARE_SECONDS
        return token


def _fetch_token(url: str, client_id: str, secret: str) -> tuple[str, int]:
    """Return a token and its life in seconds. Errors are smtplib's, which every sender handles."""
    form = {"grant_type": "client_credentials", "client_id": client_id, "client_secret": secret}
    try:
        reply = network.call(
            "POST",
            network.Url.parse(url),
            reach=network.AddressPolicy(settings.PRIVATE_NETWORKS, by_operator=True),
            headers={"Content-Type": "application/x-www-form-urlencoded"},
            body=urlencode(form | {"scope": SCOPE}).encode(),
            seconds=settings.EMAIL_TIMEOUT,
            max_bytes=MAX_REPLY_BYTES,
        )
    except network.Unreachable:
        raise smtplib.SMTPException("The token server could not be reached.") from None
    if reply.status in (400, 401):
        raise smtplib.SMTPAuthenticationError(535, "The tenant, client id or secret was refused.")
    try:
        granted = json.loads(reply.body)
        return str(granted["access_token"]), int(granted["expires_in"])
    except (ValueError, KeyError, TypeError):
        raise smtplib.SMTPException(f"The token server answered {reply.status}.") from None
