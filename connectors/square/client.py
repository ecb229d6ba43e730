"""Sign in to Square, and walk its lists."""

import time
from collections.abc import Callable, Iterator
from functools import partial

from connectors.connector import NotFound, Unreachable
from connectors.http import FixedToken, Grant, Http, Tokens
from connectors.square.objects import Listing, Token
from connectors.square.settings import Settings

API_VERSION = "2025-08-20"
RENEW_SECONDS = 7 * 24 * 3600
"""As Square advises, though a token lasts 30 days."""
MAX_PAGES = 100


def build_client(
    settings: Settings, *, timeout_seconds: float, wait_turn: Callable[[], None]
) -> Http:
    client = partial(
        Http,
        "Square",
        settings.api_url,
        timeout_seconds=timeout_seconds,
        headers={"Square-Version": API_VERSION},
    )
    if not settings.application_id:
        return client(wait_turn=wait_turn, credentials=FixedToken(settings.access_token))
    tokens = Tokens(partial(_renew, client(), settings), timeout_seconds=timeout_seconds)
    return client(wait_turn=wait_turn, credentials=tokens)


def _renew(http: Http, settings: Settings) -> Grant:
    """Fetch an access token. In OAuth's code flow the refresh token stays, so nothing is stored."""
    request = {
        "grant_type": "refresh_token",
        "client_id": settings.application_id,
        "client_secret": settings.application_secret,
        "refresh_token": settings.access_token,
    }
    refusal = "Square does not accept the refresh token, or the application's secret."
    reply = http.sign_in("/oauth2/token", refusals=dict.fromkeys((400, 401), refusal), json=request)
    token = reply.expect(Token)
    seconds = min(int(token.expires_at.timestamp() - time.time()), RENEW_SECONDS)
    return Grant(access_token=token.access_token, expires_in=max(seconds, 1))


def pages(http: Http, path: str, **query: object) -> Iterator[Listing]:
    cursor = None
    for _ in range(MAX_PAGES):
        try:
            page = http.get(Listing, path, cursor=cursor, **query)
        except NotFound:
            raise Unreachable("Square could not list its records.") from None
        yield page
        if not (cursor := page.cursor):
            return
    raise Unreachable("Square's list does not end.")
