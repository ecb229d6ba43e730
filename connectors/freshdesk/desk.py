"""Read and answer Freshdesk's tickets."""

import secrets
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, TypeVar

from pydantic import RootModel

from connectors.connector import Account
from connectors.freshdesk import objects, webhooks
from connectors.freshdesk.settings import Settings
from connectors.help_desk import Status, Ticket
from connectors.http import FixedToken, Reply, basic_token
from connectors.http.objects import utc_text
from connectors.rest_desk.desk import RestDesk
from connectors.rest_desk.markup import to_html
from connectors.rest_desk.objects import as_text

TICKETS = "/api/v2/tickets"

T = TypeVar("T")


def _has_more(reply: Reply) -> bool:
    return 'rel="next"' in reply.headers.get("Link", "")


class FreshdeskHelpDesk(RestDesk[Settings]):
    title = "Freshdesk"
    settings_class = Settings
    _scheme = "Basic"

    def _build_credentials(self, timeout_seconds: float) -> FixedToken:
        return FixedToken(basic_token(self._settings.api_key, "X"))

    def check(self) -> Account:
        """Test the key by listing agents, which only an admin can do and `taggers` needs."""
        self._http.call("GET", "/api/v2/agents", params={"per_page": 1}).require_ok()
        return self._account()

    def _list(self, shape: type[RootModel[list[T]]], path: str, **query: str) -> Iterator[T]:
        def fetch(cursor: str) -> tuple[list[T], str]:
            page = int(cursor or 1)
            reply = self._http.call("GET", path, params={**query, "per_page": 100, "page": page})
            return reply.expect(shape).root, str(page + 1) if _has_more(reply) else ""

        return self._pages(fetch)

    def read(self, ticket_id: str) -> Ticket:
        found = self._ticket(objects.Ticket, TICKETS, ticket_id, include="requester")
        if found.deleted or found.spam:
            raise self._gone()
        later = self._list(objects.Conversations, f"{TICKETS}/{found.id}/conversations")
        return Ticket(
            id=found.id,
            url=f"{self._settings.site}/a/tickets/{found.id}",
            status=objects.STATUSES.get(found.status, Status.OPEN),
            updated_at=found.updated_at,
            subject=found.subject,
            email=found.requester.email.lower(),
            tags=frozenset(tag.lower() for tag in found.tags),
            fields=as_text(found.custom_fields),
            messages=(found.opening(), *(each.message(found.requester_id) for each in later)),
            assignee=found.responder_id,
        )

    def tagged(self, since: datetime) -> Iterator[tuple[str, datetime]]:
        def fetch(cursor: str) -> tuple[Iterable[tuple[str, datetime]], str]:
            found, following = self.tagged_page(since, cursor)
            return found.items(), following

        return iter(dict(self._pages(fetch)).items())

    def tagged_page(self, since: datetime, cursor: str) -> tuple[dict[str, datetime], str]:
        """List all that changed, oldest first. Search filters by tag, but lags and stops at 300.

        The cursor is a time, since pages shift as tickets change. It counts pages only within
        one second, in which a bulk update can fill many.
        """
        start, page = cursor.split() if cursor else (utc_text(since), "1")
        order = {"order_by": "updated_at", "order_type": "asc", "per_page": "100", "page": page}
        reply = self._http.call("GET", TICKETS, params={"updated_since": start, **order})
        tickets = reply.expect(objects.Tickets).root
        found = {t.id: t.updated_at for t in tickets if self.rules.tag in map(str.lower, t.tags)}
        if not (tickets and _has_more(reply)):
            return found, ""
        last = utc_text(tickets[-1].updated_at)
        return found, f"{last} 1" if last > start else f"{start} {int(page) + 1}"

    def taggers(self, ticket: Ticket) -> set[str]:
        """Return the addresses of the ticket's agents, as Freshdesk does not say who tagged it."""
        return self._addresses(
            ticket.handlers,
            lambda id: self._http.get(objects.Agent, f"/api/v2/agents/{id}").contact.email,
        )

    def post(self, ticket: Ticket, text: str, *, public: bool) -> None:
        kind, more = ("reply", {}) if public else ("notes", {"private": True})
        body = {"body": to_html(text), **more}
        self._write("POST", f"{TICKETS}/{ticket.id}/{kind}", body, what="the message")

    def set_status(self, ticket: Ticket, status: Status) -> None:
        what = f"to make the ticket {status}; a required field may be empty"
        self._write("PUT", f"{TICKETS}/{ticket.id}", {"status": objects.CODES[status]}, what=what)

    def register_webhook(self, url: str) -> dict[str, Any]:
        """Add our automation rules last, so that they keep none of the account's from running."""
        secret = self._settings.webhook_secret or secrets.token_urlsafe(32)
        for kind in (webhooks.ON_CREATION, webhooks.ON_UPDATE):
            method, path = "POST", f"/api/v2/automations/{kind}/rules"
            for known in self._list(objects.Rules, path):
                if any(action.get("url") == url for action in known.actions):
                    method, path = "PUT", f"{path}/{known.id}"
                    break
            wanted = webhooks.rule(kind, url, tag=self.rules.tag, secret=secret)
            self._write(method, path, wanted, what="the automation rule; its tag may not exist yet")
        return {"webhook_secret": secret}
