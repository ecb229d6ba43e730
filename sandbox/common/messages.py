"""Requests and replies, apart from the sockets that carry them."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email import policy
from email.parser import BytesParser
from typing import Any
from urllib.parse import parse_qsl

Json = dict[str, Any]


@dataclass(frozen=True)
class Part:
    filename: str | None
    content: bytes


@dataclass(frozen=True, kw_only=True)
class Request:
    """Holds an HTTP request. Its methods raise `ValueError` for what they cannot read."""

    method: str
    path: str
    query_string: str
    headers: Mapping[str, str]  # with names in lower case
    body: bytes
    route: str = ""  # such as "GET /v2/refunds/{id}", once the router has matched it
    ids: tuple[str, ...] = ()  # those in the path

    @property
    def bearer(self) -> str:
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        return token if scheme == "Bearer" else ""

    def has_basic(self, user: str, password: str) -> bool:
        pair = b64encode(f"{user}:{password}".encode()).decode()
        return self.headers.get("authorization") == f"Basic {pair}"

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.query_string))

    def moment(self, name: str, default: float | None = None) -> float:
        """Read an ISO 8601 time from the query, as Unix seconds."""
        if name not in self.query and default is not None:
            return default
        return datetime.fromisoformat(self.query.get(name, "")).timestamp()

    def number(self, name: str, default: int, maximum: int) -> int:
        if not 1 <= (number := int(self.query.get(name, default))) <= maximum:
            raise ValueError(name)
        return number

    def json(self) -> Any:
        return json.loads(self.body or "{}")

    def parts(self) -> dict[str, Part]:
        """Split a multipart body by field name."""
        heading = f"Content-Type: {self.headers.get('content-type')}\r\n\r\n".encode()
        found = {}
        for part in BytesParser(policy=policy.HTTP).parsebytes(heading + self.body).iter_parts():
            name = part.get_param("name", header="content-disposition")
            if isinstance(content := part.get_payload(decode=True), bytes):
                found[str(name)] = Part(part.get_filename(), content)
        return found


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)
    content_type: str = "application/json"

    @classmethod
    def of(cls, data: object, status: int = 200) -> "Reply":
        return cls(status, json.dumps(data).encode())


def timestamp(seconds: int) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
