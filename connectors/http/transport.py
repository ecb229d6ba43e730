"""Open connections that make one request for one call, under `core.network`'s address rule."""

import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from ssl import SSLCertVerificationError
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.utils import select_proxy
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import (
    ConnectTimeoutError,
    MaxRetryError,
    NewConnectionError,
    ProxyError,
    SSLError,
)

from core import bulkhead, network

CONNECT_SECONDS = 5
POOL_SIZE = 128
MAX_REPLY_BYTES = 8 * 1024 * 1024

_reach: ContextVar[network.AddressPolicy] = ContextVar("reach")


class NotCalled(requests.ConnectionError):
    """We chose not to make the call. The message says why, and is fit to show."""


class ReplyTooLong(requests.ConnectionError):
    pass


def is_loopback(url: str) -> bool:
    return network.is_loopback(urlsplit(url).hostname or "")


@contextmanager
def bind_reach(reach: network.AddressPolicy) -> Iterator[None]:
    """Bind each session that is opened in the block to `reach`, whichever connector opens it."""
    token = _reach.set(reach)
    try:
        yield
    finally:
        _reach.reset(token)


def current_reach() -> network.AddressPolicy:
    """Return the bound reach. With none, a program built the connector, and is the operator."""
    return _reach.get(network.AddressPolicy(by_operator=True))


class _Connection(HTTPConnection):
    scheme = "http"

    def __init__(self, *args: Any, reach: network.AddressPolicy, **options: Any) -> None:
        super().__init__(*args, **options)
        self._reach = reach

    def _new_conn(self) -> socket.socket:
        """Connect to an allowed address. urllib3 has no public way to choose among a name's."""
        url = network.Url(self.scheme, self.host, self.port, "/", "")
        try:
            seconds = self.timeout if isinstance(self.timeout, int | float) else CONNECT_SECONDS
            connected = network.connect(url, self._reach, time.monotonic() + seconds)
        except OSError as error:
            raise NewConnectionError(self, type(error).__name__) from error
        connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connected


class _SecureConnection(_Connection, HTTPSConnection):
    scheme = "https"


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


class _Adapter(HTTPAdapter):
    def __init__(self, reach: network.AddressPolicy) -> None:
        super().__init__(pool_maxsize=POOL_SIZE, max_retries=0)
        self.poolmanager.pool_classes_by_scheme = {
            "http": partial(_Pool, reach=reach),
            "https": partial(_SecurePool, reach=reach),
        }


class _Session(requests.Session):
    def __init__(self, reach: network.AddressPolicy) -> None:
        super().__init__()
        self._reach = reach
        for scheme in ("https://", "http://"):
            self.mount(scheme, _Adapter(reach))

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Follow no redirect, since that would send the secret elsewhere."""

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        address = request.url or ""
        try:
            with waiting_on(address):
                if select_proxy(address, options.get("proxies")):
                    self._judge_for_proxy(address)
                return super().send(request, **options)
        except network.Unreachable as refusal:
            raise NotCalled(refusal.message) from None

    def _judge_for_proxy(self, address: str) -> None:
        """Apply the address rule before a proxy connects, unless only it can resolve the name."""
        parts = urlsplit(address)
        port = parts.port or network.PORTS[parts.scheme]
        url = network.Url(parts.scheme, parts.hostname or "", port, "/", "")
        with suppress(OSError):
            network.allowed_addresses(url, self._reach, time.monotonic() + CONNECT_SECONDS)


def open_session(*, local: bool) -> requests.Session:
    """Open one pool for all threads, so that a short-lived thread finds an open connection."""
    session = _Session(current_reach())
    session.trust_env = not local  # a proxy cannot reach this machine's loopback
    session.auth = lambda request: request  # or a .netrc file would replace our token
    return session


@contextmanager
def waiting_on(address: str) -> Iterator[None]:
    """Count the block as a wait on the server at `address`, or raise `NotCalled`."""
    server = urlsplit(address).netloc
    try:
        with bulkhead.waiting_on(server):
            yield
    except bulkhead.Stalled:
        raise NotCalled(f"{server} {network.STALLED}.") from None


def read_body(response: requests.Response, deadline: float) -> bytes:
    """Read a streamed reply, within its size and its time."""
    body = bytearray()
    while chunk := response.raw.read1(64 * 1024, decode_content=True):
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise ReplyTooLong
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


def never_connected(error: BaseException | None) -> bool:
    """Say whether a failure of `requests` came before a first byte could be sent."""
    if isinstance(error, NotCalled):
        return True
    wrapped = error.args[0] if error and error.args else None
    reason: object = wrapped.reason if isinstance(wrapped, MaxRetryError) else None
    if isinstance(reason, ProxyError):
        reason = reason.original_error
    if isinstance(reason, SSLError):
        return any(isinstance(detail, SSLCertVerificationError) for detail in reason.args)
    return isinstance(reason, ConnectTimeoutError)  # refusals and DNS failures are subclasses
