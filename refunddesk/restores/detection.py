"""Notice a restore that nobody declared.

Each sign is something that a crash or a restart cannot cause. A silence alone is none, since a
stopped server is silent too: it only has the gateways asked before anything more is sent.
"""

import logging
from contextlib import suppress
from datetime import datetime

from django.db import DatabaseError, transaction
from django.db import connection as database
from django.utils import timezone

from approvals.models import Attempt
from connectors.connector import ConnectorError
from connectors.kinds import GATEWAYS
from core import witness
from core.errors import Unavailable
from core.models import AuditEvent, Connection, Merchant
from refunddesk import heartbeat
from refunddesk.restores.models import Origin
from refunddesk.restores.record import record_restore
from refunds.models import Case, Leg
from workflows import job_kinds, outbox
from workflows.connections import use_gateway
from workflows.models import Job

logger = logging.getLogger(__name__)

LOST_EVENT = "It lacks an event that it had already recorded."
COPIED = "It is in a copy of its home, or on another machine."
LOADED = "It was loaded from a dump."
RECOVERED = "It was recovered to an earlier point, and background work had fallen silent."
GATEWAY = "A gateway shows a refund of ours that it has no record of sending."


def check_at_start(*, serving: bool) -> None:
    """Compare the database with its surroundings, before a command or a server does anything."""
    origin, here = Origin.objects.first(), _database_identity()
    watcher = "" if witness.is_copy() else witness.identity()
    if any(map(witness.shows_loss, _merchants())):
        _record_for_all(LOST_EVENT, vouched=_watches_alone(origin))
    elif origin and (cause := _sign_of_copy(origin, here, watcher=watcher)):
        _record_for_all(cause)
    elif origin and _tables(origin.database) == _tables(here):
        here = origin.database  # an idle home's witness clears no new timeline; a sweep does
    watcher = watcher or witness.reset_folder()
    if origin and origin.witness != watcher and database.vendor != "sqlite":
        watcher = Origin.SEVERAL
    if not origin or (origin.database, origin.witness) != (here, watcher):
        Origin.objects.update_or_create(pk=1, defaults={"database": here, "witness": watcher})
    if serving:
        _note_silence()


def _note_silence() -> None:
    """After a gap in the heartbeat, have each gateway asked what it paid meanwhile."""
    if not (since := heartbeat.silent_since(timezone.now())):
        return
    gateways = Connection.all_merchants.filter(kind__in=GATEWAYS, merchant__practice=False)
    gateways = gateways.exclude(pause_code=Connection.DISCONNECTED)
    gateways.filter(unwatched_since=None).update(unwatched_since=since)
    for connection in gateways.select_related("merchant"):
        subject = f"silence:{connection.pk}"
        outbox.enqueue(connection.merchant, job_kinds.RESTORE, subject, through=connection.pk)


def sweep() -> None:
    """Catch a restore under a running server, and move the witness on to the newest event."""
    check_witness(*_merchants())
    if (origin := Origin.objects.first()) and origin.database != (here := _database_identity()):
        if cause := _sign_of_copy(origin, here, watcher=witness.identity()):
            _record_for_all(cause)
        Origin.objects.update(database=here)  # so that no later start takes a failover for news
    newest = AuditEvent.all_merchants.select_related("merchant").order_by("pk").last()
    if newest and not newest.merchant.practice:
        witness.remember(newest.merchant, newest)


def check_witness(*merchants: Merchant) -> None:
    if any(map(witness.shows_loss, merchants)):
        _record_for_all(LOST_EVENT, vouched=_watches_alone(Origin.objects.first()))


def check_gateway(connection: Connection) -> None:
    """After a silence, ask every gateway what it paid. Only this one has to answer."""
    if connection.unwatched_since is None:
        return
    unwatched = Connection.all_merchants.exclude(unwatched_since=None).select_related("merchant")
    answered = []
    try:
        for other in unwatched.exclude(pk=connection.pk):
            with suppress(ConnectorError, Unavailable):  # its own job asks again
                _look_for_lost_refunds(other, since=other.unwatched_since)
                answered.append(other)
        _look_for_lost_refunds(connection, since=connection.unwatched_since)
        answered.append(connection)
    finally:  # last, since each may send from then on
        for each in answered:
            _look_again_later(each)
        unwatched.filter(pk__in=[each.pk for each in answered]).update(unwatched_since=None)


def _look_for_lost_refunds(connection: Connection, *, since: datetime | None) -> None:
    """Look for refunds of ours from a time when, by our records, we were not running."""
    if since is None or connection.disconnected or _restored_since(connection.merchant, since):
        return
    with use_gateway(connection) as gateway:
        listed = gateway.list_refunds(since=since, cursor=None).items
    leg_ids = {refund.marker for refund in listed if refund.marker and refund.created_at >= since}
    sent = Attempt.all_merchants.filter(submission__leg__in=leg_ids)
    if leg_ids - {*sent.values_list("submission__leg", flat=True)}:
        _record_for_all(GATEWAY)


def _look_again_later(connection: Connection) -> None:
    """Ask once more when its list can be trusted, which for PayPal takes hours."""
    subject = f"late:{connection.pk}:{connection.unwatched_since}"
    at = timezone.now() + GATEWAYS[connection.kind].listing_lag
    outbox.enqueue(connection.merchant, job_kinds.RESTORE, subject, at=at, through=connection.pk)


def run_restore_check(job: Job) -> None:
    """Run the RESTORE job: for a gateway after a silence, or a leg that was paid but not sent."""
    about, key, *since = job.subject.split(":", 2)
    if about != "leg":
        connection = Connection.all_merchants.select_related("merchant").get(pk=key)
        if since:
            _look_for_lost_refunds(connection, since=datetime.fromisoformat(since[0]))
        else:
            check_gateway(connection)
        return
    leg = Leg.all_merchants.select_related("proposal", "merchant").get(pk=key)
    tried = Attempt.all_merchants.filter(submission__leg=leg).exists()
    if not (tried or _restored_since(leg.merchant, leg.proposal.created_at)):
        _record_for_all(GATEWAY)


def _restored_since(merchant: Merchant, moment: datetime) -> bool:
    return Merchant.objects.filter(pk=merchant.pk, restored_at__gte=moment).exists()


def _merchants() -> list[Merchant]:
    return list(Merchant.objects.filter(practice=False).order_by("pk"))


def _watches_alone(origin: Origin | None) -> bool:
    """Say whether this witness saw every change since the backup, as no other home took part."""
    watcher = witness.identity()
    return bool(origin and watcher and origin.witness == watcher and not witness.is_copy())


def _database_identity() -> str:
    """Name the database itself. Loading a dump changes a table's OID; recovery, the timeline."""
    if database.vendor == "sqlite":
        return "sqlite"
    timeline = ""
    with database.cursor() as cursor:
        (oid,) = cursor.execute("SELECT 'workflows_origin'::regclass::oid").fetchone()
        with suppress(DatabaseError), transaction.atomic():  # some hosts withhold it
            cursor.execute("SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)")
            (timeline,) = cursor.fetchone()
    return f"postgresql:{oid}:{timeline}"


def _tables(identity: str) -> str:
    """Return a database's identity without its timeline."""
    return identity.rpartition(":")[0]


def _sign_of_copy(origin: Origin, here: str, *, watcher: str) -> str:
    """Say how the database shows that it is a copy, or ""."""
    connected = Connection.all_merchants.exclude(kind=Connection.MANUAL)
    if not (Case.all_merchants.exists() or connected.exists()):  # there is nothing to pay with
        return ""
    if here == "sqlite":
        moved = origin.witness not in ("", watcher) and not witness.is_forbidden()
        return COPIED if moved else ""
    if origin.database == "sqlite":  # `move_database` brought it here
        return ""
    if _tables(origin.database) != _tables(here):
        return LOADED
    # A failover changes the timeline too, but leaves no silence, or a witness to clear it.
    unwitnessed = not watcher and heartbeat.silent_since(timezone.now())
    return RECOVERED if origin.database != here and unwitnessed else ""


def _record_for_all(cause: str, *, vouched: bool = False) -> None:
    """Record it for every merchant, the witnessed ones last, so that a crash loses no sign."""
    logger.warning("The database is from a backup, so sending is halted. %s", cause)
    merchants = _merchants()
    changed = witness.changed_actors(merchants) if vouched else None
    for merchant in sorted(merchants, key=witness.shows_loss):
        record_restore(merchant, cause=cause, changed=changed)
    Origin.objects.update(database=_database_identity())  # or it would be noticed a second time
