"""What an order's shop last showed of it, beyond the sale. It names no customer."""

from dataclasses import dataclass
from datetime import datetime

from connectors.shop import ShopLine


@dataclass(frozen=True, kw_only=True)
class ShopCopy:
    """The value of `Order.shop`: when the shop was read, and what it showed of each line."""

    connection: int
    id: str  # the order's, in the shop
    updated_at: datetime  # by the shop's clock
    read_at: datetime  # when the read began
    read_number: int = 0  # of that read; see `core.read_order`
    lines: dict[str, ShopLine]
    recorded: dict[str, dict[str, int]]  # the units that the shop has for each of our cases
    doubts: tuple[str, ...]  # warnings about its payments, as sentences

    @property
    def returning(self) -> set[str]:
        """Return the ids of the lines that have an open return or exchange in the shop."""
        return {name for name, line in self.lines.items() if line.returning}


def holds_of(copy: ShopCopy | None) -> frozenset[str]:
    """Return the open returns and warnings that checks rest on. A change makes a proposal stale."""
    return frozenset((*copy.returning, *copy.doubts) if copy else ())
