"""Sign in to PayPal, and fetch one record."""

from connectors.connector import Unreachable
from connectors.http import Grant, Http, Tokens, basic_token
from connectors.http.client import M
from connectors.paypal.settings import Settings


def build_tokens(settings: Settings, *, timeout_seconds: float) -> Tokens:
    basic = basic_token(settings.client_id, settings.client_secret)
    http = Http(
        "PayPal",
        settings.api_url,
        timeout_seconds=timeout_seconds,
        headers={"Authorization": f"Basic {basic}"},
    )
    where = "live" if settings.live else "sandbox"
    refusals = {401: f"PayPal's {where} environment does not accept the client ID and secret."}
    form = {"grant_type": "client_credentials"}
    return Tokens(
        lambda: http.sign_in("/v1/oauth2/token", refusals=refusals, data=form).expect(Grant),
        timeout_seconds=timeout_seconds,
    )


def fetch(http: Http, shape: type[M], collection: str, reference: str) -> M | None:
    """Fetch a record, or None. A 403 means another account's id, and not bad credentials."""
    reply = http.call("GET", f"/{collection}/{reference}")
    if reply.status in (403, 404):
        return None
    found = reply.expect(shape)
    if getattr(found, "id", reference) != reference:
        raise Unreachable("PayPal answered with another record than was asked for.")
    return found
