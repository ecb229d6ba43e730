"""Read and answer Gorgias's tickets."""

import secrets
from collections.abc import Iterator
from datetime import datetime
from typing import Any, TypeVar

from connectors.connector import Account, Unsupported
from connectors.gorgias import objects, webhooks
from connectors.gorgias.objects import Page
from connectors.gorgias.settings import Settings
from connectors.help_desk import MARKER, Status, Ticket
from connectors.http import FixedToken, basic_token
from connectors.rest_desk.desk import RestDesk
from connectors.rest_desk.markup import to_html
from connectors.rest_desk.objects import as_text

TICKETS, INTEGRATIONS = "/api/tickets", "/api/integrations"

T = TypeVar("T")


class GorgiasHelpDesk(RestDesk[Settings]):
    title = "Gorgias"
    settings_class = Settings
    _scheme = "Basic"
    _private_files = "/api/attachment/download"

    def _build_credentials(self, timeout_seconds: float) -> FixedToken:
        return FixedToken(basic_token(self._settings.email, self._settings.api_key))

    def check(self) -> Account:
        self._http.get(Page[objects.Integration], INTEGRATIONS, limit=1)
        return self._account()

    def _list(self, shape: type[Page[T]], path: str, **query: str) -> Iterator[T]:
        def fetch(cursor: str) -> tuple[list[T], str]:
            page = self._http.get(shape, path, **query, limit=100, cursor=cursor or None)
            return page.data, page.meta.next_cursor

        return self._pages(fetch)

    def read(self, ticket_id: str) -> Ticket:
        with_fields = {"relationships": "custom_fields"} if self.rules.fields else {}
        found = self._ticket(objects.Ticket, TICKETS, ticket_id, **with_fields)
        if found.spam or found.trashed_datetime:
            raise self._gone()
        oldest_first = {"ticket_id": found.id, "order_by": "created_datetime:asc"}
        messages = list(self._list(Page[objects.Message], "/api/messages", **oldest_first))
        written_to = (to.address for m in messages if not m.from_agent for to in m.source.to)
        return Ticket(
            id=found.id,
            url=f"{self._settings.site}/app/ticket/{found.id}",
            status=Status.SOLVED if found.status == "closed" else Status.OPEN,
            updated_at=found.changed_at,
            subject=found.subject,
            email=found.customer.email.lower(),
            tags=frozenset(tag.name.lower() for tag in found.tags),
            fields=as_text({id: field.value for id, field in found.custom_fields.items()}),
            messages=tuple(
                m.message(found.customer.id, api=self._settings.api_url) for m in messages
            ),
            locale=found.language,
            assignee=found.assignee_user.id,
            route={"written_to": " ".join(written_to).lower()},
        )

    def tagged(self, since: datetime) -> Iterator[tuple[str, datetime]]:
        """List tagged tickets by update and by creation, as one never updated may sort anywhere."""
        found = {}
        for field in ("updated_datetime", "created_datetime"):
            for ticket in self._list(Page[objects.Ticket], TICKETS, order_by=f"{field}:desc"):
                if (at := getattr(ticket, field)) and at < since:
                    break
                if any(tag.name.lower() == self.rules.tag for tag in ticket.tags):
                    found[ticket.id] = ticket.changed_at
        return ((id, at) for id, at in found.items() if at >= since)

    def _taggings(self, ticket: Ticket) -> list[objects.Event]:
        about = {"object_type": "Ticket", "object_id": ticket.id, "types": "ticket-tags-added"}
        return list(self._list(Page[objects.Event], "/api/events", **about))

    def tagged_by_agent(self, ticket: Ticket) -> bool:
        """Say whether an agent added any tag, and so saw ours and left it. A rule has no user."""
        return any(event.user_id for event in self._taggings(ticket))

    def taggers(self, ticket: Ticket) -> set[str]:
        """Return the addresses of whoever added any tag, as the events may not say which."""
        events = self._taggings(ticket)
        return self._addresses(
            {event.user_id for event in events} - {""} if events else ticket.handlers,
            lambda id: self._http.get(objects.Person, f"/api/users/{id}").email,
        )

    def post(self, ticket: Ticket, text: str, *, public: bool) -> None:
        message = {
            "channel": "internal-note",
            "via": "api",
            "from_agent": True,
            "public": public,
            "sender": {"email": self._settings.email},
            "body_text": text,
            "body_html": to_html(text),
            "external_id": next(iter(MARKER.findall(text)), None),
            **(self._envelope(ticket) if public else {}),
        }
        self._write("POST", f"{TICKETS}/{ticket.id}/messages", message, what="the message")

    def _envelope(self, ticket: Ticket) -> dict[str, object]:
        """Address a reply from the mailbox that the customer wrote to, or else from the first."""
        mailboxes = [
            each.meta.address.lower()
            for each in self._list(Page[objects.Integration], INTEGRATIONS)
            if each.type in objects.MAILBOXES and each.meta.address
            if not each.deactivated_datetime
        ]
        if not (mailboxes and ticket.email):
            raise Unsupported("A reply needs a mailbox in Gorgias, and the customer's address.")
        known = ticket.route["written_to"].split()
        sender = next((address for address in mailboxes if address in known), mailboxes[0])
        return {
            "channel": "email",
            "receiver": {"email": ticket.email},
            "source": {
                "type": "email",
                "from": {"address": sender},
                "to": [{"address": ticket.email}],
            },
        }

    def set_status(self, ticket: Ticket, status: Status) -> None:
        """Close or open the ticket. Gorgias has no pending state, so such a ticket stays open."""
        change = {"status": "closed" if status == Status.SOLVED else "open"}
        self._write("PUT", f"{TICKETS}/{ticket.id}", change, what=f"to make the ticket {status}")

    def register_webhook(self, url: str) -> dict[str, Any]:
        secret = self._settings.webhook_secret or secrets.token_urlsafe(32)
        wanted, what = webhooks.integration(url, secret=secret), "the HTTP integration"
        listed = self._list(Page[objects.Integration], INTEGRATIONS, type="http")
        if known := next((each for each in listed if each.http.url == url), None):
            revived = wanted | {"deactivated_datetime": None}
            self._write("PUT", f"{INTEGRATIONS}/{known.id}", revived, what=what)
        else:
            self._write("POST", INTEGRATIONS, wanted | {"type": "http"}, what=what)
        return {"webhook_secret": secret}
