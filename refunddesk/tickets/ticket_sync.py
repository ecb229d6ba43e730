"""Notice tagged tickets. A webhook only prompts a read, and polling covers those that are lost."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from connectors.help_desk import HelpDesk
from core.models import Connection
from refunddesk.connection_setup.models import SyncCursor
from refunddesk.ticket_copies import store
from refunddesk.ticket_copies.models import Ticket
from refunddesk.ticket_copies.store import prompt_read
from refunddesk.tickets import open_case, ticket_updates
from workflows.connections import connector_of, subject_of, use_connector
from workflows.models import Job

OVERLAP = timedelta(minutes=15)
"""Each poll looks this far behind the last, since a search index lags and clocks differ."""
POLL_SWEEPS, POLL_SWEEPS_WITH_WEBHOOKS = 2, 10
MAX_PAGES = 5
"""Then a sweep's pause, which keeps under the 20 lists a minute of Freshdesk's Growth plan."""


def receive(connection: Connection, body: bytes, headers: Mapping[str, str]) -> None:
    if reference := connector_of(connection, HelpDesk).ticket_in_webhook(body, headers):
        prompt_read(connection, reference)


def read_prompted(job: Job) -> timedelta | None:
    connection, reference = subject_of(job)
    until, again_in = timezone.now(), None
    with use_connector(connection, HelpDesk) as desk:
        ticket, seen = store.read(desk, connection, reference)
        if ticket is None or ticket.erased_at:
            return None
        if ticket.stage != Ticket.Stage.ENDED:
            again_in = open_case.handle_tagged(desk, ticket, seen)
        elif seen:
            ticket_updates.apply(desk, ticket, seen)
    if seen:  # by the help desk's clock too, in case ours is ahead
        until = min(until, seen.updated_at + timedelta(seconds=1))
    Ticket.all_merchants.filter(pk=ticket.pk).update(handled_until=until)
    return again_in


def poll(job: Job) -> timedelta:
    """Queue a read of each tagged ticket that changed since the help desk was connected.

    Each page's progress is kept, so a list of any length ends, whatever interrupts it.
    """
    connection, _ = subject_of(job)
    progress, _ = SyncCursor.all_merchants.get_or_create(
        merchant=connection.merchant, connection=connection, name="tickets"
    )
    connected_at = connection.created_at.replace(microsecond=0)
    since = max((progress.seen_until or connected_at) - OVERLAP, connected_at)
    row, cursor = SyncCursor.all_merchants.filter(pk=progress.pk), progress.cursor
    began = progress.began_at or timezone.now()
    for _ in range(MAX_PAGES):
        with use_connector(connection, HelpDesk) as desk:
            changed, cursor = desk.tagged_page(since, cursor)
        _prompt_changed(connection, changed)
        if not cursor:
            row.update(seen_until=began, began_at=None, cursor="")
            return settings.SWEEP * (
                POLL_SWEEPS_WITH_WEBHOOKS if desk.has_webhooks else POLL_SWEEPS
            )
        row.update(began_at=began, cursor=cursor)
    return settings.SWEEP


def _prompt_changed(connection: Connection, changed: dict[str, datetime]) -> None:
    ours = Ticket.of(connection.merchant).filter(connection=connection, reference__in=changed)
    for reference, handled_until in ours.values_list("reference", "handled_until"):
        # Help desks count whole seconds, so a read in the second of a change may have missed it.
        if handled_until and handled_until >= changed[reference] + timedelta(seconds=1):
            del changed[reference]
    prompt_read(connection, *changed)
