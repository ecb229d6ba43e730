"""Call Stripe's SDK so that one call is one request, to the configured address and no other."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from typing import Any, TypeVar

import requests
import stripe

from connectors.connector import NotFound, NotPermitted, Unreachable, Unsupported
from connectors.gateway import Declined, Deferred
from connectors.http.read_meter import count_read
from connectors.http.transport import CONNECT_SECONDS, is_loopback, open_session, read_body
from connectors.stripe.failures import UNREADABLE, NotServed, read_error, write_outcome
from connectors.stripe.objects import Listing, Object, R, Resource, is_id
from connectors.stripe.settings import Settings

API_VERSION = "2026-12-16.endive"
PAGE_SIZE = 100
MAX_PAGES = 100
_ACCOUNT_ID = re.compile(r"\bacct_[A-Za-z0-9]{1,100}\b")

T = TypeVar("T", bound=Object)


def build_client(settings: Settings, *, timeout_seconds: float) -> stripe.StripeClient:
    stripe.enable_telemetry = False  # the SDK has no switch for one client
    # Below this level the SDK logs Stripe's error messages, which can quote part of a key.
    logging.getLogger("stripe").setLevel(logging.WARNING)
    base = settings.base_url
    return stripe.StripeClient(
        settings.api_key,
        stripe_version=API_VERSION,
        max_network_retries=0,
        base_addresses=(
            {"api": base, "connect": base, "files": base, "meter_events": base} if base else {}
        ),
        http_client=stripe.RequestsClient(
            timeout=(min(CONNECT_SECONDS, timeout_seconds), timeout_seconds),
            session=_session(local=is_loopback(base), timeout_seconds=timeout_seconds),
        ),
    )


def _session(*, local: bool, timeout_seconds: float) -> requests.Session:
    def read_within_limits(response: requests.Response, **_: object) -> None:
        """Read the reply here, since the SDK would read one of any size for any time."""
        with response:
            body = read_body(response, time.monotonic() + timeout_seconds)
        response.raw = BytesIO(body)

    session = open_session(local=local)
    session.hooks["response"].append(read_within_limits)
    return session


class Reader:
    """Makes paced GET requests, and checks the shape of each reply."""

    def __init__(self, client: stripe.StripeClient, wait_turn: Callable[[], None]) -> None:
        self._client = client
        self._wait_turn = wait_turn

    def one(
        self, shape: type[T], collection: str, reference: str, *, expand: str | None = None
    ) -> T:
        """Read an object. `expand` only saves requests, so it is dropped if it is refused."""
        if not is_id(reference):
            raise NotFound("That is not a Stripe id.")
        try:
            found = self._get(
                shape, f"/v1/{collection}/{reference}", {"expand[]": expand} if expand else {}
            )
        except (NotPermitted, NotServed):
            if expand is None:
                raise
            return self.one(shape, collection, reference)
        if getattr(found, "id", reference) != reference:
            raise Unreachable("Stripe answered with another record than was asked for.")
        return found

    def only(self, shape: type[T], name: str) -> T:
        """Read an object of which an account has one."""
        return self._get(shape, f"/v1/{name}", {})

    def page(
        self,
        shape: type[Listing[R]],
        collection: str,
        *,
        cursor: str | None = None,
        since: datetime | None = None,
        until: datetime | None = None,
        expand: str | None = None,
        **filters: Any,
    ) -> Listing[R]:
        """Read a page. `expand` only saves requests, so it is dropped if it is refused."""
        if since:
            filters["created"] = {"gte": max(0, int(since.timestamp()))}
            filters["created"] |= {"lt": int(until.timestamp())} if until else {}
        params = {"limit": PAGE_SIZE, **filters} | ({"starting_after": cursor} if cursor else {})
        if expand:
            expanded: dict[str, Any] = params | {"expand[]": f"data.{expand}"}
            with suppress(NotPermitted, NotServed):
                return self.page(shape, collection, **expanded)
        try:
            page = self._get(shape, f"/v1/{collection}", params)
        except NotFound:
            raise NotServed(f"Stripe could not list {collection.replace('_', ' ')}.") from None
        if page.has_more and (not page.data or page.data[-1].id == params.get("starting_after")):
            raise Unreachable("Stripe's list does not advance.")
        return page

    def all(self, shape: type[Listing[R]], collection: str, **filters: Any) -> Iterator[R]:
        cursor = None
        for _ in range(MAX_PAGES):
            page = self.page(shape, collection, cursor=cursor, **filters)
            yield from page.data
            if not (cursor := page.cursor):
                return
        raise Unreachable("Stripe's list does not end.")

    def _get(self, shape: type[T], path: str, params: dict[str, Any]) -> T:
        self._wait_turn()
        count_read()
        try:
            data = self._client.raw_request("get", path, **params).data
        except Exception as error:  # on a malformed error body the SDK raises whatever it trips on
            raise read_error(error) from None
        try:
            return shape.model_validate(data)
        except ValueError:
            raise Unreachable(UNREADABLE) from None


class Writer:
    """Makes paced writes that move no money. Callers look first, so a retry repeats nothing.

    Unless given one, a request gets a new key, since Stripe replays a 500 for a day.
    """

    def __init__(
        self, client: stripe.StripeClient, wait_turn: Callable[[], None], *, api_key: str
    ) -> None:
        self._client = client
        self._wait_turn = wait_turn
        self._api_key = api_key

    def post(self, shape: type[T], path: str, **params: Any) -> T:
        return self._ask(
            shape, lambda: self._client.raw_request("post", f"/v1/{path}", **params).data
        )

    def delete(self, shape: type[T], path: str, **params: Any) -> T:
        return self._ask(
            shape, lambda: self._client.raw_request("delete", f"/v1/{path}", **params).data
        )

    def upload_evidence(self, name: str, content: bytes) -> str:
        file = BytesIO(content)
        file.name = name
        files = self._client.v1.files
        return self._ask(
            Resource, lambda: files.create({"purpose": "dispute_evidence", "file": file}).to_dict()
        ).id

    def _ask(self, shape: type[T], request: Callable[[], object]) -> T:
        self._wait_turn()
        try:
            return shape.model_validate(request())
        except Exception as error:  # on a malformed error body the SDK raises whatever it trips on
            outcome = write_outcome(error, api_key=self._api_key)
        if isinstance(outcome, Deferred):
            raise outcome.error
        if isinstance(outcome, Declined):
            raise Unsupported(f"Stripe refused it: {outcome.message}")
        if outcome.held_for:  # each retry would ask for another approval
            raise Unsupported(outcome.message)
        raise Unreachable(outcome.message)


def read_account_id(client: stripe.StripeClient) -> str:
    """Return the id of the key's account, or "" from a server that tells none.

    Reading the account takes a permission that refunds do not need. Stripe's refusal names the
    account, so a restricted key needs no more than it had.
    """
    count_read()
    try:
        data = client.raw_request("get", "/v1/account").data
        told = data.get("id") if isinstance(data, dict) else ""
    except stripe.PermissionError as refusal:
        told = refusal.user_message
    except Exception as error:  # on a malformed error body the SDK raises whatever it trips on
        if not isinstance(failure := read_error(error), NotFound | NotServed):
            raise failure from None
        told = ""
    found = _ACCOUNT_ID.search(str(told))
    return found[0] if found else ""
