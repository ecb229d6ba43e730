"""Check the values of settings. No message repeats a value, since any could be a secret."""

import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from connectors.connector import Setting
from connectors.http.transport import is_loopback
from core.errors import Invalid

MAX_REQUESTS_PER_SECOND = 100_000
ANY_WORD = r"[!-~]{1,512}"

_ADDRESS = r"https?://([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?(/[A-Za-z0-9._~/-]*)?"


def base_url_setting(purpose: str) -> Setting:
    return Setting(name="base_url", label="Server address", help=f"Only for {purpose}.")


def pace_setting(default: int) -> Setting:
    return Setting(
        name="requests_per_second",
        label="Requests a second",
        help=f"{default}, unless you set it.",
        number=True,
    )


class Given:
    """Reads settings one at a time. Each method raises `Invalid`, naming the field."""

    def __init__(self, values: Mapping[str, Any], form: Sequence[Setting], *, title: str) -> None:
        self._values = values
        self._form = {setting.name: setting for setting in form}
        for name in values:
            if name not in self._form:
                plain = re.fullmatch(r"(?![srp]k_|whsec_)[A-Za-z_-]{1,40}", str(name))
                raise Invalid(
                    f"{title}'s settings are {', '.join(self._form)}.",
                    field=name if plain else "settings",
                )

    def text(self, name: str) -> str | None:
        value = self._values.get(name)
        if value is not None and not isinstance(value, str):
            raise Invalid("This must be text.", field=name)
        return value if value is None else value.strip()

    def word(self, name: str, pattern: str = ANY_WORD, *, advice: str = "") -> str:
        """Read a key or an id. It is "" when it is optional and left out."""
        value, setting = self.text(name) or "", self._form[name]
        if (value or setting.required) and not re.fullmatch(pattern, value):
            usual = f"{setting.label}: give it exactly as it was shown to you."
            raise Invalid(advice or usual, field=name)
        return value

    def choice(self, name: str, choices: Sequence[str], *, default: str) -> str:
        value = (self.text(name) or default).lower()
        if value not in choices:
            raise Invalid(f"Use {' or '.join(choices)}.", field=name)
        return value

    def number(self, name: str, *, default: int, most: int) -> int:
        if (value := self._values.get(name)) is None:
            return default
        if type(value) is not int or not 1 <= value <= most:
            raise Invalid(f"Give a whole number from 1 to {most:,}.", field=name)
        return value

    def base_url(self) -> str | None:
        """Read `base_url`, refusing "" so that an unset variable cannot make a rehearsal real."""
        if (url := self.text("base_url")) is None:
            return None
        try:
            valid = re.fullmatch(_ADDRESS, url) and urlsplit(url).port != 0
        except ValueError:
            valid = False
        if not valid:
            raise Invalid('Give an address such as "http://127.0.0.1:8001".', field="base_url")
        if url.startswith("http:") and not is_loopback(url):
            raise Invalid("Use https, except on this machine's loopback address.", field="base_url")
        return url.rstrip("/")

    def requests_per_second(self, *, default: int) -> int:
        return self.number("requests_per_second", default=default, most=MAX_REQUESTS_PER_SECOND)
