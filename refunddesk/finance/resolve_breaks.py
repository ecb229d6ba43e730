"""Assign, accept, write off or match a break, as a person decides."""

from collections.abc import Mapping

from core.errors import Conflict, Invalid
from core.models import Actor, Connection
from core.roles import roles_of
from ledger.models import Break, Entry, SettlementRow
from ledger.reconciliation import breaks
from refunddesk.finance.match_reports import begin_on_books, match, update_follow_up
from refunddesk.finance.permissions import AUDIT_SUBJECT, BOOKKEEPERS, require_bookkeeper

MAX_NOTE = 2000

Resolution = Break.Resolution


def assign_break(found: Break, owner: Actor | None, *, by: Actor) -> None:
    """Assign a break to a person, or with None back to its role."""
    require_bookkeeper(by)
    if owner and (owner.merchant_id != by.merchant_id or roles_of(owner).isdisjoint(BOOKKEEPERS)):
        raise Invalid("Its owner needs the role finance or admin.", field="owner")
    with begin_on_books(found.connection, by) as uow:
        _require_open(found)
        was, found.owner = found.owner_id, owner
        found.save(update_fields=["owner"])
        uow.record(AUDIT_SUBJECT, "break_assigned", id=found.pk, owner=owner and owner.pk, was=was)


def resolve_break(found: Break, *, note: str, write_off: bool = False, by: Actor) -> None:
    """Accept the difference, which then stays unsettled; or write it off in the journal."""
    require_bookkeeper(by)
    if not 0 < len(note := note.strip()) <= MAX_NOTE:
        raise Invalid(f"Say why, in up to {MAX_NOTE:,} characters.", field="note")
    if write_off and not found.gaps:
        raise Conflict("It nets to nothing, so there is nothing to write off.")
    resolution = Resolution.WRITTEN_OFF if write_off else Resolution.ACCEPTED
    with begin_on_books(found.connection, by) as uow:
        _require_open(found)
        breaks.close(uow, found, resolution, note)
        uow.record(AUDIT_SUBJECT, "break_resolved", id=found.pk, resolution=resolution.value)
        if found.row:  # the refund that it might have been is now missing
            match(uow, found.connection, touched=found.occurred_at)
        update_follow_up(uow, found.connection)


def confirm_matches(connection: Connection, references: Mapping[int, str], *, by: Actor) -> None:
    """Pair each break's row with the refund that `references` names for it: all, or none."""
    require_bookkeeper(by)
    with begin_on_books(connection, by) as uow:
        chosen = Break.open_on(connection).filter(pk__in=references).select_related("row")
        if not references or len(chosen) < len(references):
            raise Conflict("Choose among the breaks that are still open.", code="closed")
        for found in chosen:
            if found.row is None:
                raise Conflict("This break's row already names what it is for.")
            _require_unmatched(connection, found.row, references[found.pk])
            found.row.reference, found.row.paired_at = references[found.pk], uow.now
            found.row.save(update_fields=["reference", "paired_at"])
            breaks.close(uow, found, Resolution.PAIRED)
            uow.record(AUDIT_SUBJECT, "match_confirmed", id=found.pk, refund=found.row.reference)
        match(uow, connection, touched=min(found.occurred_at for found in chosen))
        update_follow_up(uow, connection)


def _require_open(found: Break) -> None:
    found.refresh_from_db(fields=["resolved_at", "owner"])
    if found.resolved_at:
        raise Conflict("This break is already closed.", code="closed")


def _require_unmatched(connection: Connection, row: SettlementRow, reference: str) -> None:
    ours = Entry.all_merchants.filter(connection=connection, gateway_reference=reference)
    disputed = row.kind in SettlementRow.DISPUTES
    what, kinds = ("chargeback", [Entry.Kind.DISPUTE]) if disputed else ("refund", Entry.ISSUED)
    if not (reference and ours.filter(kind__in=kinds).exists()):
        message = f'Our books have no {what} "{reference[:60]}" on {connection.name}.'
        raise Invalid(message, field="reference")
    if SettlementRow.active(connection).filter(reference=reference, kind=row.kind).exists():
        raise Conflict(f"{reference} is already matched to another row.", code="claimed")
