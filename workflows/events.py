"""The one event that the path announces: this case changed.

Its subscribers run in the transaction that changed the case, so what they queue commits with it.
refunddesk/wiring.py lists them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from core.models import Connection
from core.prepared import prepared
from core.unit_of_work import UnitOfWork
from refunds.context import RefundContext
from refunds.models import Case, Leg


@dataclass(frozen=True)
class CaseChanged:
    """A saved, locked case. Without `states`, it has news though its state is the same."""

    uow: UnitOfWork
    context: RefundContext
    case: Case
    states: Sequence[str] = ()  # those that it has just entered, in order

    @cached_property
    def connections(self) -> list[Connection]:
        """Return the merchant's connections, read once for all subscribers."""
        return _connections(self.uow.merchant.pk)

    @property
    def legs(self) -> list[Leg]:
        return [leg for leg in self.context.legs if leg.case_id == self.case.pk]


subscribers: list[Callable[[CaseChanged], None]] = []
"""Each makes no network call, and no query unless the change concerns it."""


def announce(change: CaseChanged) -> None:
    """Call every subscriber in turn. An exam's practice cases are announced to nobody."""
    if not change.uow.merchant.practice:
        for subscriber in subscribers:
            subscriber(change)


@prepared
def _connections(merchant: int) -> QuerySet[Connection]:
    return Connection.active(merchant).order_by("name")
