"""The system's records, whichever way it is spoken to."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from sandbox.common.messages import Json


@dataclass
class Books:
    """Keeps orders, refunds and stock. Each write says whether its key was new."""

    orders: dict[str, Json] = field(default_factory=dict)
    refunds: list[dict[str, str]] = field(default_factory=list)
    stock: Counter[str] = field(default_factory=Counter)
    keys: set[str] = field(default_factory=set)

    def refund(self, key: str, **refund: str) -> bool:
        if refund["order"] not in self.orders:
            raise LookupError
        if new := self._first(key):
            self.refunds.append(refund)
        return new

    def reverse(self, key: str, refund: str) -> bool:
        if new := self._first(key):
            self.refunds = [each for each in self.refunds if each["refund"] != refund]
        return new

    def restock(self, key: str, items: Iterable[tuple[str, int]]) -> bool:
        if new := self._first(key):
            for article, count in items:
                self.stock[article] += count
        return new

    def _first(self, key: str) -> bool:
        new = key not in self.keys
        self.keys.add(key)
        return new
