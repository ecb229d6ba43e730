"""Convert between a help desk's HTML and our plain text."""

import re
from html import escape, unescape

MAX_HTML = 200_000

# Not `html.parser`, which takes minutes over a message full of unclosed tags.
_TAG = re.compile(r"<(?=[a-z/!?])(/?[a-z0-9]{0,20}+)[^<>]*+>", re.IGNORECASE)
_LONG_NUMBER = re.compile(r"&#[0-9]{20,}")  # `unescape` raises on the longest
_BLOCKS = {"br", "p", "div", "li", "tr", "blockquote", "h1", "h2", "h3", "h4", "hr"}
_UNSEEN = {"script", "style", "title"}


def to_html(text: str) -> str:
    """Write text as HTML. Braces are parted, since help desks fill in agents' {{placeholders}}."""
    pieces = re.split(r"(https?://[^\s<>\"]*[^\s<>\".,)])", re.sub(r"\{(?=[{%])", "{ ", text))
    marked = (
        f'<a href="{escape(piece)}">{escape(piece)}</a>' if place % 2 else escape(piece)
        for place, piece in enumerate(pieces)
    )
    return "".join(marked).replace("\n", "<br>")


def to_text(html: str | None) -> str:
    """Read HTML as text. A quoted line starts with >, as in plain email."""
    first, *commented = (html or "")[:MAX_HTML].split("<!--")
    pieces = _TAG.split(first + "".join(each.partition("-->")[2] for each in commented))
    lines, words, quoting = [], [pieces[0]], 0
    for tag, text in [*zip(map(str.lower, pieces[1::2]), pieces[2::2], strict=True), ("p", "")]:
        if tag.lstrip("/") in _BLOCKS:
            line, words = " ".join(unescape(_LONG_NUMBER.sub("", "".join(words))).split()), []
            if line or tag == "br":
                lines.append(f"> {line}" if quoting else line)
        quoting = max(quoting + (tag == "blockquote") - (tag == "/blockquote"), 0)
        if tag not in _UNSEEN:
            words.append(f" {text}" if tag in ("td", "th") else text)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
