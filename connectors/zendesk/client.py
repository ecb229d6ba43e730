"""Signing in to Zendesk."""

from connectors.http import Grant, Http, Tokens
from connectors.zendesk.settings import Settings

TOKEN_SECONDS = 3600
_REFUSALS = dict.fromkeys(
    (400, 401), "Zendesk does not accept the OAuth client's identifier and secret."
)


def tokens_for(settings: Settings, *, timeout_seconds: float) -> Tokens:
    http = Http("Zendesk", settings.shared.base_url, timeout_seconds=timeout_seconds)
    request = {
        "grant_type": "client_credentials",
        "client_id": settings.client_id,
        "client_secret": settings.client_secret,
        "scope": "read write",
        "expires_in": TOKEN_SECONDS,
    }
    return Tokens(
        lambda: http.sign_in("/oauth/tokens", refusals=_REFUSALS, json=request).expect(Grant),
        timeout_seconds=timeout_seconds,
    )
