"""Reads EMAIL_URL."""

import re
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

_ADVICE = (
    "EMAIL_URL must look like smtp+tls://user:password@host:587, with any"
    " @, :, /, ? or # in the user and password percent-encoded."
)
_OAUTH_ADVICE = (
    "For Microsoft 365, EMAIL_URL must look like"
    " smtp+tls://mailbox:client-secret@smtp.office365.com:587?tenant=ID&client_id=ID"
)


def mail_settings(url: str) -> dict[str, Any]:
    """Turn the URL into Django's mail settings. No error quotes it, since it holds a password."""
    try:
        found: dict[str, Any] = environ.Env.email_url_config(url.strip())
    except (ValueError, ImproperlyConfigured):
        raise ImproperlyConfigured(_ADVICE) from None
    if "smtp" not in found["EMAIL_BACKEND"]:
        return found
    if not found["EMAIL_HOST"] or ("@" in url and found["EMAIL_HOST_USER"] is None):
        raise ImproperlyConfigured(_ADVICE)
    if found["EMAIL_PORT"] == 465 and found.pop("EMAIL_USE_TLS", False):
        found["EMAIL_USE_SSL"] = True  # that port starts with TLS, and STARTTLS would hang
    usual = 465 if found.get("EMAIL_USE_SSL") else 587 if found.get("EMAIL_USE_TLS") else 25
    return found | {"EMAIL_PORT": found["EMAIL_PORT"] or usual} | _oauth_settings(url, found)


def _oauth_settings(url: str, found: dict[str, Any]) -> dict[str, str]:
    """Read `tenant` and `client_id`. A national cloud gives its `token_url` for the tenant."""
    query = dict(parse_qsl(urlsplit(url.strip()).query))
    if not query.keys() & {"tenant", "client_id", "token_url"}:
        return {}
    token_url = query.get("token_url", "")
    if re.fullmatch(r"[A-Za-z0-9.-]+", tenant := query.get("tenant", "")):
        token_url = f"https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token"
    encrypted = found.get("EMAIL_USE_TLS") or found.get("EMAIL_USE_SSL")
    complete = query.get("client_id") and found["EMAIL_HOST_USER"] and found["EMAIL_HOST_PASSWORD"]
    if not (encrypted and complete and token_url.startswith(("https://", "http://"))):
        raise ImproperlyConfigured(_OAUTH_ADVICE)
    return {
        "EMAIL_BACKEND": "refunddesk.mail.oauth_smtp.EmailBackend",
        "EMAIL_TOKEN_URL": token_url,
        "EMAIL_CLIENT_ID": query["client_id"],
    }
