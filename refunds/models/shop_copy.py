"""What an order's shop last showed of it, beyond the sale. It names no customer."""

from dataclasses import dataclass
from datetime import datetime

from connectors.shop import ShopLine


@dataclass(frozen=True, kw_only=True)
class ShopCopy:
    connection: int
    id: str  # the order's, in the shop
    updated_at: datetime  # by the shop's clock
    read_at: datetime  # when the read began
    read_number: int = 0  # of that read; see `core.read_order`
    lines: dict[str, ShopLine]
    recorded: dict[str, dict[str, int]]  # the units that the shop has for each of our cases
    doubts: tuple[str, ...]

    @property
    def returning(self) -> set[str]:
        return {name for name, line in self.lines.items() if line.returning}


def holds_of(copy: ShopCopy | None) -> frozenset[str]:
    """What checks rest on. When it changes, an unsent proposal is stale."""
    return frozenset((*copy.returning, *copy.doubts) if copy else ())
