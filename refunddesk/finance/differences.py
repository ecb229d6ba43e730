"""What people look at while they clear breaks."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import islice

from core.models import Connection, Merchant
from core.snapshots import snapshot
from ledger.models import Break, Entry
from ledger.reconciliation import match_refunds
from ledger.reconciliation import suggestions as reconciliation_suggestions
from ledger.reconciliation.compare import Difference
from refunddesk.finance.mirrors import mirror_of
from refunds.queries import paying_connections

Timing = tuple[Connection, str, Difference]
"""With the refund's reference."""


def timing_differences(merchant: Merchant, *, name: str = "", skip: int, most: int) -> list[Timing]:
    """Newest first. They are worked out afresh, since each is gone within days."""

    def on(connection: Connection) -> Iterator[Timing]:
        for finding in match_refunds.timing_differences(connection, mirror_of(connection)):
            if finding.difference:
                yield connection, finding.reference, finding.difference

    with snapshot():
        each = [
            list(islice(on(connection), skip + most))
            for connection in paying_connections(merchant)
            if name in ("", connection.name)
        ]
    return list(merge(*each, key=lambda found: found[2].at, reverse=True))[skip : skip + most]


def suggestions(breaks: Sequence[Break]) -> dict[int, list[Entry]]:
    """By break, for the open ones whose row names no refund."""
    found: dict[int, list[Entry]] = {}
    waiting = [(each, each.row) for each in breaks if each.row and not each.resolved_at]
    for connection in {each.connection for each, _ in waiting}:
        these = {each.pk: row for each, row in waiting if each.connection == connection}
        by_row = reconciliation_suggestions.suggestions(
            connection, [*these.values()], mirror_of(connection)
        )
        found |= {pk: by_row[row.pk] for pk, row in these.items()}
    return found
