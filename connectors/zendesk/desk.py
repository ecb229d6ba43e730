"""Read and answer Zendesk's tickets."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from connectors.connector import Account, NotFound, NotPermitted
from connectors.help_desk import Message, Status, Ticket
from connectors.http import Grant, Http, Tokens
from connectors.http.objects import utc_text
from connectors.rest_desk.desk import RestDesk
from connectors.rest_desk.markup import to_html
from connectors.rest_desk.objects import as_text
from connectors.zendesk import objects, webhooks
from connectors.zendesk.settings import Settings

TICKETS, WEBHOOKS = "/api/v2/tickets", "/api/v2/webhooks"
TOKEN_SECONDS = 3600
_REFUSALS = dict.fromkeys(
    (400, 401), "Zendesk does not accept the OAuth client's identifier and secret."
)


class ZendeskHelpDesk(RestDesk[Settings]):
    title = "Zendesk"
    settings_class = Settings
    _private_files = "/attachments"

    def _build_credentials(self, timeout_seconds: float) -> Tokens:
        http = Http(self.title, self._settings.api_url, timeout_seconds=timeout_seconds)
        request = {
            "grant_type": "client_credentials",
            "client_id": self._settings.client_id,
            "client_secret": self._settings.client_secret,
            "scope": "read write",
            "expires_in": TOKEN_SECONDS,
        }
        return Tokens(
            lambda: http.sign_in("/oauth/tokens", refusals=_REFUSALS, json=request).expect(Grant),
            timeout_seconds=timeout_seconds,
        )

    def check(self) -> Account:
        if self._user("me").role not in ("agent", "admin"):
            raise NotPermitted("The Zendesk client does not act as an agent.")
        return self._account()

    def _user(self, user_id: str) -> objects.User:
        return self._http.get(objects.OneUser, f"/api/v2/users/{user_id}").user

    def _list(self, path: str, query: Mapping[str, str] | None = None) -> Iterator[objects.Page]:
        def fetch(cursor: str) -> tuple[list[objects.Page], str]:
            paging = {"page[size]": 100, "page[after]": cursor or None}
            page = self._http.get(objects.Page, path, **(query or {}), **paging)
            return [page], page.meta.after_cursor if page.meta.has_more else ""

        return self._pages(fetch)

    def read(self, ticket_id: str) -> Ticket:
        found = self._ticket(objects.OneTicket, TICKETS, ticket_id).ticket
        requester = self._user(found.requester_id)
        sideloads = {"include": "users", "include_inline_images": "true"}
        pages = list(self._list(f"{TICKETS}/{found.id}/comments", sideloads))
        comments = [comment for page in pages for comment in page.comments]
        end_users = self._end_users(comments, [requester, *(u for p in pages for u in p.users)])
        theirs = (comment for comment in comments if comment.author_id == requester.id)
        source, chat = found.via.source, self._chat(found, requester)
        # Once a chat ends, a comment repeats all of it, with no telling who said what.
        written = [c for c in comments if not (chat and c.via.channel == "chat_transcript")]
        messages = [*chat, *(comment.message(requester, end_users) for comment in written)]
        return Ticket(
            id=found.id,
            url=f"{self._settings.api_url}/agent/tickets/{found.id}",
            status=objects.STATUSES.get(found.status, Status.OPEN),
            updated_at=found.updated_at,
            subject=found.subject,
            email=requester.email.lower(),
            tags=frozenset(tag.lower() for tag in found.tags),
            fields=as_text({field.id: field.value for field in found.custom_fields}),
            messages=tuple(sorted(messages, key=lambda message: message.at)),
            locale=requester.locale,
            assignee=found.assignee_id,
            # A chat takes whatever address its visitor types.
            anonymous=bool(chat) or any(comment.metadata.doubts_author for comment in theirs),
            continues=source.origin.ticket_id if source.rel == "follow_up" else "",
            route={"requester": found.requester_id},
        )

    def _chat(self, ticket: objects.Ticket, requester: objects.User) -> list[Message]:
        """Read what was said by chat or messaging. The log has a rate limit of its own."""
        path = f"{TICKETS}/{ticket.id}/conversation_log"
        with suppress(NotFound):
            pages = self._list(path, {"sort": "created_at"}) if ticket.may_have_chat else ()
            return [e.message(requester) for page in pages for e in page.events if e.is_chat]
        return []

    def _end_users(self, comments: list[objects.Comment], known: list[objects.User]) -> set[str]:
        """Return the ids of end users, looking up authors, as comments bring only those in copy."""
        roles = {"-1": "system"} | {user.id: user.role for user in known}
        for author in sorted({comment.author_id for comment in comments} - roles.keys()):
            with suppress(NotFound):
                roles[author] = self._user(author).role
        return {id for id, role in roles.items() if role == "end-user"}

    def tagged(self, since: datetime) -> Iterator[tuple[str, datetime]]:
        words = f"tags:{self.rules.tag} updated>{utc_text(since - timedelta(seconds=1))}"
        for page in self._list("/api/v2/search/export", {"query": words, "filter[type]": "ticket"}):
            yield from ((ticket.id, ticket.updated_at) for ticket in page.results)

    def _taggings(self, ticket: Ticket) -> list[tuple[objects.Audit, objects.Change]]:
        return [
            (audit, change)
            for page in self._list(f"{TICKETS}/{ticket.id}/audits")
            for audit in page.audits
            for change in audit.events
            if change.adds(self.rules.tag)
        ]

    def tagged_by_agent(self, ticket: Ticket) -> bool:
        return any(
            audit.author_id not in ("-1", ticket.route["requester"])
            and "rule" not in (audit.via.channel, change.via.channel)
            for audit, change in self._taggings(ticket)
        )

    def taggers(self, ticket: Ticket) -> set[str]:
        authors = {audit.author_id for audit, _ in self._taggings(ticket)}
        return self._addresses(authors - {"-1"}, lambda id: self._user(id).email)  # -1 is Zendesk

    def post(self, ticket: Ticket, text: str, *, public: bool) -> None:
        change = {"ticket": {"comment": {"html_body": to_html(text), "public": public}}}
        self._write("PUT", f"{TICKETS}/{ticket.id}", change, what="the comment")

    def set_status(self, ticket: Ticket, status: Status) -> None:
        what = f"to make the ticket {status}; it may lack an assignee or a required field"
        self._write("PUT", f"{TICKETS}/{ticket.id}", {"ticket": {"status": status}}, what=what)

    def continue_locked(self, ticket: Ticket, note: str, *, marker: str) -> None:
        if not self._http.get(objects.Tickets, TICKETS, external_id=marker).tickets:
            follow_up = {
                "via_followup_source_id": int(ticket.id),
                "requester_id": int(ticket.route["requester"]),
                "external_id": marker,
                "comment": {"html_body": to_html(note), "public": False},
            }
            self._write("POST", TICKETS, {"ticket": follow_up}, what="a follow-up ticket")

    def ticket_in_webhook(self, body: bytes, headers: Mapping[str, str]) -> str:
        return webhooks.read_event(self._settings.webhook_secret, body, headers)

    def register_webhook(self, url: str) -> dict[str, Any]:
        listed = (hook for page in self._list(WEBHOOKS) for hook in page.webhooks)
        wanted, what = webhooks.subscription(url), "the webhook, which needs a public https address"
        if hook := next((each for each in listed if each.endpoint == url), None):
            self._write("PUT", f"{WEBHOOKS}/{hook.id}", wanted, what=what)
        else:
            made = self._write("POST", WEBHOOKS, wanted, what=what)
            hook = made.parse(webhooks.OneWebhook).webhook
        signing = self._http.get(webhooks.SigningSecret, f"{WEBHOOKS}/{hook.id}/signing_secret")
        return {"webhook_secret": signing.signing_secret.secret}
