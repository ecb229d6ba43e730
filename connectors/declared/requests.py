"""Check one declared call, and fill it in with values."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from connectors.declared import replies
from connectors.declared.declaration import Call, Declaration
from connectors.declared.templates import LINE_NAMES, NUMBERS, Syntax, Template, Values
from core.documents import about
from core.errors import Invalid
from core.network import Url

SECRETS = ("secret", "second_secret")

_SYNTAXES: dict[str, Syntax] = {"json": "json", "graphql": "json", "xml": "xml", "form": "form"}
_CONTENT_TYPES = {
    "json": "application/json",
    "xml": "text/xml; charset=utf-8",
    "form": "application/x-www-form-urlencoded",
}
_ERRORS = {"graphql": "errors", "xml": "Envelope.Body.Fault"}
_OUR_HEADERS = ("host", "content-length", "transfer-encoding", "connection", "accept-encoding")
_CREDENTIALS = re.compile(r"authorization|cookie|.*(api-?key|token|secret|password)")
_SAMPLE = "a \"<&'\\ b"


@dataclass(frozen=True)
class RenderedRequest:
    method: str
    path: str
    headers: dict[str, str]
    body: bytes | None = None


class Request:
    def __init__(
        self, name: str, whole: Declaration, names: Collection[str], *, with_lines: bool = False
    ) -> None:
        """Compile the call `name`, or raise `Invalid` with the key at fault."""
        call: Call = getattr(whole, name)
        self.name, self.call, self.format = name, call, call.format or whole.format
        self.error_paths = [path for path in (_ERRORS.get(self.format), call.error) if path]
        sends = call.body is not None or call.query is not None
        self._method = call.method or ("POST" if sends else "GET")
        names = [*names, *SECRETS]
        sample = {each: "1" if each in NUMBERS else _SAMPLE for each in (*names, *LINE_NAMES)}
        with about(f"{name}.path"):
            self._path = Template(call.path, "url", names)
            require_path(self._path.render(sample))
        self._headers: dict[str, Template] = {}
        for place, headers in (("headers", whole.headers), (f"{name}.headers", call.headers)):
            for header, text in headers.items():
                with about(f"{place}.{header[:64]}"):
                    known = SECRETS if place == "headers" else names
                    self._headers[header.lower()] = _header(header, text, known)
        with about(f"{name}.query"):
            self._check_query()
        self._body = None
        with about(f"{name}.body"):
            if sends and self._method == "GET":
                raise Invalid("A GET has no body.")
            if call.body is not None:
                syntax = _SYNTAXES[self.format]
                self._body = Template(call.body.strip(), syntax, names, with_lines=with_lines)
                _check_body(self._body, call.body, sample)

    @property
    def names(self) -> set[str]:
        templates = (self._path, self._body, *self._headers.values())
        return {name for template in templates if template for name in template.names}

    def fill(self, values: Values, lines: Sequence[Values] = ()) -> RenderedRequest:
        body = self._body.render(values, lines) if self._body else None
        if self.format == "graphql":
            body = f'{{"query": {json.dumps(self.call.query)}, "variables": {body or "{}"}}}'
        headers = {"accept": "*/*" if self.format == "xml" else "application/json"}
        if body is not None:
            headers["content-type"] = _CONTENT_TYPES[_SYNTAXES[self.format]]
        headers |= {name: template.render(values) for name, template in self._headers.items()}
        encoded = None if body is None else body.encode(errors="replace")
        return RenderedRequest(self._method, self._path.render(values), headers, encoded)

    def _check_query(self) -> None:
        if (self.format == "graphql") != (self.call.query is not None):
            raise Invalid("A query and the format graphql need each other.")
        if re.search(r"\{\{\s*\w+\s*\}\}", self.call.query or ""):
            raise Invalid("Values cannot go into a query. Pass them as variables, in body.")


def require_path(path: str) -> None:
    if not path.startswith("/"):
        raise Invalid("Start it with /. It is added to the server's address.")
    Url.parse(f"https://example.com{path}")


def _header(name: str, text: str, names: Collection[str]) -> Template:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) or name.lower() in _OUR_HEADERS:
        raise Invalid("This header cannot be set.")
    if not re.fullmatch(r"[ -~]*", text):
        raise Invalid("Write a header on one line, in ASCII.")
    template = Template(text, "header", names)
    if _CREDENTIALS.fullmatch(name.lower()) and not template.names:
        raise Invalid("A declaration is not kept secret. Write {{ secret }} here instead.")
    return template


def _check_body(template: Template, text: str, sample: Values) -> None:
    """Require a body to be well formed with awkward values, and with any number of lines."""
    if template.syntax == "form":
        return
    if template.syntax == "xml" and "<!" in text:
        raise Invalid("Leave out CDATA, comments and DOCTYPE: values cannot be escaped there.")
    read = replies.read_xml if template.syntax == "xml" else replies.read_json
    for count in range(3):
        try:
            body = read(template.render(sample, [sample] * count))
        except ValueError as error:
            lines = f" with {count} lines" * ("lines" in template.names)
            raise Invalid(f"This is not valid {template.syntax.upper()}{lines}: {error}.") from None
    query = body.get("query") if isinstance(body, dict) else None
    if isinstance(query, str) and _SAMPLE in query and "{" in query:
        raise Invalid("Values cannot go into a GraphQL query. Use the format graphql.")
