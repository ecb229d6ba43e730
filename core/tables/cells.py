"""Define what a cell of an export can hold, and mask card numbers in people's text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import accumulate
from typing import Any, NamedTuple

from core.money import format_amount

_CARD = re.compile(r"(?<![0-9])[2-6](?:[ .-]?[0-9]){12,18}(?![0-9])")


class Amount(NamedTuple):
    minor: int
    currency: str

    def __str__(self) -> str:
        return format_amount(self.minor, self.currency)


Cell = str | int | Amount | datetime | date | Mapping[str, Any] | None
"""A time is written with the offset that it has, so put it in its zone first."""


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def without_cards(text: str) -> str:
    """Mask the card numbers that someone may have pasted into free text. It is not for ids."""
    return _CARD.sub(_mask, text)


def _mask(found: re.Match[str]) -> str:
    """Mask the digits if any run of groups from the start is a card number: a date may follow."""
    starts = accumulate(re.findall("[0-9]+", found[0]))
    card = any(len(start) >= 13 and _passes_luhn([*map(int, start)]) for start in starts)
    return "[card number]" if card else found[0]


def _passes_luhn(digits: list[int]) -> bool:
    doubled = (sum(divmod(2 * digit, 10)) for digit in digits[-2::-2])
    return (sum(digits[-1::-2]) + sum(doubled)) % 10 == 0
