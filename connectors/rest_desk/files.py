"""Download an attachment, and tell a failure that may pass from one that will not."""

from collections.abc import Callable
from urllib.parse import urljoin

from connectors.connector import Unreachable, Unsupported
from core import network
from core.errors import Invalid

MAX_REDIRECTS = 3
MAX_MEGABYTES = 10
MAX_BYTES = MAX_MEGABYTES * 2**20
_UNUSABLE = "Its address cannot be used."

Get = Callable[[network.Url], network.Reply]


def download(address: str, get: Get) -> bytes:
    """Download a file. Each address that it is redirected to goes through `get` again."""
    for _ in range(1 + MAX_REDIRECTS):
        reply = _fetch(address, get)
        if reply.status // 100 != 3 or "location" not in reply.headers:
            break
        try:
            address = urljoin(address, reply.headers["location"])
        except ValueError:
            raise Unsupported(_UNUSABLE) from None
    if reply.status == 429 or reply.status >= 500:
        raise Unreachable(f"The file's server answered with HTTP {reply.status}.")
    if reply.status != 200:
        raise Unsupported(f"Its server answered with HTTP {reply.status}.")
    if len(reply.body) >= MAX_BYTES and not reply.complete:
        raise Unsupported(f"It is over {MAX_MEGABYTES} MB.")
    if not reply.complete:
        raise Unreachable("The file was cut short.")
    return reply.body


def _fetch(address: str, get: Get) -> network.Reply:
    try:
        return get(network.Url.parse(address))
    except Invalid:
        raise Unsupported(_UNUSABLE) from None
    except network.Unreachable as error:
        if error.code == "address_not_allowed":
            raise Unsupported("Its address is not one that we may call.") from None
        raise Unreachable("The file's server could not be reached.") from None
