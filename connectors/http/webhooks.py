"""Check and read a webhook's body."""

import hmac
from collections.abc import Callable

from connectors.connector import BadWebhook
from connectors.http.client import M


def require_signature(given: str, *secrets: str, sign: Callable[[bytes], bytes]) -> None:
    """Raise `BadWebhook` unless `sign` makes `given` from one of the non-empty secrets."""
    if not any(secrets):
        raise BadWebhook("This connection has no webhook secret.")
    expected = (sign(secret.encode()) for secret in secrets if secret)
    if not any(hmac.compare_digest(each, given.encode(errors="replace")) for each in expected):
        raise BadWebhook("The signature is missing or wrong.")


def parse_event(shape: type[M], body: bytes) -> M:
    try:
        return shape.model_validate_json(body)
    except ValueError:
        raise BadWebhook("The body is not the event that was expected.") from None
