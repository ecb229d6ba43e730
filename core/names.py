"""Text that identifies something, in the one form in which it is stored and compared."""

import re
import unicodedata

from core.errors import Invalid


def composed(text: str) -> str:
    """An accent can be typed as part of its letter or after it. Both look and mean the same."""
    return unicodedata.normalize("NFC", text)


def require_slug(text: str, *, field: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,49}", text):
        raise Invalid("Use up to 50 lower-case letters, digits, - and _.", field=field)
    return text
