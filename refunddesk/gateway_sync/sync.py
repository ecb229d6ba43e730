"""Read a gateway's lists periodically, to find what no webhook told us.

Each round reads a gateway's lists down to where the last round began, then one page of older
items, working slowly back through the time in which they can still change. So a small account
is covered whole in every round, and a large one costs a fixed number of calls.

Where the gateway lists its events, those come first. If it also limits reads, the other lists
are then read only after an event, and once a day in case one was missing.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from connectors.billing import Billing
from connectors.connector import BadKey, Unsupported
from connectors.gateway import DisputeFacts, Gateway, Page, PaymentFacts, PaymentStatus, RefundFacts
from connectors.http.read_meter import meter_reads
from core.models import Connection
from core.read_order import Read, begin_read
from refunddesk.billing import invoices
from refunddesk.connection_setup import gateway_accounts, resume
from refunddesk.connection_setup.gateway_accounts import flag_duplicate
from refunddesk.connection_setup.models import SyncCursor
from refunddesk.gateway_sync import account_checks, reads, webhooks
from refunddesk.gateway_sync.reads import prompt_reads
from refunds.models import Dispute, GatewayRefund, Payment
from workflows import connections
from workflows.confirm import mirror, read_budget
from workflows.models import Job

PAYMENTS_SPAN = timedelta(days=90)
DISPUTES_SPAN = timedelta(days=180)
OVERLAP = timedelta(minutes=5)
"""Allows for clocks that differ, and for items that are listed late."""
DAY = timedelta(days=1)


@dataclass(frozen=True)
class _List:
    name: str
    span: timedelta
    fetch: Callable[..., Page[Any]]
    absorb: Callable[[Connection, Page[Any], Read], None]


@dataclass
class _Round:
    caught_up: bool = True
    news: bool = False  # whether a list held anything from since it was last read
    spare_reads: int = 0  # how many of its reads do not delay the next round


def _lists(gateway: Gateway) -> list[_List]:
    lists = [
        _List("payments", PAYMENTS_SPAN, gateway.list_payments, _absorb_payments),
        _List("refunds", gateway.late_failure_window, gateway.list_refunds, _absorb_refunds),
        _List("disputes", DISPUTES_SPAN, gateway.list_disputes, _absorb_disputes),
    ]
    if isinstance(gateway, Billing):
        lists.append(_List("invoices", invoices.SPAN, gateway.list_invoices, invoices.absorb))
    return lists


def sync_connection(job: Job) -> timedelta | None:
    """Run one round for a connection, and return the time until the next."""
    connection, _ = connections.subject_of(job)
    if connection.disconnected:
        return None
    if connection.paused_at:
        return _probe(connection, quiet_for=timezone.now() - connection.paused_at)
    account_checks.check_daily(connection)
    times = [state.seen_until for state in _states(connection).values() if state.seen_until]
    quiet_for = timezone.now() - max(times) if times else timedelta(0)
    with meter_reads() as meter, connections.use_gateway(connection) as gateway:
        done = _read_round(connection, gateway)
    if not done.caught_up:
        return timedelta(0)
    return read_budget.sync_delay(
        connection,
        reads=meter.reads - done.spare_reads,
        quiet_for=timedelta(0) if done.news else quiet_for,
    )


def synced_since(connection: Connection, moment: datetime) -> bool:
    names = [source.name for source in _lists(connections.gateway_of(connection))]
    done = SyncCursor.all_merchants.filter(connection=connection, seen_until__gte=moment)
    return done.filter(name__in=names).count() == len(names)


def synced_at(connection: Connection) -> datetime | None:
    """Return the time up to which everything has been seen, or None during the first sync."""
    states = _states(connection)
    events = states.pop(webhooks.EVENTS, None)
    times = [state.seen_until for state in states.values() if state.seen_until]
    if not times or len(times) < len(states):
        return None
    if events and events.seen_until and not any(state.began_at for state in states.values()):
        return max(min(times), events.seen_until)
    return min(times)


def _probe(connection: Connection, *, quiet_for: timedelta) -> timedelta:
    """Test a paused connection again, unless it lacks a permission, which no read can prove."""
    duplicate = connection.pause_code == Connection.DUPLICATE
    holders = gateway_accounts.holders().exclude(account_id="")
    with meter_reads() as meter, suppress(BadKey, connections.Paused):
        if duplicate and (holder := holders.filter(account_id=connection.account_id).first()):
            flag_duplicate(connection, holder)
        elif duplicate or connection.pause_code == connections.BAD_KEY:
            resume.retest(connection, by=None)
    return read_budget.sync_delay(connection, reads=meter.reads, quiet_for=quiet_for)


def _states(connection: Connection) -> dict[str, SyncCursor]:
    return {state.name: state for state in SyncCursor.all_merchants.filter(connection=connection)}


def _read_round(connection: Connection, gateway: Gateway) -> _Round:
    done, states = _Round(), _states(connection)
    behind = {name for name, state in states.items() if state.cursor}
    sources = [source for source in _lists(gateway) if source.name in behind or not behind]
    if _read_events(connection, gateway, states.get(webhooks.EVENTS), done):
        states = _states(connection)
        if read_budget.idle_interval(connection):
            sources = [source for source in sources if _is_due(states.get(source.name))]
            done.spare_reads = read_budget.DAILY_READS
    for source in sources:
        _read_on(connection, source, states.get(source.name), done)
    return done


def _read_events(
    connection: Connection, gateway: Gateway, state: SyncCursor | None, done: _Round
) -> bool:
    """Read the next page of events, and say whether the gateway shows them to this key."""
    source = _List(webhooks.EVENTS, OVERLAP, gateway.list_events, webhooks.absorb_events)
    state = state or SyncCursor(
        merchant=connection.merchant, connection=connection, name=source.name
    )
    try:
        _read_on(connection, source, state, done)
    except Unsupported:  # also for a cursor that it has forgotten
        if state.pk:
            state.delete()
        return False
    return True


def _is_due(state: SyncCursor | None) -> bool:
    if state is None or state.seen_until is None or state.began_at:
        return True
    return not timedelta(0) <= timezone.now() - state.seen_until < DAY


def _read_on(connection: Connection, source: _List, state: SyncCursor | None, done: _Round) -> None:
    """Read the next page of what is new."""
    if state is None:
        state, _ = SyncCursor.all_merchants.get_or_create(
            merchant=connection.merchant, connection=connection, name=source.name
        )
    state.began_at = state.began_at or timezone.now()
    known_until = state.seen_until - OVERLAP if state.seen_until else None
    since = min(state.began_at - source.span, known_until or state.began_at)

    def read(cursor: str) -> Page[Any]:
        began = begin_read()
        page = source.fetch(since=since, cursor=cursor or None)
        source.absorb(connection, page, began)
        return page

    page = read(state.cursor)
    seen_until = state.seen_until
    done.news |= not seen_until or any(item.created_at > seen_until for item in page.items)
    oldest = page.reaches or (page.items[-1].created_at if page.items else None)
    reached = bool(known_until and oldest and oldest < known_until)
    if page.cursor and not reached:
        state.cursor = page.cursor
    else:
        older = read(state.old_cursor or page.cursor).cursor if page.cursor else None
        state.seen_until, state.began_at = state.began_at, None
        state.cursor, state.old_cursor = "", older or ""
    state.save()
    done.caught_up &= not state.cursor


def _absorb_payments(connection: Connection, page: Page[PaymentFacts], began: Read) -> None:
    confirmed = Payment.of(connection.merchant).filter(
        account=connection.account,
        reference__in=[facts.reference for facts in page.items],
        read_at__isnull=False,
        not_found=False,
    )
    rows = confirmed.values_list("reference", "status", "captured_minor", "holds")
    known = {reference: tuple(state) for reference, *state in rows}
    to_read = []
    for facts in page.items:
        never_paid = facts.status == PaymentStatus.FAILED and facts.reference not in known
        if never_paid or known.get(facts.reference) == (
            facts.status,
            facts.captured_minor,
            facts.holds,
        ):
            continue
        if facts.complete:
            mirror.store(mirror.Reading(connection, facts, began))
        else:
            to_read.append(facts.reference)
    _prompt(connection, to_read)


def _absorb_refunds(connection: Connection, page: Page[RefundFacts], began: Read) -> None:
    rows = GatewayRefund.of(connection.merchant).filter(
        reference__in=[facts.reference for facts in page.items]
    )
    known = set(rows.values_list("reference", "status", "trace_number"))
    known |= {(reference, status, "") for reference, status, _ in known}  # a list may omit traces
    news = [f for f in page.items if (f.reference, f.status, f.trace_number) not in known]
    _prompt(connection, [facts.payment for facts in news])


def _absorb_disputes(connection: Connection, page: Page[DisputeFacts], began: Read) -> None:
    rows = Dispute.of(connection.merchant).filter(
        reference__in=[facts.reference for facts in page.items]
    )
    known = set(rows.values_list("reference", "gateway_status"))
    news = [f for f in page.items if (f.reference, f.gateway_status) not in known]
    _prompt(connection, [facts.payment for facts in news])


def _prompt(connection: Connection, references: list[str]) -> None:
    prompt_reads(connection, *reads.worth_trying(connection, references))
