"""Intercom's API, as far as the connector calls it."""

import hmac
import json
from dataclasses import replace

from sandbox.common.messages import Json, Reply, Request
from sandbox.common.webhooks import Event, SignedEvent
from sandbox.help_desks.desk import API_KEY, DeskRoutes, DeskSandbox
from sandbox.help_desks.records import Message, Person, Status, Ticket

APP = "acme1234"
OPERATOR = Person(1, "operator@example.com", agent=True)
"""The workspace's bot, which can be named as `admin_id`."""

_STATES = {"open": "open", "pending": "snoozed", "solved": "closed"}
_ACTIONS: dict[str, Status] = {"open": "open", "snoozed": "pending", "close": "solved"}
_TOPICS = {
    "created": "conversation.user.created",
    "tagged": "conversation_part.tag.created",
    "message": "conversation.user.replied",
    "status": "conversation.admin.closed",
    "field": "ticket.attribute.updated",
}


def _admin(person: Person) -> Json:
    return {"type": "admin", "id": str(person.id), "email": person.email}


def _tag_id(name: str) -> str:
    return name.encode().hex()


def _part(message: Message) -> Json:
    author = message.author
    kind = "bot" if author == OPERATOR else "admin" if author.agent else "user"
    return {
        "id": str(message.id),
        "body": message.html,
        "author": {"type": kind, "id": str(author.id)},
        "attachments": [{"type": "upload", "name": f.name, "url": f.url} for f in message.files],
    }


def _tags(ticket: Ticket) -> list[Json]:
    latest = {tagging.tag: tagging for tagging in ticket.taggings if tagging.tag in ticket.tags}
    return [
        {
            "type": "tag",
            "id": _tag_id(name),
            "name": name,
            "applied_at": tagging.at,
            **({"applied_by": {"type": "admin", "id": str(tagging.by.id)}} if tagging.by else {}),
        }
        for name, tagging in latest.items()
    ]


def _listed(ticket: Ticket) -> Json:
    channel = "conversation" if ticket.anonymous else "email"
    reply_to = {"reply_to": [{"email": ticket.reply_to}]} if ticket.reply_to else {}
    contacts = dict.fromkeys(m.author for m in reversed(ticket.messages) if not m.author.agent)
    return {
        "type": "conversation",
        "id": ticket.id,
        "title": None,
        "state": _STATES[ticket.status],
        "open": ticket.status != "solved",
        "created_at": ticket.created_at,
        "updated_at": ticket.updated_at,
        "admin_assignee_id": ticket.assignee.id if ticket.assignee else 0,
        "source": {"type": channel, "subject": f"<p>{ticket.subject}</p>", **reply_to}
        | _part(ticket.messages[0]),
        "contacts": {
            "type": "contact.list",
            "contacts": [{"type": "contact", "id": str(person.id)} for person in contacts],
        },
        "tags": {"type": "tag.list", "tags": _tags(ticket)},
        "custom_attributes": ticket.fields,
    }


def _conversation(ticket: Ticket) -> Reply:
    parts = [
        _part(message)
        | {"type": "conversation_part", "created_at": message.at}
        | {"part_type": "comment" if message.public else "note"}
        for message in ticket.messages[1:][-500:]
    ]
    listed = {"type": "conversation_part.list", "conversation_parts": parts}
    return Reply.of(_listed(ticket) | {"conversation_parts": listed | {"total_count": len(parts)}})


def _matches(ticket: Ticket, query: Json) -> bool:
    value = query["value"]
    match query.get("field"), query["operator"]:
        case None, "AND":
            return all(_matches(ticket, each) for each in value)
        case None, "OR":
            return any(_matches(ticket, each) for each in value)
        case "tag_ids", "IN":
            return any(_tag_id(tag) in value for tag in ticket.tags)
        case "state", "!=":
            return bool(_STATES[ticket.status] != value)
        case "updated_at", ">":
            return bool(ticket.updated_at > value)
    raise ValueError


class IntercomSandbox(DeskSandbox):
    kind = "intercom"
    credentials = {"access_token": API_KEY}

    def _routes(self) -> DeskRoutes:
        app = {"app": {"type": "app", "id_code": APP, "name": "Acme", "region": "US"}}
        return {
            "GET /me": lambda request: Reply.of(_admin(self._bot) | app),
            "GET /admins/{id}": lambda request: Reply.of(_admin(self._person_by_id(*request.ids))),
            "GET /contacts/{id}": self._contact,
            "GET /tags": self._all_tags,
            "POST /conversations/search": self._search,
            "GET /conversations/{id}": lambda request: _conversation(self._visible(*request.ids)),
            "POST /conversations/{id}/reply": self._reply,
            "POST /conversations/{id}/parts": self._manage,
            "PUT /tickets/{id}": self._update_ticket,
        }

    def _admits(self, request: Request) -> bool:
        return request.bearer == API_KEY

    def _error(self, status: int) -> Reply:
        codes = {401: "unauthorized", 404: "not_found", 429: "rate_limit_exceeded"}
        errors = [{"code": codes.get(status, "client_error"), "message": "The request failed"}]
        return Reply.of({"type": "error.list", "request_id": "req_1", "errors": errors}, status)

    def _contact(self, request: Request) -> Reply:
        person = self._person_by_id(*request.ids)
        if into := self._merged.get(person):
            link = f'</contacts/{into.id}>; rel="canonical"'
            return replace(self._error(410), headers={"Link": link})
        lead = any(t.anonymous for t in self._tickets.values() if t.requester == person)
        role = "lead" if lead else "user"
        return Reply.of(
            {"type": "contact", "id": str(person.id), "role": role, "email": person.email}
        )

    def _all_tags(self, request: Request) -> Reply:
        names = {tagging.tag for ticket in self._tickets.values() for tagging in ticket.taggings}
        tags = [{"type": "tag", "id": _tag_id(name), "name": name} for name in sorted(names)]
        return Reply.of({"type": "list", "data": tags})

    def _search(self, request: Request) -> Reply:
        sent = request.json()
        if sent["pagination"]["per_page"] > 150:
            raise ValueError
        found = [_listed(t) for t in self._all_visible() if _matches(t, sent["query"])]
        page, cursor = self._page(found, sent["pagination"].get("starting_after"))
        pages = {"type": "pages", **({"next": {"starting_after": cursor}} if cursor else {})}
        return Reply.of({"type": "conversation.list", "conversations": page, "pages": pages})

    def _teammate(self, id: str) -> Person:
        return OPERATOR if id == str(OPERATOR.id) else self._person_by_id(id)

    def _reply(self, request: Request) -> Reply:
        ticket, sent = self._visible(*request.ids), request.json()
        public = {"comment": True, "note": False}[sent["message_type"]]
        self._add_message(ticket, self._teammate(sent["admin_id"]), sent["body"], public=public)
        if public and ticket.status != "open":
            self._move(ticket, "open")
        return _conversation(ticket)

    def _manage(self, request: Request) -> Reply:
        ticket, sent = self._visible(*request.ids), request.json()
        self._teammate(sent["admin_id"])
        self._move(ticket, _ACTIONS[sent["message_type"]])
        return _conversation(ticket)

    def _update_ticket(self, request: Request) -> Reply:
        """Set the state of a ticket, which is a conversation with the field `ticket_state`."""
        ticket = self._visible(*request.ids)
        if "ticket_state" not in ticket.fields:
            raise self._refusal(404)
        ticket.fields["ticket_state"] = state = request.json()["ticket_state_id"]
        self._changed(ticket, "field")
        return Reply.of({"type": "ticket", "id": ticket.id, "ticket_state": {"id": state}})

    def _sign(self, event: Event) -> SignedEvent:
        item: Json = {"type": "conversation", "id": event.payment}
        if event.type == "tagged":
            item = {"type": "conversation_part_tag", "conversation": item}
        body = json.dumps(
            {
                "type": "notification_event",
                "id": event.id,
                "app_id": APP,
                "topic": _TOPICS[event.type],
                "data": {"type": "notification_event_data", "item": item},
            }
        ).encode()
        digest = hmac.digest(self.webhook_secret.encode(), body, "sha1")
        return event.signed(body, {"x-hub-signature": f"sha1={digest.hex()}"})
