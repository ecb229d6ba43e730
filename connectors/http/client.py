"""Call one provider's API, and tell what each way of failing says about the money.

No message quotes a reply or an exception, since either can hold a secret.
"""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import urllib3
from pydantic import BaseModel

from connectors.connector import (
    BadKey,
    ConnectorError,
    NotFound,
    NotPermitted,
    Throttled,
    Unreachable,
    Unsupported,
)
from connectors.gateway import Deferred, Outcome, Unknown
from connectors.http.error_codes import codes_in, printable
from connectors.http.pause import NotYet, Pause
from connectors.http.tokens import Credentials
from connectors.http.transport import (
    CONNECT_SECONDS,
    NotCalled,
    ReplyTooLong,
    is_loopback,
    never_connected,
    open_session,
    read_body,
    waiting_on,
)

M = TypeVar("M", bound=BaseModel)


class NotSent(Unreachable):
    """Not a byte of the request left."""


@dataclass(frozen=True)
class Reply:
    title: str
    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    def parse(self, shape: type[M]) -> M:
        """Read the body as `shape`, whatever the status."""
        try:
            return shape.model_validate_json(self.body)
        except ValueError:
            raise Unreachable(f"{self.title}'s reply could not be read.") from None

    def expect(self, shape: type[M]) -> M:
        self.require_ok()
        return self.parse(shape)

    def require_ok(self) -> None:
        if not self.ok:
            raise self.error()

    def require_accepted(self, what: str, *, refusals: Collection[int]) -> None:
        """Raise `Unsupported` for a status in `refusals`, and otherwise act as `require_ok`."""
        if self.status in refusals:
            raise Unsupported(f"{self.title} refused {what} (HTTP {self.status}).")
        self.require_ok()

    def error(self) -> ConnectorError:
        match self.status:
            case 401:
                return BadKey(f"{self.title} does not accept the credentials.")
            case 403:
                return NotPermitted(f"The {self.title} credentials lack a permission for this.")
            case 404:
                return NotFound(f"{self.title} has no such record.")
            case 429:
                return Throttled(f"{self.title} asked us to slow down.")
        return Unreachable(f"{self.title} answered with HTTP {self.status}.")


class Http:
    """Calls one API, and is safe to share between threads. `options` are `requests.request`'s."""

    def __init__(
        self,
        title: str,
        base_url: str,
        *,
        timeout_seconds: float,
        wait_turn: Callable[[], None] = lambda: None,
        credentials: Credentials | None = None,
        token_header: tuple[str, str] = ("Authorization", "Bearer {}"),
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self._title, self._base_url = title, base_url
        self._timeout_seconds = timeout_seconds
        self._wait_turn = wait_turn
        self._credentials, self._token_header = credentials, token_header
        self._session = open_session(local=is_loopback(base_url))
        self._session.headers.update({"Accept": "application/json", **(headers or {})})
        self._pause = Pause(title)

    def get(self, shape: type[M], path: str, **query: object) -> M:
        return self.call("GET", path, params=query).expect(shape)

    def call(self, method: str, path: str, **options: Any) -> Reply:
        """Make a paced request that moves no money. Only an expired token sends it twice."""
        for _ in range(2):
            self._wait_turn()
            token = self._token()
            reply = self._exchange(method, path, token, options)
            if not self._token_lapsed(reply, token):
                break
        return reply

    def sign_in(self, path: str, *, refusals: Mapping[int, str], **options: Any) -> Reply:
        """Ask a token endpoint. `refusals` has what to say for each status that means a bad key."""
        reply = self.call("POST", path, **options)
        if reply.status in refusals:
            raise BadKey(refusals[reply.status])
        if reply.status == 404:  # which must not pass for a record that does not exist
            raise Unreachable(f"There is no {self._title} account at this address.")
        return reply

    def write(self, path: str, interpret: Callable[[Reply], Outcome], **options: Any) -> Outcome:
        """POST exactly once. `interpret` gets each 2xx or 4xx whose meaning is the gateway's own.

        If it raises, the outcome is unknown.
        """
        deadline = time.monotonic() + self._timeout_seconds
        try:
            token = self._token()
        except ConnectorError as error:
            return Deferred(error)
        if time.monotonic() > deadline:  # the caller's lease allows two timeouts in all
            return Deferred(Unreachable("No access token came in time."))
        try:
            reply = self._exchange("POST", path, token, options)
            if self._token_lapsed(reply, token):
                return Deferred(Unreachable(f"{self._title}'s access token had expired."))
            return self._outcome(reply, interpret)
        except (NotSent, NotYet) as error:
            return Deferred(error)
        except ConnectorError as error:
            return Unknown(str(error))

    def _outcome(self, reply: Reply, interpret: Callable[[Reply], Outcome]) -> Outcome:
        if reply.status in (401, 429):
            return Deferred(reply.error())
        if reply.status == 408 or reply.status // 100 not in (2, 4):
            codes = codes_in(reply.body)
            named = f" Its code is {printable(*codes)}." if codes else ""
            return Unknown(f"{reply.error()}{named}")
        try:
            return interpret(reply)
        except (ConnectorError, ValueError, LookupError):
            return Unknown(f"{self._title}'s reply (HTTP {reply.status}) could not be read.")

    def _token(self) -> str:
        return self._credentials.token() if self._credentials else ""

    def _token_lapsed(self, reply: Reply, token: str) -> bool:
        return bool(reply.status == 401 and self._credentials and self._credentials.discard(token))

    def _exchange(self, method: str, path: str, token: str, options: Mapping[str, Any]) -> Reply:
        self._pause.require_over()
        name, form = self._token_header
        headers = {**options.get("headers", {}), **({name: form.format(token)} if token else {})}
        seconds = self._timeout_seconds
        timeout = urllib3.Timeout(total=seconds, connect=min(CONNECT_SECONDS, seconds))
        fixed = {"headers": headers, "timeout": timeout, "stream": True}
        address, deadline = self._base_url + path, time.monotonic() + seconds
        try:
            with (
                waiting_on(address),
                self._session.request(method, address, **{**options, **fixed}) as response,
            ):
                body = read_body(response, deadline)
        except NotCalled as refusal:
            raise NotSent(str(refusal)) from None
        except ReplyTooLong:
            raise Unreachable(f"{self._title}'s reply is too long.") from None
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            if never_connected(error):
                raise NotSent(f"No connection to {self._title} could be opened.") from None
            raise Unreachable(f"The connection to {self._title} failed or timed out.") from None
        if response.status_code == 429:
            self._pause.start(response.headers.get("Retry-After", ""))
        return Reply(self._title, response.status_code, response.headers, body)
