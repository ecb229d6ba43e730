"""Define what a help desk must offer. Customers ask and are answered there; no money moves."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from connectors.connector import Connector, Unsupported
from core.network import Network

MARKER = re.compile(r"\[([a-z]{2}_[0-9a-z]{24}(?:-[0-9a-z]{1,8})?)\]")
"""Ends each of our messages, so that we know it again."""


class Status(StrEnum):
    OPEN = "open"
    PENDING = "pending"  # on the customer
    SOLVED = "solved"
    LOCKED = "locked"  # nothing can be written to it any more


class Voice(StrEnum):
    CUSTOMER = "customer"  # the ticket's requester, and nobody else
    AGENT = "agent"
    OTHER = "other"  # such as someone in copy


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Holds what an admin has said about one help desk."""

    tag: str
    replies_publicly: bool
    verifies_senders: bool
    fields: Mapping[str, str]  # which of the ticket's fields holds the order, items or reason


@dataclass(frozen=True, kw_only=True)
class Attachment:
    id: str  # unique within its ticket
    name: str
    url: str = field(repr=False)  # it may be signed


@dataclass(frozen=True, kw_only=True)
class Message:
    id: str
    voice: Voice
    public: bool
    text: str = field(repr=False)  # plain, and untrusted
    at: datetime
    attachments: tuple[Attachment, ...] = ()
    author: str = ""  # the help desk's id for them
    undelivered: bool = False  # the help desk took it, and did not send it

    @property
    def marker(self) -> str:
        """Return our metadata reference, or "". One that a customer quotes does not count."""
        found = MARKER.findall(self.text) if self.voice == Voice.AGENT else []
        return found[-1] if found else ""


@dataclass(frozen=True, kw_only=True)
class Ticket:
    id: str
    url: str  # its page for agents
    status: Status
    updated_at: datetime
    subject: str = field(repr=False)
    email: str = field(repr=False)  # the requester's, in lower case, or ""
    tags: frozenset[str]  # in lower case
    fields: Mapping[str, str] = field(repr=False)
    messages: tuple[Message, ...]  # oldest first
    locale: str = ""
    assignee: str = ""  # the help desk's id for them
    anonymous: bool = False  # the help desk itself doubts the address, or replies to another
    continues: str = ""  # a locked ticket from which it inherited its tags
    route: Mapping[str, str] = field(default_factory=dict, repr=False)  # what a reply needs

    def said(self, marker: str) -> Message | None:
        return next((message for message in self.messages if message.marker == marker), None)

    @property
    def handlers(self) -> set[str]:
        """Return the ids of its assignee and of the agents who wrote on it."""
        wrote = {m.author for m in self.messages if m.voice == Voice.AGENT and not m.marker}
        return {self.assignee, *wrote} - {""}


class HelpDesk(Connector):
    purpose = "Help desks"
    rules: Rules

    @abstractmethod
    def read(self, ticket_id: str) -> Ticket:
        """Read a ticket and its messages. Raises `NotFound` if deleted, spam, or a malformed id."""

    @abstractmethod
    def tagged(self, since: datetime) -> Iterator[tuple[str, datetime]]:
        """Yield the id and time of change of each ticket with our tag that changed from then on."""

    def tagged_page(self, since: datetime, cursor: str) -> tuple[dict[str, datetime], str]:
        """Read one part of `tagged`. Returns it with the next cursor, or "" after the last.

        The first cursor is "". A help desk whose whole list can outlast its rate limit pages here.
        """
        return dict(self.tagged(since)), ""

    def tagged_by_agent(self, ticket: Ticket) -> bool:
        """Say whether a person is known to have added our tag, as opposed to a rule."""
        return False

    @abstractmethod
    def taggers(self, ticket: Ticket) -> set[str]:
        """Return the addresses of the agents who added our tag, or if unrecorded, who may have."""

    @abstractmethod
    def post(self, ticket: Ticket, text: str, *, public: bool) -> Status | None:
        """Add plain text, and return the ticket's new status if that changed it.

        No help desk takes an idempotency key, so look with `said` first.
        """

    @abstractmethod
    def set_status(self, ticket: Ticket, status: Status) -> None:
        """Set a ticket's status. Raises `Unsupported` if refused, as for a missing field."""

    def continue_locked(self, ticket: Ticket, note: str, *, marker: str) -> None:
        """Open a new ticket in the place of a locked one, once for each `marker`."""
        raise Unsupported(f"{self.title} cannot reopen this ticket.")

    @abstractmethod
    def download(self, attachment: Attachment, *, networks: tuple[Network, ...]) -> bytes:
        """Fetch a file under `core.network`'s rule. Raises `Unsupported` if no retry can help."""

    @abstractmethod
    def ticket_in_webhook(self, body: bytes, headers: Mapping[str, str]) -> str:
        """Return the id of a webhook's ticket, or "" for any other event. Raises `BadWebhook`."""
