"""Zendesk Support's API, as far as the connector calls it."""

import hmac
import json
from base64 import b64encode
from collections.abc import Sequence
from datetime import datetime

from sandbox.common.messages import Json, Reply, Request, timestamp
from sandbox.common.pipeline import Call
from sandbox.common.webhooks import Event, SignedEvent
from sandbox.help_desks.desk import API_KEY, DeskRoutes, DeskSandbox
from sandbox.help_desks.records import Message, Person, Status, Ticket

CLIENT_ID = "refunddesk"

_SETTABLE: dict[str, Status] = {"open": "open", "pending": "pending", "solved": "solved"}
_EVENTS = {
    "created": "created",
    "tagged": "tags_changed",
    "message": "comment_added",
    "status": "status_changed",
    "field": "custom_field_changed",
}


def _page(ticket: Ticket) -> str:
    said = (
        f"{each.author.email}{'' if each.public else ' (private note)'}:\n{each.text}"
        for each in ticket.messages
    )
    title = f"Ticket {ticket.id} in the Zendesk simulator: {ticket.subject} ({ticket.status})"
    return "\n\n".join([title, *said])


def _user(person: Person) -> Json:
    role = "admin" if person.agent else "end-user"
    return {"id": person.id, "email": person.email or None, "role": role, "locale": "en-US"}


def _ticket(ticket: Ticket) -> Json:
    source: Json = (
        {"from": {"ticket_id": int(ticket.continues)}, "rel": "follow_up"}
        if ticket.continues
        else {"from": {}, "rel": None}
    )
    return {
        "id": int(ticket.id),
        "external_id": ticket.external_id or None,
        "subject": ticket.subject,
        "status": "closed" if ticket.status == "locked" else ticket.status,
        "requester_id": ticket.requester.id,
        "assignee_id": ticket.assignee and ticket.assignee.id,
        "tags": ticket.tags,
        "custom_fields": [{"id": int(id), "value": value} for id, value in ticket.fields.items()],
        "via": {"channel": "native_messaging" if ticket.chat else "email", "source": source},
        "from_messaging_channel": ticket.chat,
        "created_at": timestamp(ticket.created_at),
        "updated_at": timestamp(ticket.updated_at),
    }


def _comment(message: Message, flags: list[int]) -> Json:
    return {
        "id": message.id,
        "type": "Comment",
        "author_id": message.author.id,
        "public": message.public,
        "body": message.text,
        "html_body": f'<div class="zd-comment">{message.html}</div>',
        "attachments": [
            {"id": file.id, "file_name": file.name, "content_url": file.url}
            for file in message.files
        ],
        "via": {"channel": "api" if message.by_api else "email"},
        "metadata": {"system": {}, **({"flags": flags} if flags else {})},
        "created_at": timestamp(message.at),
    }


def _logged(message: Message) -> Json:
    speaker = "agent" if message.author.agent else "user"
    said = {"type": "text", "text": message.text}
    if message.files:
        said |= {"type": "image", "media_url": message.files[0].url}
    return {
        "id": f"01LOG{message.id}",
        "type": "Messaging::ConversationMessage" if message.by_chat else "Comment",
        "author": {"type": speaker, "zen:support:user_id": message.author.id},
        "content": said if message.by_chat else {"type": "html", "body": message.html},
        "attachments": [],
        "metadata": {} if message.by_chat else {"public": message.public},
        "created_at": timestamp(message.at),
    }


class ZendeskSandbox(DeskSandbox):
    kind = "zendesk"
    credentials = {"subdomain": "acme", "client_id": CLIENT_ID, "client_secret": API_KEY}
    refusal_status = 422

    def _route(self, request: Request) -> Call:
        """Answer a ticket's link with its text, in place of the agents' page."""
        if ticket := self._tickets.get(request.path.removeprefix("/agent/tickets/")):
            text = Reply(200, _page(ticket).encode(), content_type="text/plain; charset=utf-8")
            return Call.exempt("GET /agent/tickets/{id}", text)
        return super()._route(request)

    def _routes(self) -> DeskRoutes:
        return {
            "POST /oauth/tokens": self._sign_in,
            "GET /api/v2/users/me": lambda request: Reply.of({"user": _user(self._bot)}),
            "GET /api/v2/users/{id}": lambda a: Reply.of(
                {"user": _user(self._person_by_id(*a.ids))}
            ),
            "GET /api/v2/tickets": self._by_external_id,
            "POST /api/v2/tickets": self._create_follow_up,
            "GET /api/v2/tickets/{id}": lambda a: Reply.of(
                {"ticket": _ticket(self._visible(*a.ids))}
            ),
            "PUT /api/v2/tickets/{id}": self._update,
            "GET /api/v2/tickets/{id}/comments": self._comments,
            "GET /api/v2/tickets/{id}/conversation_log": lambda a: self._listing(
                a, "events", [*map(_logged, self._visible(*a.ids).messages)]
            ),
            "GET /api/v2/tickets/{id}/audits": self._audits,
            "GET /api/v2/search/export": self._search,
            "GET /api/v2/webhooks": lambda a: self._listing(a, "webhooks", [*self._hooks.values()]),
            "POST /api/v2/webhooks": self._save_webhook,
            "PUT /api/v2/webhooks/{id}": self._save_webhook,
            "GET /api/v2/webhooks/{id}/signing_secret": lambda request: Reply.of(
                {"signing_secret": {"algorithm": "SHA256", "secret": self.webhook_secret}}
            ),
            "GET /attachments/token/{id}/": self._redirect_to_file,
        }

    def _admits(self, request: Request) -> bool:
        """Check the token, which is the key with the time at which it ends."""
        key, _, end = request.headers.get("authorization", "").rpartition(".")
        alive = end.isdecimal() and int(end) > self._state.now()
        return request.path == "/oauth/tokens" or (key == f"Bearer {API_KEY}" and alive)

    def _error(self, status: int) -> Reply:
        names = {401: "invalid_token", 404: "RecordNotFound", 422: "RecordInvalid"}
        return Reply.of({"error": names.get(status, "Error")}, status)

    def _file_address(self, id: int) -> str:
        return f"{self.url}/attachments/token/{id}/?name=file"

    def _sign_in(self, request: Request) -> Reply:
        sent = request.json()
        if (sent["client_id"], sent["client_secret"]) != (CLIENT_ID, API_KEY):
            return Reply.of({"error": "invalid_client"}, 401)
        if sent["grant_type"] != "client_credentials" or not 300 <= sent["expires_in"] <= 172_800:
            return Reply.of({"error": "invalid_request"}, 400)
        token = f"{API_KEY}.{self._state.now() + sent['expires_in']}"
        grant = {"access_token": token, "token_type": "bearer", "expires_in": sent["expires_in"]}
        return Reply.of(grant, 201)

    def _listing(
        self, request: Request, name: str, items: Sequence[object], **more: object
    ) -> Reply:
        request.number("page[size]", 0, 100)
        page, cursor = self._page(items, request.query.get("page[after]"))
        meta = {"has_more": cursor is not None, "after_cursor": cursor or "end"}
        return Reply.of({name: page, "meta": meta, **more})

    def _comments(self, request: Request) -> Reply:
        """List the comments with the users in copy, of whom there are none here."""
        ticket = self._visible(*request.ids)
        diverted = ticket.reply_to.lower() not in ("", ticket.requester.email.lower())
        flags = [3] if ticket.anonymous else [21] if diverted else []
        written = [message for message in ticket.messages if not message.by_chat]
        comments = [_comment(m, [] if place else flags) for place, m in enumerate(written)]
        return self._listing(request, "comments", comments, users=[])

    def _audits(self, request: Request) -> Reply:
        ticket, audits = self._visible(*request.ids), []
        before: list[str] = []
        for tagging in ticket.taggings:
            before = [tag for tag in before if tag != tagging.tag]
            change: Json = {
                "type": "Change",
                "field_name": "tags",
                "previous_value": before,
            }
            before = [*before, tagging.tag]
            # A trigger's change stands in the audit of whoever set it off.
            author = (tagging.by or ticket.requester).id
            change |= {} if tagging.by else {"via": {"channel": "rule"}}
            audits.append({"author_id": author, "events": [change | {"value": before}]})
        return self._listing(request, "audits", audits)

    def _search(self, request: Request) -> Reply:
        tag, updated = request.query["query"].split()
        if request.query["filter[type]"] != "ticket" or not tag.startswith("tags:"):
            raise ValueError
        after = datetime.fromisoformat(updated.removeprefix("updated>")).timestamp()
        indexed = self._state.now() - self._state.listing_lag_seconds
        found = [
            _ticket(ticket)
            for ticket in self._all_visible()
            if tag.removeprefix("tags:") in ticket.tags and after < ticket.updated_at <= indexed
        ]
        return self._listing(request, "results", found)

    def _by_external_id(self, request: Request) -> Reply:
        found = [t for t in self._all_visible() if t.external_id == request.query["external_id"]]
        return Reply.of({"tickets": [*map(_ticket, found)]})

    def _comment_on(self, ticket: Ticket, comment: Json) -> None:
        self._add_message(
            ticket, self._bot, comment["html_body"], public=comment.get("public", True)
        )

    def _create_follow_up(self, request: Request) -> Reply:
        sent = request.json()["ticket"]
        locked = self._visible(str(sent["via_followup_source_id"]))
        if locked.status != "locked":
            raise self._refusal(422)
        ticket = self._follow_up(locked)
        ticket.external_id = sent.get("external_id", "")
        self._comment_on(ticket, sent["comment"])
        return Reply.of({"ticket": _ticket(ticket)}, 201)

    def _update(self, request: Request) -> Reply:
        ticket, sent = self._visible(*request.ids), request.json()["ticket"]
        if ticket.status == "locked" or sent.get("status", "open") not in _SETTABLE:
            raise self._refusal(422)
        if "comment" in sent:
            self._comment_on(ticket, sent["comment"])
        if "status" in sent:
            self._move(ticket, _SETTABLE[sent["status"]])
        return Reply.of({"ticket": _ticket(ticket)})

    def _save_webhook(self, request: Request) -> Reply:
        sent = request.json()["webhook"]
        hook = self._register(sent, sent["endpoint"], *request.ids)
        return Reply(204, b"") if request.ids else Reply.of({"webhook": hook}, 201)

    def _sign(self, event: Event) -> SignedEvent:
        at = timestamp(self._state.now())
        body = json.dumps(
            {
                "id": event.id,
                "type": f"zen:event-type:ticket.{_EVENTS[event.type]}",
                "subject": f"zen:ticket:{event.payment}",
                "time": at,
                "detail": {"id": event.payment},
                "event": {},
            }
        ).encode()
        digest = hmac.digest(self.webhook_secret.encode(), at.encode() + body, "sha256")
        headers = {
            "x-zendesk-webhook-signature": b64encode(digest).decode(),
            "x-zendesk-webhook-signature-timestamp": at,
            "x-zendesk-webhook-invocation-id": event.id,
        }
        return event.signed(body, headers)
