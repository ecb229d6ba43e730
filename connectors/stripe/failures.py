"""Tell what each failure of the SDK says about the money.

Stripe quotes keys in its errors, so its words are passed on only for a decline, and scrubbed.
"""

import re
from datetime import timedelta

import stripe

from connectors.connector import (
    BadKey,
    ConnectorError,
    NotFound,
    NotPermitted,
    Throttled,
    Unreachable,
)
from connectors.gateway import Declined, Deferred, Unknown
from connectors.http.error_codes import printable
from connectors.http.transport import NotCalled, never_connected

UNREADABLE = "Stripe's reply could not be read."
APPROVAL_LIFETIME = timedelta(days=15)
"""Stripe allows a day to submit a request for approval, and 14 more to decide it."""

_KEY_LIKE = re.compile(r"\S*(?:(?<![A-Za-z0-9])(?:[srp]k|rkcs|whsec)_|\*{3})\S*")


class NotServed(Unreachable):
    """The server does not know this route or parameter, as is common with mocks."""


NOT_SHOWN = (NotFound, NotPermitted, NotServed)
"""What a read raises when the record, the permission or the route is missing."""


def read_error(error: Exception) -> ConnectorError:
    if refusal := _refusal(error):
        return refusal
    status = getattr(error, "http_status", None)
    if isinstance(error, stripe.InvalidRequestError) and (
        status == 404 or error.code == "resource_missing"
    ):
        return NotFound("Stripe has no such record.")
    if status in (400, 404, 405, 501):
        return NotServed(f"Stripe did not understand the request (HTTP {status}).")
    return Unreachable(_describe(error))


def write_outcome(error: Exception, *, api_key: str) -> Declined | Deferred | Unknown:
    body = _error_body(error)
    code = _scrub(body.get("code") or "", api_key)
    if code == "approval_required" or body.get("approval_request"):
        return Unknown(
            "An approval rule at Stripe holds it (approval_required). Have it decided in Stripe's"
            " dashboard, under Approvals; once approved, Stripe carries it out by itself.",
            held_for=APPROVAL_LIFETIME,
        )
    if code == "action_blocked":  # a rule against this one request, which is no fault of the key
        return Declined(code, "A rule at Stripe blocks it.")
    if refusal := _refusal(error):
        return Deferred(refusal)
    if isinstance(error, stripe.APIConnectionError) and never_connected(error.__cause__):
        return Deferred(Unreachable("No connection to Stripe could be opened."))
    if isinstance(error, stripe.IdempotencyError):
        return Unknown("Stripe has already seen this idempotency key with other parameters.")
    if isinstance(error, stripe.InvalidRequestError | stripe.CardError):
        if error.code == "idempotency_key_in_use":
            return Unknown("Stripe is still working on an earlier request with this key.")
        message = _scrub(error.user_message or "Stripe refused it.", api_key)
        return Declined(code[:64] or "invalid_request", message)
    named = f" Its code is {printable(code)}." if code else ""
    return Unknown(_describe(error) + named)


def _error_body(error: Exception) -> dict[str, object]:
    """Read the error from the reply, since the SDK gives `code` to only some of its errors."""
    reply = getattr(error, "json_body", None)
    body = reply.get("error") if isinstance(reply, dict) else None
    return body if isinstance(body, dict) else {}


def _refusal(error: Exception) -> ConnectorError | None:
    match error:
        case stripe.RateLimitError():
            return Throttled("Stripe asked us to slow down.")
        case stripe.AuthenticationError():
            return BadKey("Stripe does not accept the API key.")
        case stripe.PermissionError():
            return NotPermitted("The Stripe API key lacks a permission that this needs.")
        case stripe.APIConnectionError() if isinstance(error.__cause__, NotCalled):
            return Unreachable(str(error.__cause__))
    return None


def _describe(error: Exception) -> str:
    if isinstance(error, stripe.APIConnectionError):
        return "The connection to Stripe failed or timed out."
    status = getattr(error, "http_status", None)
    return f"Stripe answered with HTTP {status}." if status and status >= 300 else UNREADABLE


def _scrub(text: object, api_key: str) -> str:
    return _KEY_LIKE.sub("[key]", str(text)[:500].replace(api_key, "[key]"))
