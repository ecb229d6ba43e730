"""Read a gateway's error codes, whether or not we know them."""

import re

_MAY_HAVE_PAID = re.compile(
    r"DUPLICATE|IDEMPOTEN|ALREADY|PREVIOUS|PROGRESS|PROCESSING|PENDING|CONCURRENT|CONFLICT"
    r"|TIME_?D?_?OUT|TEMPORAR|INTERNAL|UNAVAILABLE|UNKNOWN|RETRY|TRY_AGAIN|APPROVAL|REVIEW|HOLD"
)


def printable(*codes: str) -> str:
    """Join the codes for a message. Text that is no code is left out, as it could hold a secret."""
    plain = (code for code in codes if re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", code))
    return ", ".join(list(dict.fromkeys(plain))[:3]) or "no code"


def codes_in(body: bytes) -> list[str]:
    """Find what look like error codes in a reply of any shape."""
    found = re.findall(rb'"(?:issue|code|name)"\s*:\s*"([A-Z][A-Z_]{2,63})"', body[:10_000])
    return [code.decode() for code in found]


def may_have_paid(code: str) -> bool:
    """Say whether an unlisted code hints at work that was done before, or is not over."""
    return not code or _MAY_HAVE_PAID.search(code.upper()) is not None
