"""Read what reconciliation needs: the gateways' mirrored records, and the differences."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from heapq import merge
from itertools import islice

from django.db.models import Q, QuerySet

from connectors.gateway import Gateway
from connectors.kinds import GATEWAYS
from core.errors import Invalid
from core.models import Connection, Merchant
from core.modes import Mode
from core.snapshots import snapshot
from ledger.models import Break, Entry
from ledger.reconciliation import match_refunds
from ledger.reconciliation import suggestions as reconciliation_suggestions
from ledger.reconciliation.compare import Difference, GatewayRecord, Mirror
from refunds.models import Dispute, GatewayRefund, Leg, LegKind, LegState, Payment
from refunds.queries import paying_connections
from workflows.follow_ups import still_open
from workflows.models import FollowUp
from workflows.payouts.rails import rail_for


def mirror_of(connection: Connection) -> Mirror:
    """Return the function by which the ledger looks up our copy of a refund or dispute."""
    return partial(_unconfirmed_payouts if connection.is_manual else _at_gateway, connection)


def _at_gateway(connection: Connection, references: Sequence[str]) -> dict[str, GatewayRecord]:
    found, at_once = {}, GATEWAYS.get(connection.kind, Gateway).lists_balance
    for model in (Dispute, GatewayRefund):
        rows = model.of(connection.merchant).filter(reference__in=references)
        for row in rows.select_related("payment", "same_as"):
            if row.payment.connection_id == connection.pk:
                failed = isinstance(row, GatewayRefund) and row.failed
                seen = _seen(row, row.payment, failed=failed)
                same = row.same_as.reference if row.same_as else ""
                found[row.reference] = replace(seen, booked_as=same, withdrawn_at_once=at_once)
    return found


def _unconfirmed_payouts(
    connection: Connection, references: Sequence[str]
) -> dict[str, GatewayRecord]:
    """Find the payouts that one person has recorded, and a second has yet to confirm."""
    waiting = still_open(connection.merchant).filter(kind=FollowUp.Kind.MANUAL_PAYOUT)
    legs = Leg.all_merchants.filter(
        case__in=waiting.values("case"),
        kind=LegKind.MANUAL,
        state=LegState.SUBMITTED,
        gateway_reference__in=[reference for reference in references if reference],
    )
    return {
        leg.gateway_reference: _seen(leg, leg.payment, failed=False)
        for leg in legs.select_related("payment__connection")
        if rail_for(leg.payment) == connection
    }


def _seen(row: GatewayRefund | Dispute | Leg, payment: Payment, *, failed: bool) -> GatewayRecord:
    as_of = payment.read_at or payment.paid_at
    return GatewayRecord(
        row.amount, failed, as_of, payment.reference, payment.captured_minor, payment.via
    )


Timing = tuple[Connection, str, Difference]
"""With the refund's reference."""


def timing_differences(
    merchant: Merchant, *, name: str = "", skip: int, limit: int
) -> list[Timing]:
    """List timing differences, newest first. None is stored, since each is gone within days."""

    def on(connection: Connection) -> Iterator[Timing]:
        for finding in match_refunds.timing_differences(connection, mirror_of(connection)):
            if finding.difference:
                yield connection, finding.reference, finding.difference

    with snapshot():
        each = [
            list(islice(on(connection), skip + limit))
            for connection in paying_connections(merchant)
            if name in ("", connection.name)
        ]
    return list(merge(*each, key=lambda found: found[2].at, reverse=True))[skip : skip + limit]


def suggestions(breaks: Sequence[Break]) -> dict[int, list[Entry]]:
    """Suggest matching entries, by break id, for each open break whose row names no refund."""
    found: dict[int, list[Entry]] = {}
    waiting = [(each, each.row) for each in breaks if each.row and not each.resolved_at]
    for connection in {each.connection for each, _ in waiting}:
        these = {each.pk: row for each, row in waiting if each.connection == connection}
        by_row = reconciliation_suggestions.suggestions(
            connection, [*these.values()], mirror_of(connection)
        )
        found |= {pk: by_row[row.pk] for pk, row in these.items()}
    return found


def paying_connection_named(merchant: Merchant, name: str) -> Connection:
    connections = {connection.name: connection for connection in paying_connections(merchant)}
    if name not in connections:
        message = f'There is no connection "{name[:60]}". There are: {", ".join(connections)}.'
        raise Invalid(message, field="connection")
    return connections[name]


def breaks_in_mode(merchant: Merchant, mode: Mode) -> QuerySet[Break]:
    return mode.select(Break.of(merchant), Q(connection__live=False))
