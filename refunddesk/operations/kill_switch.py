"""What stops sending from outside a case: the stop switch, and a restore."""

from collections.abc import Collection

from django.db.models import Q

from approvals.models import Client
from connectors.kinds import GATEWAYS
from core.errors import Conflict
from core.models import Actor, Merchant
from core.unit_of_work import begin
from refunddesk.gateway_sync.models import SyncCursor
from refunddesk.gateway_sync.sync import synced_since
from refunddesk.restores import suspensions
from refunds.models import Leg, LegKind, LegState, Payment
from refunds.queries import paying_connections
from workflows import job_kinds, outbox
from workflows.connections import gateway_connections, revisit_unsent


def halt(*, by: Actor) -> None:
    """Cases are still issued and approved. A call already under way is still recorded."""
    with begin(by.merchant, by) as uow:
        if Merchant.objects.filter(pk=by.merchant_id, halted_at=None).update(halted_at=uow.now):
            uow.record("operations", "halted")


def resume(*, by: Actor) -> None:
    merchant = Merchant.objects.get(pk=by.merchant_id)
    for connection in gateway_connections(merchant):
        if merchant.restored_at and not synced_since(connection, merchant.restored_at):
            raise Conflict(
                f"{connection.name} has not been synced since the restore."
                " Leave `refunddesk serve` running until it has, then try again."
                " If it is gone for good, disconnect it.",
                code="not_synced",
            )
    with begin(merchant, by) as uow:
        if Merchant.objects.filter(pk=merchant.pk, halted_at__isnull=False).update(halted_at=None):
            uow.record("operations", "resumed")
        if merchant.restore_unresumed:  # the sync may have found more for their daily totals
            Client.of(merchant).update(changed_at=uow.now)
            suspensions.close_if_settled(uow)
        _revisit_unsent(merchant)


def mark_restored(*, by: Actor) -> None:
    """Take a person's word that the database is from a backup."""
    noticed = Merchant.objects.get(pk=by.merchant_id).restore_unresumed  # and has suspended all due
    record_restore(by.merchant, cause="", changed=set() if noticed else None, by=by)


def record_restore(
    merchant: Merchant, *, cause: str, changed: Collection[int] | None, by: Actor | None = None
) -> None:
    """Record that the database is from a backup, so that whatever happened since is missing.

    Sending halts, the gateways are read anew, and no approval from before sends anything: a
    refund that went out is adopted, and any other waits for a person again. `changed` has the
    actors whose authority was changed in the lost time, or is None if that is not known.
    """
    with begin(merchant, by) as uow:
        Merchant.objects.filter(pk=merchant.pk).update(halted_at=uow.now, restored_at=uow.now)
        gateways = SyncCursor.of(merchant).filter(connection__kind__in=GATEWAYS)
        gateways.update(seen_until=None, began_at=None, cursor="", old_cursor="")
        Payment.of(merchant).filter(read_at__gt=uow.now).update(read_at=uow.now)
        suspensions.suspend(uow, changed)
        uow.record("operations", "restored", **({"cause": cause} if cause else {}))
        suspensions.ask_admins(uow, cause)
        outbox.enqueue(
            merchant, job_kinds.SYNC, *(str(c.pk) for c in gateway_connections(merchant))
        )
        _revisit_unsent(merchant)
        by_hand = Leg.of(merchant).filter(
            Q(kind=LegKind.MANUAL) | Q(credit_by_hand=True), state=LegState.SUBMITTED
        )
        outbox.enqueue(merchant, job_kinds.ADVANCE, *by_hand.values_list("case", flat=True))


def _revisit_unsent(merchant: Merchant) -> None:
    for connection in paying_connections(merchant):
        revisit_unsent(connection)
