"""Match an order's reference as people type it."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

MAX_KEY_LENGTH = 200

_LEADING_ZEROS = re.compile(r"(?<![0-9])0+(?=[0-9])")


def _bare(text: str) -> str:
    """Drop `#`, spaces, and the invisible marks that come along with pasted text."""
    narrow = unicodedata.normalize("NFKC", text)
    return "".join(c for c in narrow if c != "#" and c.isprintable() and not c.isspace())


def reference_key(reference: str) -> str:
    """Reduce a reference to what is left without `#`, spaces, leading zeros and letter case.

    Orders store their key, so a change to this rule needs a migration.
    """
    return _LEADING_ZEROS.sub("", _bare(reference).casefold())[:MAX_KEY_LENGTH]


def best_matches(typed: str, candidates: Iterable[T], reference_of: Callable[[T], str]) -> list[T]:
    """Return the candidates with exactly this reference, or else all that share its key."""
    key = reference_key(typed)
    fitting = [each for each in candidates if reference_key(reference_of(each)) == key]
    exact = [each for each in fitting if reference_of(each) == typed]
    return exact or (fitting if key else [])


def spellings(typed: str) -> list[str]:
    """List the ways to ask a system that finds only exact references, the typed one first."""
    bare = _bare(typed)
    if not bare:
        return [typed]
    usual = _LEADING_ZEROS.sub("", bare).upper()
    return list(dict.fromkeys([typed, bare, bare.upper(), usual, f"#{usual}"]))
