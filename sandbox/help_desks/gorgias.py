"""Gorgias's API, as far as the connector calls it."""

from collections.abc import Sequence

from sandbox.common.messages import Json, Reply, Request, timestamp
from sandbox.help_desks.desk import API_KEY, BOT, DeskRoutes, DeskSandbox
from sandbox.help_desks.records import Message, Person, Status, Ticket

MAILBOXES = ("sales@example.com", "support@example.com")
"""Customers write to the last."""

_SETTABLE: dict[str, Status] = {"open": "open", "closed": "solved"}


def _person(person: Person) -> Json:
    return {"id": person.id, "email": person.email or None}


def _untouched(ticket: Ticket) -> bool:
    by_agents = any(tagging.by for tagging in ticket.taggings)
    return ticket.updated_at == ticket.created_at and len(ticket.messages) == 1 and not by_agents


def _ticket(ticket: Ticket) -> Json:
    return {
        "id": int(ticket.id),
        "subject": ticket.subject,
        "status": "closed" if ticket.status == "solved" else "open",
        "language": "en",
        "spam": False,
        "customer": _person(ticket.requester),
        "assignee_user": ticket.assignee and _person(ticket.assignee),
        "tags": [{"name": tag} for tag in ticket.tags],
        "custom_fields": {id: {"id": int(id), "value": v} for id, v in ticket.fields.items()},
        "created_datetime": timestamp(ticket.created_at),
        "updated_datetime": None if _untouched(ticket) else timestamp(ticket.updated_at),
        "trashed_datetime": None,
    }


def _message(message: Message) -> Json:
    return {
        "id": message.id,
        "channel": "email" if message.public else "internal-note",
        "from_agent": message.author.agent,
        "public": message.public,
        "sender": _person(message.author),
        "source": None if message.author.agent else {"to": [{"address": MAILBOXES[-1]}]},
        "body_text": message.text,
        "body_html": message.html,
        "attachments": [{"name": f.name, "url": f.url, "public": False} for f in message.files],
        "created_datetime": timestamp(message.at),
        "failed_datetime": timestamp(message.at) if message.undelivered else None,
    }


class GorgiasSandbox(DeskSandbox):
    kind = "gorgias"
    credentials = {"subdomain": "acme", "email": BOT, "api_key": API_KEY}

    def _routes(self) -> DeskRoutes:
        return {
            "GET /api/users/{id}": lambda a: Reply.of(_person(self._person_by_id(*a.ids))),
            "GET /api/tickets": self._by_change,
            "GET /api/tickets/{id}": lambda request: Reply.of(_ticket(self._visible(*request.ids))),
            "PUT /api/tickets/{id}": self._update,
            "GET /api/messages": self._messages,
            "POST /api/tickets/{id}/messages": self._write,
            "GET /api/events": self._tag_events,
            "GET /api/integrations": self._integrations,
            "POST /api/integrations": self._save_integration,
            "PUT /api/integrations/{id}": self._save_integration,
            "GET /api/attachment/download/acme/{id}": self._redirect_to_file,
        }

    def _admits(self, request: Request) -> bool:
        return request.has_basic(BOT, API_KEY)

    def _error(self, status: int) -> Reply:
        return Reply.of({"error": {"msg": "The request failed."}}, status)

    def _file_address(self, id: int) -> str:
        return f"{self.url}/attachments/acme/{id}"

    def _listing(self, request: Request, items: Sequence[object]) -> Reply:
        request.number("limit", 30, 100)
        page, cursor = self._page(items, request.query.get("cursor"))
        return Reply.of({"object": "list", "data": page, "meta": {"next_cursor": cursor}})

    def _by_change(self, request: Request) -> Reply:
        by_update = request.query.get("order_by") == "updated_datetime:desc"
        tickets = sorted(self._all_visible(), key=lambda t: -t.created_at)
        if by_update:  # where Gorgias puts a null is not known, so here it is the worst place
            tickets.sort(key=lambda t: (_untouched(t), -t.updated_at))
        return self._listing(request, [*map(_ticket, tickets)])

    def _messages(self, request: Request) -> Reply:
        step = 1 if request.query.get("order_by") == "created_datetime:asc" else -1
        messages = self._visible(request.query["ticket_id"]).messages[::step]
        return self._listing(request, [*map(_message, messages)])

    def _tag_events(self, request: Request) -> Reply:
        if (request.query["object_type"], request.query["types"]) != (
            "Ticket",
            "ticket-tags-added",
        ):
            raise ValueError
        taggings = self._visible(request.query["object_id"]).taggings
        events = [{"type": "ticket-tags-added", "user_id": t.by and t.by.id} for t in taggings]
        return self._listing(request, events)

    def _update(self, request: Request) -> Reply:
        ticket = self._visible(*request.ids)
        self._move(ticket, _SETTABLE[request.json()["status"]])
        return Reply.of(_ticket(ticket), 202)

    def _write(self, request: Request) -> Reply:
        ticket, sent = self._visible(*request.ids), request.json()
        public = {"email": True, "internal-note": False}[sent["channel"]]
        if sent["public"] != public or not (sent["from_agent"] and sent["via"]):
            raise ValueError
        if public and not (sent["source"]["from"]["address"] in MAILBOXES and sent["source"]["to"]):
            raise ValueError
        author = self._person(sent["sender"]["email"], agent=True)
        return Reply.of(
            _message(self._add_message(ticket, author, sent["body_html"], public=public)), 201
        )

    def _integrations(self, request: Request) -> Reply:
        mailboxes: list[Json] = [
            {"id": id, "type": "email", "meta": {"address": address}, "http": None}
            for id, address in enumerate(MAILBOXES, 1)
        ]
        every = [*mailboxes, *self._hooks.values()]
        wanted = request.query.get("type")
        return self._listing(request, [each for each in every if wanted in (None, each["type"])])

    def _save_integration(self, request: Request) -> Reply:
        sent = request.json()
        self.webhook_secret = sent["http"]["headers"]["X-Refunddesk-Secret"]
        saved = self._register(sent, sent["http"]["url"], *request.ids)
        return Reply.of(saved, 202 if request.ids else 201)
