"""Declare a connector's settings once, for both the admin's form and the parser."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar, cast

from connectors.connector import Connector, Setting
from connectors.http.settings import ANY_WORD, Given, base_url_setting, pace_setting
from core.documents import about

T = TypeVar("T")


@dataclass
class Field(Generic[T]):
    """Pairs what the form shows of one setting with the function that reads its value."""

    setting: Setting
    read: Callable[[Given, str], T]

    def __set_name__(self, owner: type, name: str) -> None:
        self.setting = replace(self.setting, name=name)

    def __get__(self, settings: "ConnectorSettings", owner: type) -> T:
        return cast(T, settings._values[self.setting.name])


class ConnectorSettings:
    """Reads a connection's settings by the fields that a subclass declares, in the form's order.

    Raises `Invalid`, naming the first bad one. Its `repr` shows no value.
    """

    title: ClassVar[str]  # what errors call the connection
    form: ClassVar[tuple[Setting, ...]]
    _fields: ClassVar[dict[str, Field[Any]]] = {}
    requests_per_second: Field[int]

    def __init_subclass__(cls) -> None:
        cls._fields = cls._fields | {n: f for n, f in vars(cls).items() if isinstance(f, Field)}
        cls.form = tuple(field.setting for field in cls._fields.values())

    def __init__(self, values: Mapping[str, Any]) -> None:
        reader = Given(values, self.form, title=self.title)
        self._values = {name: field.read(reader, name) for name, field in self._fields.items()}
        self.check_together()

    def check_together(self) -> None:
        """Raise `Invalid` if settings that are each valid do not fit one another."""


S = TypeVar("S", bound=ConnectorSettings)


class ConfiguredConnector(Connector, Generic[S]):
    """Gives a connector its form, its parsed settings and its pace, all from `settings_class`."""

    settings_class: type[S]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if declared := vars(cls).get("settings_class"):
            cls.form = declared.form

    def __init__(
        self, settings: Mapping[str, Any], *, timeout_seconds: float, pace: Callable[[int], None]
    ) -> None:
        self._settings = self.settings_class(settings)
        self._wait_turn = partial(pace, self.requests_per_second)
        self._build_clients(timeout_seconds)

    @abstractmethod
    def _build_clients(self, timeout_seconds: float) -> None:
        """Build what it calls the system with, from `_settings` and `_wait_turn`. Make no call."""

    @property
    def requests_per_second(self) -> int:
        return self._settings.requests_per_second

    @property
    def has_webhooks(self) -> bool:
        return bool(getattr(self._settings, "webhook_secret", ""))


def parsed(label: str, help: str, *, parse: Callable[[str], T], **flags: bool) -> Field[T]:
    """Declare text that `parse` reads. It is given "" if left out. `flags` are a `Setting`'s."""

    def read(reader: Given, name: str) -> T:
        with about(name):
            return parse(reader.text(name) or "")

    return Field(Setting(name="", label=label, help=help, **flags), read)


def text(label: str, help: str, *, secret: bool = False) -> Field[str]:
    return parsed(label, help, parse=str, secret=secret)


def word(
    label: str, help: str, *, pattern: str = ANY_WORD, advice: str = "", **flags: bool
) -> Field[str]:
    """Declare a key or an id. `advice` is the error for one that does not match `pattern`."""
    return Field(
        Setting(name="", label=label, help=help, **flags),
        lambda reader, name: reader.word(name, pattern, advice=advice),
    )


def choice(label: str, help: str, *, choices: Sequence[str], default: str) -> Field[str]:
    def read(reader: Given, name: str) -> str:
        return reader.choice(name, choices, default=default) if reader.text(name) else default

    return Field(Setting(name="", label=label, help=help), read)


def number(label: str, help: str, *, default: int, maximum: int) -> Field[int]:
    return Field(
        Setting(name="", label=label, help=help, number=True),
        lambda reader, name: reader.number(name, default=default, most=maximum),
    )


def base_url(purpose: str) -> Field[str]:
    """Declare the address of a server other than the provider's own. It is "" if left out."""
    return Field(base_url_setting(purpose), lambda reader, _: reader.base_url() or "")


def pace(default: int) -> Field[int]:
    return Field(
        pace_setting(default), lambda reader, _: reader.requests_per_second(default=default)
    )
