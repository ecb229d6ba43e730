"""A help desk's records, whichever help desk shows them."""

import re
from dataclasses import dataclass, field
from html import escape, unescape
from typing import Literal

Status = Literal["open", "pending", "solved", "locked", "deleted"]
TicketEvent = Literal["created", "tagged", "message", "status", "field"]


@dataclass(frozen=True)
class Person:
    id: int
    email: str
    agent: bool


@dataclass(frozen=True)
class File:
    id: int
    name: str
    url: str


@dataclass(kw_only=True)
class Message:
    id: int
    author: Person
    html: str
    text: str
    public: bool
    at: int
    by_api: bool = False
    undelivered: bool = False
    by_chat: bool = False
    files: list[File] = field(default_factory=list)


@dataclass(frozen=True)
class Tagging:
    tag: str
    by: Person | None  # None for one of the help desk's own rules
    at: int


@dataclass(kw_only=True)
class Ticket:
    id: str
    subject: str
    requester: Person
    created_at: int
    updated_at: int
    status: Status = "open"
    assignee: Person | None = None
    tags: list[str] = field(default_factory=list)
    taggings: list[Tagging] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    messages: list[Message] = field(default_factory=list)
    anonymous: bool = False
    chat: bool = False
    reply_to: str = ""  # of its first email
    continues: str = ""
    external_id: str = ""


def as_html(text: str) -> str:
    return f"<div>{escape(text)}</div>".replace("\n", "<br>")


def as_text(html: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", html.replace("<br>", "\n")))
