"""Define what every connector offers, whatever the outside system is for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from core.network import AddressPolicy


@dataclass(frozen=True, kw_only=True)
class Setting:
    """Describes one of a connection's settings to the admin's form."""

    name: str
    label: str
    help: str
    required: bool = False
    secret: bool = False  # never shown again
    number: bool = False  # a whole number; any other is text
    long: bool = False  # text of several lines


@dataclass(frozen=True, kw_only=True)
class Account:
    name: str  # the space within which the system's ids are unique
    live: bool
    id: str = ""  # a gateway account's own, unlike that of any other account, kind or mode


class ConnectorError(Exception):
    """Reports a call that failed. Its message is fit to show and holds no secret."""


class NotFound(ConnectorError):
    pass


class Unsupported(ConnectorError):
    """The system cannot express this, such as an amount finer than its own scale."""


class Unreachable(ConnectorError):
    """Reports an outage, a timeout on a read, or a reply that makes no sense."""


class Throttled(Unreachable):
    pass


class BadKey(ConnectorError):
    """The system does not know the key."""


class NotPermitted(BadKey):
    """The key is known but lacks a permission."""


class BadWebhook(Exception):
    pass


class Connector(ABC):
    """Speaks to one account of an outside system. The roles that it inherits say what it can do."""

    title: ClassVar[str]
    purpose: ClassVar[str]
    """The heading under which an admin finds it."""
    form: ClassVar[tuple[Setting, ...]]
    reach = AddressPolicy()
    """Where `core.network.call` may take it. This is set once it is built.

    An `Http` client that it makes while being built is bound to the address rule by itself.
    """

    @abstractmethod
    def __init__(
        self, settings: Mapping[str, Any], *, timeout_seconds: float, pace: Callable[[int], None]
    ) -> None:
        """Check the settings, raising `core.errors.Invalid` with the field. Make no call.

        Before each request of a read, call `pace` with the requests a second that the system
        allows. It waits for a turn, or raises `Throttled`. A gateway's `send` does not call
        it: its caller takes the turn before it records the attempt.
        """

    @property
    @abstractmethod
    def requests_per_second(self) -> int: ...

    @property
    def has_webhooks(self) -> bool:
        """Say whether its settings can check the events that are posted to us."""
        return False

    @abstractmethod
    def check(self) -> Account:
        """Test the key with a harmless read."""

    def concerns(self) -> list[tuple[str, str]]:
        """List what works but is unwise in its settings, each with its remedy."""
        return []

    @classmethod
    def registers_webhook(cls) -> bool:
        return cls.register_webhook is not Connector.register_webhook

    def register_webhook(self, url: str) -> dict[str, Any]:
        """Have the system post its events to `url`, once however often this is called.

        Returns the settings to store, such as the secret that signs them.
        """
        raise Unsupported("Add the webhook in that system's dashboard.")
