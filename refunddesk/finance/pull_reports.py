"""Pull a gateway's balance transactions: daily, on request, or again."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from tempfile import TemporaryFile

from django.db.models import CharField, Exists, Max, Min, OuterRef, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.utils import timezone
from pydantic import TypeAdapter

from connectors.connector import NotPermitted, Unsupported
from connectors.kinds import GATEWAYS
from connectors.reports import rows
from core.clock import SKEW
from core.errors import Conflict, Invalid, Unavailable
from core.models import Actor, Connection
from ledger.models import Entry, Report
from ledger.periods import midnight
from refunddesk.finance.import_reports import ImportResult, import_report
from refunddesk.finance.match_reports import SETTLE_JOB
from refunddesk.finance.permissions import require_importer
from workflows import outbox
from workflows.connections import use_gateway
from workflows.models import Job

SECOND, DAY = timedelta(seconds=1), timedelta(days=1)
STRIDE = timedelta(days=7)
"""The most that one run reads, so that catching up keeps what it has read."""
OVERLAP = timedelta(hours=1)
"""For rows that are listed late. A day is also pulled only this long after its end."""
HISTORY = timedelta(days=90)

_PAGE = TypeAdapter(tuple[rows.ReportRow, ...])


def pull_daily(connection: Connection) -> timedelta:
    """Read towards the last midnight. Returns when to go on."""
    now, merchant = timezone.now(), connection.merchant
    today = merchant.day_of(now - OVERLAP)
    with suppress(Unsupported):  # this account has no balance there, which is no fault of ours
        if _pull_next(connection, midnight(today, merchant.zone), by=None)[1]:
            return timedelta(0)
    return midnight(today + DAY, merchant.zone) + OVERLAP - now


def pull_until(connection: Connection, until: datetime) -> timedelta | None:
    """Read one stride. Returns when to go on, if there is more."""
    return timedelta(0) if _pull_next(connection, until, by=None)[1] else None


def pull_again(report: Report) -> None:
    if report.first_at and report.last_at:
        _pull_range(report.connection, report.first_at, report.last_at + SECOND, by=None)


def pull_again_when_over(report: Report) -> None:
    """Have a period that a fast clock pulled too soon read again, once it has really ended."""
    if report.last_at:
        at = report.last_at + OVERLAP
        outbox.enqueue(report.merchant, SETTLE_JOB, f"pull_again:{report.pk}", at=at)


def sweep(now: datetime) -> None:
    """Start each gateway's daily pull once it is a day old, and so has been synced."""
    kinds = [kind for kind in GATEWAYS if GATEWAYS[kind].lists_balance]
    for connection in _unpulled(kinds, now - DAY):
        outbox.enqueue(
            connection.merchant, SETTLE_JOB, f"pull:{connection.pk}", through=connection.pk
        )


def _unpulled(kinds: list[str], made_by: datetime) -> QuerySet[Connection]:
    subject = Concat(Value("pull:"), Cast(OuterRef("pk"), CharField()))
    started = Job.all_merchants.filter(kind=SETTLE_JOB.name, subject=subject)
    unpulled = Connection.all_merchants.filter(
        ~Exists(started), kind__in=kinds, created_at__lte=made_by, merchant__practice=False
    )
    return unpulled.exclude(pause_code=Connection.DISCONNECTED).select_related("merchant")


def can_pull(connection: Connection) -> bool:
    return connection.kind in GATEWAYS and GATEWAYS[connection.kind].lists_balance


def ask_for_pull(connection: Connection, *, by: Actor) -> None:
    """Have a worker pull up to this moment, without waiting for the day to end."""
    _require_pull(connection, by)
    outbox.enqueue(
        connection.merchant, SETTLE_JOB, f"pull_now:{connection.pk}", through=connection.pk
    )


def pull_now(connection: Connection, *, by: Actor) -> Iterator[ImportResult]:
    """Pull up to this moment in this process, a report at a time."""
    _require_pull(connection, by)
    until, more = timezone.now(), True
    while more:
        outcome, more = _pull_next(connection, until, by=by)
        if outcome:
            yield outcome


def _require_pull(connection: Connection, by: Actor) -> None:
    require_importer(by)
    if not can_pull(connection):
        raise Invalid(f"{connection.name} has no API to pull from. Import a file.")
    if connection.disconnected:
        raise Conflict(f"{connection.name} is disconnected. Import a file.", code="disconnected")
    if connection.paused_at:
        raise Conflict(f"The connection {connection.name} is paused.", code="paused")


def _pull_next(
    connection: Connection, until: datetime, *, by: Actor | None
) -> tuple[ImportResult | None, bool]:
    """Read the next stride towards `until`, and say whether there is more."""
    if until.microsecond:  # gateways count in whole seconds
        until = until.replace(microsecond=0) + SECOND
    reached = _pulled_until(connection)
    since = reached - OVERLAP if reached else _first_pull_start(connection)
    if (reached or since) >= until:
        return None, False
    end = min(since + STRIDE, until)
    return _pull_range(connection, since, end, by=by), end < until


def _pull_range(
    connection: Connection, since: datetime, end: datetime, *, by: Actor | None
) -> ImportResult:
    source = rows.Report(
        provider=connection.kind, layout="Balance transactions, by API", period=(since, end)
    )
    with TemporaryFile() as spool:  # since no call may be made inside the staging transaction
        for items in _pages(connection, since, end):
            spool.write(_PAGE.dump_json(items) + b"\n")
            source.count += len(items)
        spool.seek(0)
        source.rows = (row for line in spool for row in _PAGE.validate_json(line))
        return import_report(connection, source, name="Pulled from the gateway", by=by)


def _pages(
    connection: Connection, since: datetime, until: datetime
) -> Iterator[tuple[rows.ReportRow, ...]]:
    with use_gateway(connection) as gateway:
        try:
            page = gateway.list_balance(since=since, until=until, cursor=None)
        except NotPermitted:  # left alone, it would pause the connection and so stop refunds
            raise Unavailable(
                f"The key of {connection.name} may not read balance transactions."
                " Give it that permission at the gateway."
            ) from None
        yield page.items
        while page.cursor:
            page = gateway.list_balance(since=since, until=until, cursor=page.cursor)
            yield page.items


def _pulled_until(connection: Connection) -> datetime | None:
    pulled = Report.all_merchants.filter(connection=connection, pulled=True, withdrawn_at=None)
    pulled = pulled.filter(last_at__lte=timezone.now() + SKEW)
    last: datetime | None = pulled.aggregate(last=Max("last_at"))["last"]
    return last + SECOND if last else None


def _first_pull_start(connection: Connection) -> datetime:
    """Return the day before our books begin, so that their first day is covered whole."""
    merchant = connection.merchant
    booked = Entry.of(merchant).filter(connection=connection)
    first = booked.aggregate(first=Min("occurred_at", default=connection.created_at))["first"]
    first = max(min(first, connection.created_at), connection.created_at - HISTORY)
    return midnight(merchant.day_of(first) - DAY, merchant.zone)
