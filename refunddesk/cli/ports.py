"""Takes a port, and works out the address that follows from it."""

import os
import socket

from django.conf import settings

from core.errors import Invalid
from core.network import is_loopback

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # noqa: S104


def listen(host: str, port: int) -> socket.socket:
    """Take the port first, so that a clash is one clear error. It is also our default address."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise Invalid(f"Cannot listen on {host}, port {port}: {error.strerror}") from None
    if not is_loopback(listener.getsockname()[0]):
        settings.EXPOSED, os.environ["REFUNDDESK_EXPOSED"] = True, "1"
    if not os.environ.get("REFUNDDESK_URL"):
        address = local_address(host, listener.getsockname()[1])
        settings.PUBLIC_URL = os.environ["REFUNDDESK_URL"] = address
    return listener


def local_address(host: str, port: int) -> str:
    """Return the URL by which this machine reaches what listens there."""
    host = _LOOPBACK_FOR.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
