"""Sets up signing in. docs/administering.md lists what comes from the environment."""

import os
import re
from typing import Any

from django.core.exceptions import ImproperlyConfigured


def _providers() -> dict[str, Any]:
    names = [f"REFUNDDESK_OIDC_{part}" for part in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")]
    issuer, client_id, secret = given = [os.environ.get(name, "").strip() for name in names]
    if not any(given):
        return {}
    if not all(given):
        raise ImproperlyConfigured(f"Set all of {', '.join(names)}, or none.")
    if not re.match(r"https://.|http://(127\.0\.0\.1|localhost)(:\d+)?(/|$)", issuer):
        raise ImproperlyConfigured(f"{names[0]} must start with https://, except on loopback.")
    app = {
        "provider_id": "sso",
        "name": os.environ.get("REFUNDDESK_OIDC_NAME") or "your identity provider",
        "client_id": client_id,
        "secret": secret,
        "settings": {"server_url": issuer.rstrip("/"), "oauth_pkce_enabled": True},
    }
    return {"openid_connect": {"APPS": [app]}}


def _proxies() -> int:
    text = os.environ.get("REFUNDDESK_PROXIES") or "0"
    if not re.fullmatch(r"[0-9]", text):
        raise ImproperlyConfigured("REFUNDDESK_PROXIES must be a number from 0 to 9.")
    return int(text)


AUTH_USER_MODEL = "core.User"
AUTHENTICATION_BACKENDS = [
    "allauth.account.auth_backends.AuthenticationBackend",
    "guardian.backends.ObjectPermissionBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ANONYMOUS_USER_NAME = None
LOGIN_REDIRECT_URL = "/"
PASSWORD_RESET_TIMEOUT = 3600

ALLAUTH_TRUSTED_PROXY_COUNT = _proxies()
ACCOUNT_ADAPTER = "refunddesk.web.accounts.adapters.AccountAdapter"
ACCOUNT_FORMS = {"reset_password": "refunddesk.web.accounts.login.ResetForm"}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False  # its mail links to a sign-up; ResetForm sends ours
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_REAUTHENTICATION_METHODS = {"password", "mfa"}
ACCOUNT_RATE_LIMITS = {
    "login": "30/m/ip",
    "login_failed": "10/m/ip,5/5m/key",  # two-factor codes are counted the same way
    "reset_password": "10/5m/ip,3/h/key",
}
# Behind a proxy, the request itself does not say. The provider's way back is built from this.
ACCOUNT_DEFAULT_HTTP_PROTOCOL = (
    "https" if os.environ.get("REFUNDDESK_URL", "").startswith("https:") else "http"
)

MFA_ADAPTER = "refunddesk.web.accounts.adapters.TwoFactorAdapter"
MFA_TOTP_ISSUER = "Refunddesk"
MFA_ALLOW_UNVERIFIED_EMAIL = True  # nobody signs up, so allauth never verifies an address
MFA_TOTP_TOLERANCE = 1  # a code typed as its 30 seconds end

SOCIALACCOUNT_ADAPTER = "refunddesk.web.accounts.adapters.ProviderAdapter"
SOCIALACCOUNT_PROVIDERS = _providers()
