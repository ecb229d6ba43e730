"""The base of the help desks' simulators, with their shared controls and records."""

import copy
import itertools
import json
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, TypeVar

from sandbox.common.controls import read_only
from sandbox.common.errors import Refusal, SandboxError, require_choice
from sandbox.common.messages import Json, Reply, Request
from sandbox.common.pipeline import Call, Trouble
from sandbox.common.rest import find_call, guarded
from sandbox.common.sandbox import Sandbox
from sandbox.common.webhooks import Event, SignedEvent
from sandbox.help_desks.records import (
    File,
    Message,
    Person,
    Status,
    Tagging,
    Ticket,
    TicketEvent,
    as_html,
    as_text,
)

API_KEY = "desk_key"
AGENT = "agent@example.com"
BOT = "refunds@example.com"
"""The agent that the API's key belongs to."""

DeskRoutes = Mapping[str, Callable[[Request], Reply]]
T = TypeVar("T")

_TROUBLES: dict[Trouble, int] = {"rate_limit": 429, "in_progress": 409}


class DeskSandbox(Sandbox):
    """Keeps tickets, and sends a webhook for each change, whether a control or the API made it.

    Where a shared control takes a `payment`, give a ticket's id.
    """

    credentials: ClassVar[dict[str, str]]
    refusal_status: ClassVar[int] = 400
    webhook_secret = "desk_webhook_secret"  # noqa: S105

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._ids = itertools.count(501)
        self._tickets: dict[str, Ticket] = {}
        self._people: dict[tuple[str, bool], Person] = {}
        self._merged: dict[Person, Person] = {}
        self._files: dict[str, bytes] = {}
        self._hooks: dict[str, Json] = {}  # as they were registered, by id
        self._page_size = 100
        self._bot = self._person(BOT, agent=True)

    @property
    def settings(self) -> Json:
        return self.credentials | {"webhook_secret": self.webhook_secret, "base_url": self.url}

    @abstractmethod
    def _routes(self) -> DeskRoutes: ...

    @abstractmethod
    def _admits(self, request: Request) -> bool: ...

    @abstractmethod
    def _error(self, status: int) -> Reply: ...

    # What customers and agents do

    def open_ticket(
        self,
        email: str,
        text: str,
        *,
        subject: str = "Help, please",
        tags: Sequence[str] = (),
        fields: dict[str, str] | None = None,
        files: dict[str, str] | None = None,
        anonymous: bool = False,
        reply_to: str = "",
        chat: bool = False,
    ) -> str:
        """Open a ticket as a customer, and return its id.

        A rule adds `tags`. `files` maps names to contents, or to addresses. Only Zendesk treats a
        `chat` differently.
        """
        ticket = self._add_ticket(self._person(email, agent=False), subject)
        ticket.fields, ticket.anonymous = dict(fields or {}), anonymous
        ticket.chat = chat
        ticket.tags, ticket.reply_to = list(tags), reply_to
        ticket.taggings = [Tagging(tag, None, ticket.created_at) for tag in tags]
        self._add_message(
            ticket, ticket.requester, as_html(text), files=files, event_type="created"
        )
        return ticket.id

    def tag(self, ticket: str, tag: str = "refund", *, by: str = AGENT) -> None:
        """Tag a ticket as an agent, who also takes it if nobody has it."""
        found, agent = self._known(ticket), self._person(by, agent=True)
        found.assignee = found.assignee or agent
        found.tags = [*(each for each in found.tags if each != tag), tag]
        found.taggings.append(Tagging(tag, agent, self._state.now()))
        self._changed(found, "tagged")

    def untag(self, ticket: str, tag: str = "refund") -> None:
        found = self._known(ticket)
        found.tags = [each for each in found.tags if each != tag]
        self._changed(found, "tagged")

    def customer_replies(
        self, ticket: str, text: str, *, email: str = "", files: dict[str, str] | None = None
    ) -> str:
        """Reply and reopen the ticket. Returns its id, or that of the follow-up to a locked one."""
        found = self._known(ticket)
        if found.status == "locked":
            found = self._follow_up(found)
        found.status = "open"
        author = self._person(email, agent=False) if email else found.requester
        self._add_message(found, author, as_html(text), files=files)
        return found.id

    def agent_writes(self, ticket: str, text: str, *, public: bool = True, by: str = AGENT) -> None:
        agent = self._person(by, agent=True)
        self._add_message(self._known(ticket), agent, as_html(text), public=public)

    def set_field(self, ticket: str, name: str, value: str) -> None:
        self._known(ticket).fields[name] = value
        self._changed(self._known(ticket), "field")

    def set_status(self, ticket: str, status: Status) -> None:
        """Set the status. Only Zendesk locks tickets; the others take that for solved."""
        require_choice(status, Status)
        locks = status != "locked" or self.kind == "zendesk"
        self._move(self._known(ticket), status if locks else "solved")

    def fail_delivery(self, ticket: str) -> None:
        """Mark the last message as taken but not sent. Only Gorgias shows that."""
        self._known(ticket).messages[-1].undelivered = True
        self._changed(self._known(ticket), "message")

    def merge_customer(self, email: str, into: str) -> None:
        """Merge one customer into another. Only Intercom shows that."""
        self._merged[self._person(email, agent=False)] = self._person(into, agent=False)

    def set_page_size(self, size: int) -> None:
        self._page_size = max(size, 1)

    # What there is to see

    @read_only
    def ticket(self, ticket: str) -> Ticket:
        return copy.deepcopy(self._known(ticket))

    @read_only
    def tickets(self) -> list[Ticket]:
        return copy.deepcopy(list(self._tickets.values()))

    @read_only
    def replies(self, ticket: str) -> list[str]:
        """List what came through the API for the customer to read."""
        return [m.text for m in self.ticket(ticket).messages if m.by_api and m.public]

    @read_only
    def notes(self, ticket: str) -> list[str]:
        return [m.text for m in self.ticket(ticket).messages if m.by_api and not m.public]

    @read_only
    def registered_webhooks(self) -> list[Json]:
        return copy.deepcopy(list(self._hooks.values()))

    # Records

    def _known(self, ticket: str) -> Ticket:
        if ticket not in self._tickets:
            raise SandboxError(f"No such ticket: '{ticket}'", status=404)
        return self._tickets[ticket]

    def _payment_id(self, reference: str) -> str:
        return self._known(reference).id

    def _person(self, email: str, *, agent: bool) -> Person:
        return self._people.setdefault((email, agent), Person(next(self._ids), email, agent))

    def _add_ticket(self, requester: Person, subject: str) -> Ticket:
        now, id = self._state.now(), str(len(self._tickets) + 101)
        ticket = Ticket(id=id, subject=subject, requester=requester, created_at=now, updated_at=now)
        return self._tickets.setdefault(id, ticket)

    def _follow_up(self, locked: Ticket) -> Ticket:
        ticket = self._add_ticket(locked.requester, locked.subject)
        ticket.tags, ticket.fields, ticket.continues = [*locked.tags], {**locked.fields}, locked.id
        return ticket

    def _add_message(
        self,
        ticket: Ticket,
        author: Person,
        html: str,
        *,
        public: bool = True,
        files: Mapping[str, str] | None = None,
        event_type: TicketEvent = "message",
    ) -> Message:
        message = Message(
            id=next(self._ids),
            author=author,
            html=html,
            text=as_text(html),
            public=public,
            at=self._state.now(),
            by_api=author == self._bot,
            by_chat=ticket.chat and public and author != self._bot,
            files=[self._add_file(name, content) for name, content in (files or {}).items()],
        )
        ticket.messages.append(message)
        self._changed(ticket, event_type)
        return message

    def _add_file(self, name: str, content: str) -> File:
        id = next(self._ids)
        self._files[str(id)] = content.encode()
        return File(id, name, content if content.startswith("http") else self._file_address(id))

    def _file_address(self, id: int) -> str:
        return f"{self.url}/signed/{id}"

    def _move(self, ticket: Ticket, status: Status) -> None:
        ticket.status = status
        self._changed(ticket, "status")

    def _changed(self, ticket: Ticket, event_type: TicketEvent) -> None:
        ticket.updated_at = self._state.now()
        event = Event(id=f"event_{next(self._ids)}", type=event_type, payment=ticket.id)
        self._state.events.append(event)

    # Webhooks

    def _sign(self, event: Event) -> SignedEvent:
        """Send the secret itself, for a help desk that signs nothing."""
        body = json.dumps({"ticket_id": event.payment}).encode()
        return event.signed(body, {"x-refunddesk-secret": self.webhook_secret})

    def _register(self, hook: Json, url: str, id: str | None = None) -> Json:
        if id is not None and id not in self._hooks:
            raise self._refusal(404)
        id = id or str(next(self._ids))
        self._hooks[id] = self._hooks.get(id, {}) | hook | {"id": int(id)}
        self._sender.url = url
        return self._hooks[id]

    # The API

    def _refusal(self, status: int) -> Refusal:
        return Refusal(self._error(status))

    def _visible(self, id: str) -> Ticket:
        if id not in self._tickets or self._tickets[id].status == "deleted":
            raise self._refusal(404)
        return self._tickets[id]

    def _all_visible(self) -> list[Ticket]:
        return [ticket for ticket in self._tickets.values() if ticket.status != "deleted"]

    def _person_by_id(self, id: str) -> Person:
        for person in self._people.values():
            if str(person.id) == id:
                return person
        raise self._refusal(404)

    def _page(self, items: Sequence[T], cursor: str | None) -> tuple[Sequence[T], str | None]:
        start = int(cursor or 0)
        end = start + self._page_size
        return items[start:end], str(end) if end < len(items) else None

    def _redirect_to_file(self, request: Request) -> Reply:
        return Reply(302, b"", {"Location": f"{self.url}/signed/{request.ids[0]}"})

    def _route(self, request: Request) -> Call:
        if request.path.startswith("/signed/"):  # as a file store does, it refuses another's key
            content = self._files.get(request.path.removeprefix("/signed/"))
            fine = content is not None and "authorization" not in request.headers
            file = Reply(200 if fine else 400, content or b"", content_type="image/png")
            return Call.exempt("GET /signed/{id}", file)
        if not self._admits(request):
            raise self._refusal(401)
        routes = {route: partial(self._call, work) for route, work in self._routes().items()}
        return find_call(routes, request, malformed=self._error(400), missing=self._error(404))

    def _call(self, work: Callable[[Request], Reply], request: Request) -> Call:
        reads = request.method == "GET" or request.route.endswith(("/search", "/tokens"))
        return Call(
            name=request.route,
            run=guarded(lambda: work(request), self._error(400)),
            effect="read" if reads else "other",
            payment=next((self._tickets[id] for id in request.ids if id in self._tickets), None),
            parameters=request.json(),
        )

    def _trouble(self, trouble: Trouble, call: Call) -> Reply:
        status = self.refusal_status if trouble == "decline" else _TROUBLES.get(trouble, 500)
        return self._error(status)
