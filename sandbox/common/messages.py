"""Requests and replies, apart from the sockets that carry them."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sandbox.common.errors import SandboxError

Json = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Request:
    method: str
    path: str
    query: str
    headers: Mapping[str, str]  # with names in lower case
    body: bytes

    @property
    def bearer(self) -> str:
        scheme, _, token = self.headers.get("authorization", "").partition(" ")
        return token if scheme == "Bearer" else ""

    def has_basic(self, user: str, password: str) -> bool:
        pair = b64encode(f"{user}:{password}".encode()).decode()
        return self.headers.get("authorization") == f"Basic {pair}"


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)
    content_type: str = "application/json"

    @classmethod
    def of(cls, data: object, status: int = 200) -> "Reply":
        return cls(status, json.dumps(data).encode())

    @classmethod
    def refusing(cls, error: SandboxError) -> "Reply":
        return cls(error.status, json.dumps(error.body).encode())


UNAVAILABLE = Reply(503, b"<h1>Service unavailable</h1>", content_type="text/html")


class Refusal(Exception):
    """Ends a request to a gateway's API, in that gateway's own words."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.status)
        self.reply = reply
