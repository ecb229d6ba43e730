"""Ways to say something to a program that the person reading the same text would not see."""

import base64
import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from urllib.parse import unquote

from workflows.screening.characters import INVISIBLE, LATIN_TWINS

Span = tuple[int, int]

# Joiners, direction marks and selectors are ordinary spelling in Arabic, Persian, Indic, Thai,
# Chinese and emoji text. These patterns match only where they have no such work to do.
_FLAGS = "|".join(
    "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f"
    for region in ("gbeng", "gbsct", "gbwls")
)
_NEVER_HONEST = re.compile(
    f"{_FLAGS}|(?P<hidden>[\U000e0000-\U000e007f]+|[\x08\x1b\u202e]"
    "|(?<![\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff])[\U000e0100-\U000e01ef]+)"
)
_RIGHT_TO_LEFT = re.compile("[\u202b\u2067]")
_LONG_RUN = re.compile(f"[{INVISIBLE}]{{8,}}")
_ALPHABETIC = "a-zA-Z\u00c0-\u024f\u0370-\u052f"
_INSIDE_A_WORD = re.compile(f"(?<=[{_ALPHABETIC}])(?!\u00ad[^{INVISIBLE}])[{INVISIBLE}]++(?=\\w)")

_WORD = re.compile(r"[^\W\d_]{3,}")
_COMMENT = re.compile(r"<!--(.*?)(?:-->|\Z)|^\[[^\[\]\n]{1,20}\]: ?(?:#|<>) ([^\n]*)", re.S | re.M)
_TAG = re.compile(r"<[a-z][^<>]*+>", re.I)
_UNSEEN_STYLE = re.compile(
    r"display ?: ?none|visibility ?: ?hidden|(?:font-size|opacity|max-height) ?: ?0(?![.\d])"
    r"|font-size ?: ?1p[xt]|(?<!-)color ?[:=] ?\"?(?:transparent|white\b|#fff(?:fff)?\b)"
    r"|\shidden[\s>=]",
    re.I,
)
_MAIL_PROGRAMS_OWN = re.compile(r"\s{0,20}(?:\[if |/\*|@font-face)")
_LOOK_AHEAD = 300


def hidden_characters(text: str) -> Iterator[Span]:
    """Find invisible characters that no language's spelling needs there."""
    yield from (match.span() for match in _NEVER_HONEST.finditer(text) if match["hidden"])
    yield from (match.span() for match in _LONG_RUN.finditer(text) if len(set(match[0])) > 1)
    if len(splits := list(_INSIDE_A_WORD.finditer(text))) > 1:  # one can come with a paste
        yield from (match.span() for match in splits)
    if (turn := _RIGHT_TO_LEFT.search(text)) and not any(
        unicodedata.bidirectional(character) in ("R", "AL") for character in text
    ):
        yield turn.span()


def look_alikes(text: str) -> Iterator[Span]:
    """Find Latin words with letters swapped for their twins in another alphabet."""
    for match in _WORD.finditer(text):
        foreign = [letter for letter in match[0].lower() if not letter.isascii()]
        if 0 < 2 * len(foreign) <= len(match[0]) and all(
            letter in LATIN_TWINS and not unicodedata.name(letter).startswith("LATIN")
            for letter in foreign
        ):
            yield match.span()


def hidden_markup(text: str) -> Iterator[Span]:
    """Find words that a help desk showing this as HTML or Markdown would leave out."""
    for match in _COMMENT.finditer(text):
        inside = match[1] or match[2] or ""
        if _has_words(_TAG.sub(" ", inside)) and not _MAIL_PROGRAMS_OWN.match(inside):
            yield match.span()
    for tag in _TAG.finditer(text):
        if _UNSEEN_STYLE.search(tag[0]) and not tag[0].lower().startswith("<img"):
            inside = text[tag.end() : tag.end() + _LOOK_AHEAD].partition("</")[0]
            if _has_words(_TAG.sub(" ", inside)):
                yield tag.start(), tag.end() + len(inside)


def _has_words(text: str) -> bool:
    return len(_WORD.findall(text)) >= 3


def _from_base64(run: str) -> bytes:
    return base64.urlsafe_b64decode(run.rstrip("=") + "==")


def _from_hex(run: str) -> bytes:
    return bytes.fromhex(re.sub(r"\\x|0x|[ :,]", "", run))


def _from_binary(run: str) -> bytes:
    return bytes(int(octet, 2) for octet in re.findall("[01]{8}", run))


_ENCODINGS: tuple[tuple[re.Pattern[str], Callable[[str], bytes]], ...] = (
    (re.compile(r"[A-Za-z0-9+/_-]{16,}"), _from_base64),
    (re.compile(r"(?:(?:\\x|0x)?[0-9a-fA-F]{2}[ :,]{0,2}){10,}"), _from_hex),
    (re.compile(r"(?:[01]{8} ?){10,}"), _from_binary),
)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_ENTITY = re.compile(r"&#?\w{1,10};")


def encoded(text: str) -> Iterator[str]:
    """Yield the text of each base64, hex or binary run. Ids and checksums decode to noise."""
    for pattern, decode in _ENCODINGS:
        for match in pattern.finditer(text):
            with suppress(ValueError):
                yield decode(match[0]).decode()


def unescaped(text: str) -> str:
    """Undo URL escapes, Unicode escapes and HTML entities."""
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), unquote(text))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def reads_as_prose(text: str) -> bool:
    """Tell sentences from the JSON and the ids that links carry."""
    letters = sum(character.isalpha() or character.isspace() for character in text)
    return len(text.split()) >= 3 and letters >= 0.7 * len(text)
