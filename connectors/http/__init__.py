"""Give connectors their plumbing: settings, paced calls, credentials and webhook checks."""

from connectors.http.client import Http, Reply
from connectors.http.objects import NullsLeftOut
from connectors.http.settings import Given, base_url_setting, pace_setting
from connectors.http.tokens import Credentials, FixedToken, Grant, Tokens, basic_token
from connectors.http.webhooks import parse_event, require_signature

__all__ = [
    "Credentials",
    "FixedToken",
    "Given",
    "Grant",
    "Http",
    "NullsLeftOut",
    "Reply",
    "Tokens",
    "base_url_setting",
    "basic_token",
    "pace_setting",
    "parse_event",
    "require_signature",
]
