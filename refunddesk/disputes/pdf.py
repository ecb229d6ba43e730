"""Render evidence as a PDF that fits a gateway's limits. The same evidence gives the same bytes."""

from collections.abc import Iterator
from io import BytesIO
from xml.sax.saxutils import escape

from anyascii import anyascii
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, Paragraph, SimpleDocTemplate

from connectors.connector import Unsupported
from connectors.gateway import EvidenceTerms
from refunddesk.disputes.evidence import Section

_ALLOWANCES = ((60, 3000), (30, 1000), (10, 500), (4, 300))
"""Paragraphs of a section, and characters of each. The first that fits is used."""

_TITLE = ParagraphStyle("title", fontName="Helvetica-Bold", fontSize=16, leading=20, spaceAfter=4)
_HEADING = ParagraphStyle(
    "heading", _TITLE, fontSize=12, leading=15, spaceBefore=12, keepWithNext=True
)
_TEXT = ParagraphStyle("text", fontName="Helvetica", fontSize=11, leading=14.5, spaceAfter=4)
_WESTERN = frozenset(bytes(range(32, 256)).decode("cp1252", "ignore")) - {"\x7f"}


def render(title: str, sections: list[Section], terms: EvidenceTerms) -> bytes:
    for paragraphs, characters in _ALLOWANCES:
        file = BytesIO()
        document = SimpleDocTemplate(file, pagesize=A4, title=title, author="", invariant=True)
        document.build([_paragraph(title, _TITLE), *_flow(sections, paragraphs, characters)])
        if document.page <= terms.most_pages and len(file.getvalue()) <= terms.most_bytes:
            return file.getvalue()
    raise Unsupported("The evidence does not fit the gateway's limits, even shortened.")


def _flow(sections: list[Section], paragraphs: int, characters: int) -> Iterator[Flowable]:
    for section in sections:
        yield _paragraph(section.heading, _HEADING)
        for text in section.paragraphs[:paragraphs]:
            text = _legible(text)
            cut = f"{text[:characters]} [shortened]" if len(text) > characters else text
            yield _paragraph(cut, _TEXT)
        if more := len(section.paragraphs[paragraphs:]):
            yield _paragraph(f"[{more:,} more are left out, to keep this file short.]", _TEXT)


def _legible(text: str) -> str:
    """Transliterate other scripts, since the built-in fonts hold Western letters only."""
    text = " ".join(text.split())
    spelt = "".join(each if each in _WESTERN else anyascii(each) for each in text)
    return spelt if spelt == text else f"{spelt} [transliterated]"


def _paragraph(text: str, style: ParagraphStyle) -> Paragraph:
    return Paragraph(escape(_legible(text)), style)
