"""Authenticates API keys, and checks what each may do."""

from base64 import b64decode
from dataclasses import dataclass
from typing import Literal

from sandbox.common.errors import SandboxError

Resource = Literal[
    "charges",
    "payment_intents",
    "refunds",
    "disputes",
    "customers",
    "balance",
    "balance_transactions",
    "events",
    "invoices",
    "credit_notes",
    "subscriptions",
]


@dataclass(frozen=True)
class Grant:
    account: str
    write: bool = True
    hidden: tuple[Resource, ...] = ()
    restricted: bool = False  # so it cannot read the account itself

    def require(self, kinds: set[str], *, write: bool) -> None:
        names = {kind.removeprefix("list of ") for kind in kinds}
        hidden = any(resource.removesuffix("s") in names for resource in self.hidden)
        if hidden or (write and not self.write) or (self.restricted and "account" in names):
            message = f"This key lacks a permission for this request on account '{self.account}'."
            raise SandboxError(message, status=403)


def authenticate(grants: dict[str, Grant], authorization: str) -> Grant:
    """Take a bearer token, or the user name that `curl -u KEY:` sends."""
    scheme, _, key = authorization.partition(" ")
    if scheme.lower() == "basic":
        try:
            key = b64decode(key).decode().partition(":")[0]
        except ValueError:
            key = ""
    if not key:
        raise SandboxError("You did not provide an API key.", status=401)
    if key not in grants:
        # Stripe quotes both ends of the key, which callers must take care not to log.
        raise SandboxError(f"Invalid API Key provided: {key[:8]}********{key[-4:]}", status=401)
    return grants[key]
