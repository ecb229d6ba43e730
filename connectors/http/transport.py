"""Connections that make one request for one call, to the configured address and no other."""

from ipaddress import ip_address
from ssl import SSLCertVerificationError
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import ConnectTimeoutError, MaxRetryError, ProxyError, SSLError

CONNECT_SECONDS = 5
POOL_SIZE = 64


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """A redirect is just a reply: following it would send the secret elsewhere."""


def open_session(*, local: bool) -> requests.Session:
    """One pool for all threads, so that a short-lived thread still finds an open connection."""
    session = _Session()
    session.trust_env = not local  # a proxy cannot reach this machine's loopback
    session.auth = lambda request: request  # or a .netrc file would replace our token
    for scheme in ("https://", "http://"):
        session.mount(scheme, HTTPAdapter(pool_maxsize=POOL_SIZE, max_retries=0))
    return session


def never_connected(error: BaseException | None) -> bool:
    """True only for failures of `requests` that come before a first byte can be sent."""
    wrapped = error.args[0] if error and error.args else None
    reason: object = wrapped.reason if isinstance(wrapped, MaxRetryError) else None
    if isinstance(reason, ProxyError):
        reason = reason.original_error
    if isinstance(reason, SSLError):
        return any(isinstance(detail, SSLCertVerificationError) for detail in reason.args)
    return isinstance(reason, ConnectTimeoutError)  # refusals and DNS failures are subclasses
