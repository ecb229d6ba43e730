"""What characters look like to a person, as against what they say to a program."""

import re
import unicodedata
from functools import lru_cache

INVISIBLE = (
    "\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
"""Unicode's default-ignorable code points, as the inside of a character class."""

LATIN_TWINS = dict(
    zip(
        "авекмнорстухѕіјԁһԛԝӏαβεικνορτυχօսոɡɑı",
        "abekmhopctyxsijdhqwlabeikvoptuxoungai",
        strict=True,
    )
)
"""Letters that pass for Latin ones in lower or upper case."""

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_TAGS = re.compile("[\U000e0020-\U000e007e]+")
_TAG_OFFSET = 0xE0000


@lru_cache(maxsize=8192)
def _plain(character: str) -> str:
    if _INVISIBLE.match(character):
        return ""
    parts = unicodedata.normalize("NFKD", character).casefold().replace("\u2019", "'")
    parts = parts[:3]  # a few ligatures stand for whole sentences
    return "".join(LATIN_TWINS.get(p, p) for p in parts if unicodedata.category(p)[0] != "M")


def fold(text: str) -> tuple[str, list[int]]:
    """Strip case, accents, look-alikes and padding, and say where each character came from."""
    folded: list[str] = []
    origins: list[int] = []
    for index, character in enumerate(text):
        for part in _plain(character):
            if not (part.isspace() and folded and folded[-1].isspace()):
                folded.append(part)
                origins.append(index)
            elif part == "\n":
                folded[-1] = part
    return "".join(folded), origins


def made_visible(text: str) -> str:
    """Spell out invisible characters, so that nothing in the text can hide or reorder it."""
    text = _TAGS.sub(
        lambda run: f"<hidden: {''.join(chr(ord(tag) - _TAG_OFFSET) for tag in run[0])}>", text
    )
    return "".join(
        f"<U+{ord(c):04X}>" if _INVISIBLE.match(c) or unicodedata.category(c) in ("Cc", "Cs") else c
        for c in " ".join(text.split())
    )
