"""Halt and resume all of a merchant's sending."""

from approvals.models import Client
from core.errors import Conflict
from core.models import Actor, Merchant
from core.roles import require_admin
from core.unit_of_work import begin
from refunddesk.gateway_sync.sync import synced_since
from refunddesk.restores import suspensions
from refunds.queries import paying_connections
from workflows.connections import gateway_connections, revisit_unsent


def halt(*, by: Actor) -> None:
    """Stop all sending. Cases are still approved, and a call under way is still recorded."""
    with begin(by.merchant, by) as uow:
        if Merchant.objects.filter(pk=by.merchant_id, halted_at=None).update(halted_at=uow.now):
            uow.record("operations", "halted")


def resume(*, by: Actor) -> None:
    """Send again. After a restore, every gateway must have been synced first."""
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
            suspensions.close_follow_up_if_done(uow)
        for connection in paying_connections(merchant):
            revisit_unsent(connection)


def set_sending(*, on: bool, by: Actor) -> None:
    require_admin(by)
    (resume if on else halt)(by=by)
