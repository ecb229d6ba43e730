"""Fill in text templates. Each value is escaped for where it lands, and nothing is run."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote
from xml.sax.saxutils import escape

from connectors.connector import Unsupported
from core.errors import Invalid

Syntax = Literal["json", "xml", "form", "url", "header"]
Values = Mapping[str, str]

LINE_NAMES = ("line", "sku", "title", "quantity", "condition")
NUMBERS = ("amount", "amount_minor", "quantity", "limit")
_SEPARATORS = {"json": ",", "xml": "", "form": "&"}

_PLACE = re.compile(r"\{\{\s*([#/]?\w+)\s*\}\}")
_JSON_ESCAPE = re.compile(r"\\.", re.DOTALL)
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XML_ESCAPES = {c: f"&#{ord(c)};" for c in "\"'\t\n\r"}
_PRINTABLE = "".join(map(chr, range(0x20, 0x7F)))


@dataclass(frozen=True)
class _Place:
    name: str
    quoted: bool  # inside a JSON string


_Flat = list[str | _Place]


class Template:
    def __init__(
        self, text: str, syntax: Syntax, names: Collection[str], *, with_lines: bool = False
    ) -> None:
        """Parse a template that may use `names`, or raise `Invalid`."""
        self.syntax = syntax
        self.names: set[str] = set()
        self._parts: list[str | _Place | _Flat] = []
        loop: _Flat | None = None
        quoted = False
        for index, piece in enumerate(_PLACE.split(text)):
            if index % 2 == 0:
                if "{{" in piece:
                    raise Invalid("Only a name can stand between {{ and }}.")
                quoted ^= _JSON_ESCAPE.sub("", piece).count('"') % 2 == 1
                (self._parts if loop is None else loop).append(piece)
            elif piece == "#lines" and with_lines and loop is None:
                self._parts.append(loop := [])
                self.names.add("lines")
            elif piece == "/lines" and loop is not None:
                loop = None
            else:
                known = [*names, *(() if loop is None else LINE_NAMES)]
                if piece not in known:
                    listed = ", ".join([*known, *(["#lines"] if with_lines else [])])
                    raise Invalid(f"{{{{ {piece[:40]} }}}} is not known here. Use {listed}.")
                (self._parts if loop is None else loop).append(_Place(piece, quoted))
                self.names.add(piece)
        if loop is not None:
            raise Invalid("{{#lines}} has no {{/lines}}.")

    def render(self, values: Values, lines: Sequence[Values] = ()) -> str:
        return "".join(
            _SEPARATORS[self.syntax].join(
                "".join(self._written(each, {**values, **line}) for each in part) for line in lines
            )
            if isinstance(part, list)
            else self._written(part, values)
            for part in self._parts
        )

    def _written(self, part: str | _Place, values: Values) -> str:
        if isinstance(part, str):
            return part
        value = values[part.name]
        match self.syntax:
            case "json" if part.quoted:
                return json.dumps(value)[1:-1]
            case "json" if part.name == "cursor" and not value:
                return "null"
            case "json":
                return value if part.name in NUMBERS else json.dumps(value)
            case "xml" if _NOT_XML.search(value):
                raise Unsupported(f"The {part.name} holds a character that XML cannot carry.")
            case "xml":
                return escape(value, _XML_ESCAPES)
        return quote(value, safe=_PRINTABLE if self.syntax == "header" else "", errors="replace")
