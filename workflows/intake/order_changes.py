"""What an update does to an order that already has cases."""

from dataclasses import dataclass, replace
from typing import get_args

from core.errors import Conflict
from policies.facts import Line, Sale, Status
from refunds.models import Order


@dataclass(frozen=True)
class Snapshot:
    """The facts of an order that a refund can rest on."""

    sale: Sale
    customer: str
    email: str
    payments: dict[int, int]  # stated amounts by payment id
    holds: frozenset[str] = frozenset()  # what its shop shows that needs a person

    def without_wording(self) -> "Snapshot":
        """Return a copy for comparing, with no titles and with its lines in a fixed order."""
        plain = (replace(x, title="", status=self.sale.status_of(x)) for x in self.sale.lines)
        lines = sorted(plain, key=lambda line: line.id)
        return replace(self, sale=replace(self.sale, lines=tuple(lines)))


def sale_before(order: Order, new: Sale) -> Sale:
    """Return the stored sale, to compare with a new one.

    If it was stored before a line could have a status, and was already sent in part, then the
    lines' statuses say nothing that has changed since.
    """
    old = order.sale
    if "status" in order.contents["lines"][0] or old.status == "pending":
        return old
    statuses = {line.id: line.status for line in new.lines}
    return replace(old, lines=tuple(replace(x, status=statuses.get(x.id)) for x in old.lines))


def require_lines_kept(old: Sale, new: Sale) -> None:
    """Raise `Conflict` if an update drops a line or changes the currency."""
    if new.currency != old.currency:
        raise Conflict(
            "This order has a refund case, so its currency cannot change.",
            code="order_has_cases",
            field="currency",
        )
    if dropped := {line.id for line in old.lines} - {line.id for line in new.lines}:
        raise Conflict(
            f'This order has a refund case, so its line "{min(dropped)}" cannot be dropped.',
            code="order_has_cases",
            field="lines",
        )


def rewritten(before: Snapshot, after: Snapshot) -> set[str]:
    """Name the kinds of fact that an update replaced, as against filled in or added to."""
    old, new = before.sale, after.sale
    new_lines = {line.id: line for line in new.lines}
    lines = [(line, new_lines[line.id]) for line in old.lines]
    stages = get_args(Status)
    statuses = [(old.status, new.status), *((old.status_of(a), new.status_of(b)) for a, b in lines)]
    found = {
        "customer": _replaced(before.customer, after.customer)
        or _replaced(before.email, after.email)
        or old.account_type != new.account_type
        or _replaced(old.contract, new.contract),
        "payments": not before.payments.items() <= after.payments.items(),
        "prices": (old.discount_minor, old.shipping, old.tax_included)
        != (new.discount_minor, new.shipping, new.tax_included)
        or any(_price(a) != _price(b) for a, b in lines),
        "dates": old.placed_at != new.placed_at
        or _replaced(old.delivered_at, new.delivered_at)
        or any(
            _replaced(a.delivered_at, b.delivered_at) or _replaced(a.period, b.period)
            for a, b in lines
        ),
        "status": any(stages.index(now) < stages.index(was) for was, now in statuses),
        "flags": not {*old.flags} <= {*new.flags}
        or any(not {*a.tags} <= {*b.tags} for a, b in lines),
        "returns": any(b.returned_elsewhere < a.returned_elsewhere for a, b in lines),
    }
    return {name for name, changed in found.items() if changed}


def _replaced(old: object, new: object) -> bool:
    return bool(old) and old != new


def _price(line: Line) -> tuple[object, ...]:
    return line.quantity, line.unit_price_minor, line.discount_minor, line.taxes
