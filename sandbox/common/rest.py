"""Taking a REST request apart, and finding its route."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.parser import BytesParser
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from sandbox.common.calls import Call
from sandbox.common.errors import SandboxError
from sandbox.common.messages import Json, Refusal, Reply, Request
from sandbox.common.money import Books

T = TypeVar("T")

MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
"""What reading a request of the wrong shape can raise."""


@dataclass(frozen=True)
class Part:
    filename: str | None
    content_type: str
    content: bytes


@dataclass(frozen=True)
class Asked:
    """Each method raises `ValueError` for what it cannot read."""

    request: Request
    route: str  # such as "GET /v2/refunds/{id}"
    ids: tuple[str, ...]  # those in the path

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.request.query))

    def moment(self, name: str, default: float | None = None) -> float:
        if name not in self.query and default is not None:
            return default
        return datetime.fromisoformat(self.query.get(name, "")).timestamp()

    def number(self, name: str, default: int, most: int) -> int:
        if not 1 <= (number := int(self.query.get(name, default))) <= most:
            raise ValueError(name)
        return number

    def json(self) -> Any:
        return json.loads(self.request.body or "{}")

    def parts(self) -> dict[str, Part]:
        heading = f"Content-Type: {self.request.headers.get('content-type')}\r\n\r\n".encode()
        message = BytesParser(policy=policy.HTTP).parsebytes(heading + self.request.body)
        found = {}
        for part in message.iter_parts():
            name, content = (
                part.get_param("name", header="content-disposition"),
                part.get_payload(decode=True),
            )
            if isinstance(content, bytes):
                found[str(name)] = Part(part.get_filename(), part.get_content_type(), content)
        return found


def dispatch(routes: Mapping[str, Callable[[Asked], T]], request: Request) -> T | None:
    """None if no route fits."""
    for route, handle in routes.items():
        pattern = re.sub(r"\{\w+\}", "([^/]+)", route)
        if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
            return handle(Asked(request, route, found.groups()))
    return None


def find_call(
    routes: Mapping[str, Callable[[Asked], Call]],
    request: Request,
    *,
    malformed: Reply,
    missing: Reply,
) -> Call:
    """Raises `Refusal` with `malformed` if a route cannot read it, or `missing` if none fits."""
    try:
        call = dispatch(routes, request)
    except (*MALFORMED, ArithmeticError, SandboxError):
        raise Refusal(malformed) from None
    if call is None:
        raise Refusal(missing)
    return call


def read_routes(
    shown: Mapping[str, Callable[[Asked], Json]], books: Books, *, malformed: Reply
) -> dict[str, Callable[[Asked], Call]]:
    """A gateway's reads as routes. Each is about the payment that its first id leads to."""

    def route(asked: Asked) -> Call:
        def run(call: Call) -> Reply:
            try:
                return Reply.of(shown[asked.route](asked))
            except ValueError:
                return malformed

        about = books.payment_of(asked.ids[0]) if asked.ids else None
        return Call(name=asked.route, run=run, payment=about)

    return dict.fromkeys(shown, route)
