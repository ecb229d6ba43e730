"""Freshdesk's API, as far as the connector calls it."""

from collections.abc import Sequence
from dataclasses import replace

from sandbox.common.messages import Json, Reply, Request, timestamp
from sandbox.help_desks.desk import API_KEY, DeskRoutes, DeskSandbox
from sandbox.help_desks.records import Message, Person, Status, Ticket

LISTS_PER_MINUTE = 20
"""Of tickets, on the Growth plan."""

_CODES: dict[Status, int] = {"open": 2, "pending": 3, "solved": 4, "deleted": 2}
_SETTABLE: dict[int, Status] = {2: "open", 3: "pending", 4: "solved", 5: "solved"}


def _agent(person: Person) -> Json:
    return {"id": person.id, "contact": {"email": person.email}}


def _files(message: Message) -> list[Json]:
    return [{"id": f.id, "name": f.name, "attachment_url": f.url} for f in message.files]


def _listed(ticket: Ticket) -> Json:
    return {
        "id": int(ticket.id),
        "subject": ticket.subject,
        "status": _CODES[ticket.status],
        "source": 1,
        "spam": False,
        "requester_id": ticket.requester.id,
        "responder_id": ticket.assignee and ticket.assignee.id,
        "tags": ticket.tags,
        "custom_fields": ticket.fields,
        "created_at": timestamp(ticket.created_at),
        "updated_at": timestamp(ticket.updated_at),
    }


def _conversation(message: Message) -> Json:
    return {
        "id": message.id,
        "user_id": message.author.id,
        "incoming": not message.author.agent,
        "private": not message.public,
        "body": message.html,
        "body_text": message.text,
        "attachments": _files(message),
        "created_at": timestamp(message.at),
    }


class FreshdeskSandbox(DeskSandbox):
    kind = "freshdesk"
    credentials = {"subdomain": "acme", "api_key": API_KEY}
    _listed_at: Sequence[int] = ()

    def _routes(self) -> DeskRoutes:
        return {
            "GET /api/v2/agents": lambda request: Reply.of([_agent(self._bot)]),
            "GET /api/v2/agents/{id}": lambda a: Reply.of(_agent(self._person_by_id(*a.ids))),
            "GET /api/v2/tickets": self._changed_since,
            "GET /api/v2/tickets/{id}": self._one,
            "PUT /api/v2/tickets/{id}": self._update,
            "GET /api/v2/tickets/{id}/conversations": lambda a: self._listing(
                a, [*map(_conversation, self._visible(*a.ids).messages[1:])]
            ),
            "POST /api/v2/tickets/{id}/reply": self._write,
            "POST /api/v2/tickets/{id}/notes": self._write,
            "GET /api/v2/automations/{kind}/rules": lambda a: self._listing(
                a, [h for h in self._hooks.values() if h["automation_type_id"] == int(a.ids[0])]
            ),
            "POST /api/v2/automations/{kind}/rules": self._save_rule,
            "PUT /api/v2/automations/{kind}/rules/{id}": self._save_rule,
        }

    def _admits(self, request: Request) -> bool:
        return request.has_basic(API_KEY, "X")

    def _error(self, status: int) -> Reply:
        return Reply.of({"description": "The request failed", "errors": []}, status)

    def _listing(self, request: Request, items: Sequence[object]) -> Reply:
        request.number("per_page", 30, 100)
        number = request.number("page", 1, 300)
        page, more = self._page(items, str((number - 1) * self._page_size))
        link = f'<{self.url}{request.path}?page={number + 1}>; rel="next"'
        return replace(Reply.of(page), headers={"Link": link} if more else {})

    def _changed_since(self, request: Request) -> Reply:
        since, now = request.moment("updated_since"), self._state.now()
        recent = [at for at in self._listed_at if at > now - 60]
        if len(recent) >= LISTS_PER_MINUTE:
            return replace(self._error(429), headers={"Retry-After": "60"})
        self._listed_at = [*recent, now]
        found = [ticket for ticket in self._all_visible() if ticket.updated_at >= since]
        if request.query.get("order_by") == "updated_at":
            found.sort(key=lambda ticket: ticket.updated_at)
        step = 1 if request.query.get("order_type") == "asc" else -1
        return self._listing(request, [*map(_listed, found[::step])])

    def _one(self, request: Request) -> Reply:
        """Show a ticket, even one that is in the bin."""
        ticket = self._tickets.get(request.ids[0]) or self._visible(*request.ids)
        first = ticket.messages[0]
        shown = _listed(ticket) | {"description": first.html, "attachments": _files(first)}
        if ticket.status == "deleted":
            shown["deleted"] = True
        if request.query.get("include") == "requester":
            shown["requester"] = {
                "id": ticket.requester.id,
                "email": ticket.requester.email or None,
            }
        return Reply.of(shown)

    def _update(self, request: Request) -> Reply:
        ticket = self._visible(*request.ids)
        self._move(ticket, _SETTABLE[request.json()["status"]])
        return Reply.of(_listed(ticket))

    def _write(self, request: Request) -> Reply:
        sent, reply = request.json(), request.route.endswith("reply")
        if reply and "private" in sent:
            raise ValueError
        public = reply or not sent.get("private", True)
        said = self._add_message(
            self._visible(*request.ids), self._bot, sent["body"], public=public
        )
        return Reply.of(_conversation(said), 201)

    def _save_rule(self, request: Request) -> Reply:
        sent, kind = request.json(), int(request.ids[0])
        if ("events" in sent) != (kind == 4) or not sent["conditions"]:
            raise ValueError
        action = sent["actions"][0]
        self.webhook_secret = action["custom_headers"]["X-Refunddesk-Secret"]
        rule = self._register(sent | {"automation_type_id": kind}, action["url"], *request.ids[1:])
        return Reply.of(rule, 200 if request.ids[1:] else 201)
