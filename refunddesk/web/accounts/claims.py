"""Reads the verified email address out of an OpenID Connect provider's claims."""

from collections.abc import Mapping
from typing import Any

_VERIFYING = ("email_verified", "xms_edov")  # Microsoft Entra ID sends only the second


def verified_email(*, userinfo: Mapping[str, Any], id_token: Mapping[str, Any]) -> str:
    """Return an address that the user info or the ID token verifies, and neither denies, or ""."""
    if userinfo and id_token and userinfo.get("sub") != id_token.get("sub"):
        return ""  # they describe two people
    verdicts: dict[str, set[bool]] = {}
    for claims, other in ((userinfo, id_token), (id_token, userinfo)):
        email = claims.get("email") or other.get("email")
        if email and isinstance(email, str):
            said = (claims[name] for name in _VERIFYING if claims.get(name) is not None)
            verdicts.setdefault(email.lower(), set()).update(map(_is_true, said))
    return next((email for email, said in verdicts.items() if said == {True}), "")


def _is_true(value: object) -> bool:
    """Read a boolean claim, which some providers write as text."""
    return str(value).lower() in ("true", "1")
