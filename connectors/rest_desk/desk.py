"""Give the help desks one base class for calls, paging, downloads and webhooks."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import ClassVar, TypeVar

from connectors.connector import Account, NotFound, Unreachable
from connectors.help_desk import Attachment, HelpDesk
from connectors.http import Credentials, Http, Reply, parse_event, require_signature
from connectors.http.client import M
from connectors.http.fields import ConfiguredConnector
from connectors.http.transport import current_reach
from connectors.rest_desk import files
from connectors.rest_desk.objects import TICKET_ID
from connectors.rest_desk.settings import DeskSettings
from connectors.rest_desk.webhooks import SECRET_HEADER, TicketEvent, checked_id
from core import network

MAX_PAGES = 200

P = TypeVar("P")
S = TypeVar("S", bound=DeskSettings)


class RestDesk(ConfiguredConnector[S], HelpDesk):
    _scheme = "Bearer"  # of the Authorization header
    _headers: ClassVar[Mapping[str, str]] = {}
    _private_files = ""  # the path under which files need our key, which is sent nowhere else

    @abstractmethod
    def _build_credentials(self, timeout_seconds: float) -> Credentials: ...

    def _build_clients(self, timeout_seconds: float) -> None:
        self.rules = self._settings.rules
        self._credentials = self._build_credentials(timeout_seconds)
        self._timeout_seconds, self._api_reach = timeout_seconds, current_reach()
        self._http = Http(
            self.title,
            self._settings.api_url,
            timeout_seconds=timeout_seconds,
            wait_turn=self._wait_turn,
            credentials=self._credentials,
            token_header=("Authorization", f"{self._scheme} {{}}"),
            headers=self._headers,
        )

    def _account(self) -> Account:
        return Account(name=self._settings.site.removeprefix("https://"), live=self._settings.live)

    def _ticket(self, shape: type[M], collection: str, ticket_id: str, **query: str) -> M:
        """Fetch a ticket. A 403 means that this agent may not see it, and not a bad key."""
        if re.fullmatch(TICKET_ID, ticket_id):
            reply = self._http.call("GET", f"{collection}/{ticket_id}", params=query)
            if reply.status not in (403, 404):
                return reply.expect(shape)
        raise self._gone()

    def _gone(self) -> NotFound:
        return NotFound(f"{self.title} has no such ticket, or does not let us see it.")

    def _write(self, method: str, path: str, body: object, *, what: str) -> Reply:
        reply = self._http.call(method, path, json=body)
        reply.require_accepted(what, refusals=(400, 403, 405, 422))
        return reply

    def _pages(self, fetch: Callable[[str], tuple[Iterable[P], str]]) -> Iterator[P]:
        """Yield all pages' items. `fetch` takes a cursor, at first "", and also gives the next."""
        cursor = ""
        for _ in range(MAX_PAGES):
            items, cursor = fetch(cursor)
            yield from items
            if not cursor:
                return
        raise Unreachable(f"{self.title}'s list did not end within {MAX_PAGES} pages.")

    def _addresses(self, agents: Iterable[str], look_up: Callable[[str], str]) -> set[str]:
        found = set()
        for agent in sorted(set(agents)):
            with suppress(NotFound):  # a bot, or someone who has left
                found.add(look_up(agent).lower())
        return found - {""}

    def ticket_in_webhook(self, body: bytes, headers: Mapping[str, str]) -> str:
        """Read a webhook that carries the secret in a header. A desk that signs overrides this."""
        given = headers.get(SECRET_HEADER.lower(), "")
        require_signature(given, self._settings.webhook_secret, sign=lambda key: key)
        return checked_id(parse_event(TicketEvent, body).ticket_id)

    def download(self, attachment: Attachment, *, networks: tuple[network.Network, ...]) -> bytes:
        return files.download(attachment.url, partial(self._get_file, networks=networks))

    def _get_file(
        self, url: network.Url, *, networks: tuple[network.Network, ...]
    ) -> network.Reply:
        base, keyed, headers = self._settings.api_url, self._private_files, {}
        if keyed and url.lies_under(network.Url.parse(base + keyed)):
            headers["Authorization"] = f"{self._scheme} {self._credentials.token()}"
        own_file = url.lies_under(network.Url.parse(base))
        return network.call(
            "GET",
            url,
            reach=self._api_reach if own_file else network.AddressPolicy(networks),
            headers=headers,
            seconds=self._timeout_seconds,
            max_bytes=files.MAX_BYTES,
        )
