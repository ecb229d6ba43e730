"""Track what became of an order's lines. Our own refunds change nothing that a case rests on."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime

from connectors.shop import ShopLine
from connectors.shopify.objects import Counted, Fulfilment, Line, Nodes, Order, Return


def _count(items: Nodes[Counted]) -> Counter[str]:
    units: Counter[str] = Counter()
    for item in items.whole():
        units[item.line_item.id] += item.quantity or 0
    return units


def _returned(returns: list[Return]) -> Iterator[tuple[Return, str, int]]:
    for each in returns:
        for item in each.return_line_items.whole():
            if item.fulfillment_line_item and each.status not in ("CANCELED", "DECLINED"):
                yield each, item.fulfillment_line_item.line_item.id, item.quantity


class History:
    """Counts the units of each line, by its id, that were shipped, refunded or returned.

    Shopify also calls it a refund when an edit or a cancellation takes
    units off an order. If no money went with it, they are `removed`, and may still be owed.
    """

    def __init__(self, order: Order, returns: list[Return]) -> None:
        live = {each.id for each in order.transactions if not each.failed}
        paid = {r.id for r in order.refunds if any(t.id in live for t in r.transactions.nodes)}
        self.recorded: dict[str, Counter[str]] = defaultdict(Counter)
        repaid, removed, exchanged = Counter[str](), Counter[str](), Counter[str]()
        for refund in order.refunded:
            theirs = repaid if refund.id in paid else removed
            units = self.recorded[refund.ours.case] if refund.ours.case else theirs
            units.update(_count(refund.refund_line_items))
        self.returning: set[str] = set()
        for each, line, quantity in _returned(returns):
            if each.status != "CLOSED":
                self.returning.add(line)
            elif each.exchange_line_items.nodes:
                exchanged[line] += quantity
        self.elsewhere = repaid | exchanged
        self.removed = removed - (self.elsewhere - repaid)
        self.cancelled = order.cancelled_at is not None
        self.shipped: Counter[str] = Counter()
        self.parcels: dict[str, list[Fulfilment]] = defaultdict(list)
        for parcel in (each for each in order.fulfillments if each.status == "SUCCESS"):
            self.shipped += (units := _count(parcel.fulfillment_line_items))
            for line in units:
                self.parcels[line].append(parcel)

    def doubts(self) -> Iterator[str]:
        if count := self.removed.total():
            yield (
                f"Shopify has taken {count:,} of the order's units off it with no money going back."
                " See whether they were paid for, or repaid in another way."
            )

    def all_sent(self, line: Line) -> bool:
        gone = self.elsewhere[line.id] + self.removed[line.id]
        return self.shipped[line.id] >= line.quantity - gone

    def delivered_at(self, line: Line) -> datetime | None:
        """Return when the whole line arrived. What needs no shipping arrives once fulfilled."""
        parcels = self.parcels.get(line.id, [])
        times = [p.delivered_at if p.requires_shipping else p.created_at for p in parcels]
        whole = times and all(times) and self.all_sent(line)
        return max(filter(None, times)) if whole else None

    def status(self, line: Line) -> str | None:
        """Return a line's status, or None if it is unfulfilled and needs no shipping."""
        if line.id in self.parcels:
            return "delivered" if self.delivered_at(line) else "shipped"
        if self.cancelled or self.removed[line.id] >= line.quantity:
            return "cancelled"
        return "pending" if line.requires_shipping else None

    def state(self, line: Line, chosen: str, fallback: str) -> ShopLine:
        shipped_from = (p.location.id for p in self.parcels.get(line.id, []) if p.location)
        return ShopLine(
            unrefunded=line.refundable_quantity,
            unshipped=line.unfulfilled_quantity,
            removed=self.removed[line.id],
            returning=line.id in self.returning,
            location=(chosen or next(shipped_from, fallback)) if line.restockable else "",
        )
