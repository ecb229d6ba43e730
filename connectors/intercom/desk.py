"""Read and answer Intercom's conversations."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from urllib.parse import quote

from connectors.connector import Account, NotFound
from connectors.help_desk import Status, Ticket
from connectors.http import FixedToken
from connectors.intercom import objects, webhooks
from connectors.intercom.settings import Settings
from connectors.rest_desk.desk import RestDesk
from connectors.rest_desk.markup import to_html, to_text
from connectors.rest_desk.objects import as_text

API_VERSION = "2.16"
CONVERSATIONS = "/conversations"
SNOOZE_SECONDS = 14 * 24 * 3600
"""Intercom has no pending state, and a snooze needs an end."""


class IntercomHelpDesk(RestDesk[Settings]):
    title = "Intercom"
    settings_class = Settings
    _headers = {"Intercom-Version": API_VERSION}

    def _build_credentials(self, timeout_seconds: float) -> FixedToken:
        return FixedToken(self._settings.access_token)

    @cached_property
    def _me(self) -> objects.Me:
        return self._http.get(objects.Me, "/me")

    @property
    def _as_admin(self) -> dict[str, str]:
        return {"type": "admin", "admin_id": self._settings.admin_id or self._me.id}

    def check(self) -> Account:
        return Account(name=self._http.get(objects.Me, "/me").app.id_code, live=self._settings.live)

    def read(self, ticket_id: str) -> Ticket:
        found = self._ticket(objects.Conversation, CONVERSATIONS, ticket_id)
        contact, inbox = self._contact(found.contact_id), self._me.app.id_code
        parts = [found.source, *found.conversation_parts.conversation_parts]
        ours = [tag for tag in found.tags.tags if tag.name.lower() == self.rules.tag]
        tagger = ours[0].applied_by if ours else objects.Reference()
        diverted = any(to.email.lower() != contact.email.lower() for to in found.source.reply_to)
        return Ticket(
            id=found.id,
            url=f"{self._settings.site}/a/inbox/{inbox}/inbox/conversation/{found.id}",
            status=objects.STATUSES.get(found.state, Status.OPEN),
            updated_at=found.changed_at,
            subject=found.title or to_text(found.source.subject),
            email=contact.email.lower(),
            tags=frozenset(tag.name.lower() for tag in found.tags.tags),
            fields=as_text(found.custom_attributes),
            messages=tuple(
                part.message(
                    found.contact_id, found.created_at, by_email=found.source.type == "email"
                )
                for part in parts
                if part.body or part.attachments
            ),
            locale=contact.language_override or contact.browser_language,
            assignee="" if found.admin_assignee_id == "0" else found.admin_assignee_id,
            anonymous=diverted or (contact.role != "user" and found.source.type != "email"),
            route={"tagger": tagger.id, "tagger_type": tagger.type},
        )

    def _contact(self, contact_id: str) -> objects.Contact:
        """Read a contact, following a merge. One that was deleted has no address."""
        if contact_id:
            reply = self._http.call("GET", f"/contacts/{quote(contact_id, safe='')}")
            merged = re.search(r"</contacts/([\w-]+)>", reply.headers.get("Link", ""))
            if reply.status == 410 and merged:
                reply = self._http.call("GET", f"/contacts/{merged[1]}")
            if reply.status not in (404, 410):
                return reply.expect(objects.Contact)
        return objects.Contact()

    def tagged(self, since: datetime) -> Iterator[tuple[str, datetime]]:
        """List tagged conversations. All unclosed ones are read, as a tag may keep `updated_at`."""
        known = self._http.get(objects.Tags, "/tags").data
        if not (ids := [tag.id for tag in known if tag.name.lower() == self.rules.tag]):
            return
        either = [
            {"field": "state", "operator": "!=", "value": "closed"},
            {"field": "updated_at", "operator": ">", "value": int(since.timestamp()) - 1},
        ]
        wanted = [
            {"field": "tag_ids", "operator": "IN", "value": ids},
            {"operator": "OR", "value": either},
        ]

        def fetch(cursor: str) -> tuple[list[objects.Conversation], str]:
            paging = {"per_page": 150, **({"starting_after": cursor} if cursor else {})}
            search = {"query": {"operator": "AND", "value": wanted}, "pagination": paging}
            reply = self._http.call("POST", f"{CONVERSATIONS}/search", json=search)
            page = reply.expect(objects.Found)
            return page.conversations, page.pages.next.starting_after

        yield from ((c.id, c.changed_at) for c in self._pages(fetch) if c.changed_at >= since)

    def tagged_by_agent(self, ticket: Ticket) -> bool:
        return bool(ticket.route["tagger"]) and ticket.route["tagger_type"] == "admin"

    def taggers(self, ticket: Ticket) -> set[str]:
        """Return the address of who applied the tag, or if Intercom omits that, of the handlers."""
        return self._addresses(
            [ticket.route["tagger"]] if ticket.route["tagger"] else ticket.handlers,
            lambda id: self._http.get(objects.Address, f"/admins/{quote(id, safe='')}").email,
        )

    def post(self, ticket: Ticket, text: str, *, public: bool) -> Status | None:
        """Post, and report a reopening that we caused. One that the customer just caused stands."""
        reply = {"message_type": "comment" if public else "note", "body": to_html(text)}
        path = f"{CONVERSATIONS}/{ticket.id}/reply"
        answer = self._write("POST", path, reply | self._as_admin, what="the message")
        after, known = answer.parse(objects.Conversation), {each.id for each in ticket.messages}
        parts = after.conversation_parts.conversation_parts
        if any(p.body and p.id not in known and p.author.id == after.contact_id for p in parts):
            return None
        status = objects.STATUSES.get(after.state, Status.OPEN)
        return status if status != ticket.status else None

    def set_status(self, ticket: Ticket, status: Status) -> None:
        own = self._settings
        if state := {Status.SOLVED: own.solved_state, Status.OPEN: own.open_state}.get(status):
            with suppress(NotFound):  # it is a conversation alone
                change = {"ticket_state_id": state}
                self._write("PUT", f"/tickets/{ticket.id}", change, what="the ticket's state")
        admin = {"admin_id": self._as_admin["admin_id"]}
        parts: dict[Status, dict[str, object]] = {
            Status.OPEN: {"message_type": "open"},
            Status.PENDING: {
                "message_type": "snoozed",
                "snoozed_until": int(time.time()) + SNOOZE_SECONDS,
            },
            Status.SOLVED: {"message_type": "close", "type": "admin"},
        }
        what = f"to make the conversation {status}"
        self._write("POST", f"{CONVERSATIONS}/{ticket.id}/parts", parts[status] | admin, what=what)

    def ticket_in_webhook(self, body: bytes, headers: Mapping[str, str]) -> str:
        return webhooks.read_event(self._settings.webhook_secret, body, headers)
