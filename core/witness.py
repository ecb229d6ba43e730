"""Detect a database restore, by a folder outside it that remembers how far the audit trail came.

This witness names one committed event of each merchant. A crash loses no committed event, so a
database that lacks it has gone back in time. It also logs each change to anyone's authority, to
tell afterwards whose changes were lost. No work ever fails because the folder cannot be written.
"""

import json
import logging
import os
import secrets
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection, transaction

from core.batched_reads import Rows, load_together
from core.birth_time import birth_time
from core.digests import digest, instant
from core.models import Actor, AuditEvent, Merchant

logger = logging.getLogger(__name__)

ACTOR = "actor:"
_ID, _LOG = "id.json", "authority.log"
_URGENT_KINDS = frozenset({"withdrawn", "leg_sending", "restored"})
"""Of what clients and we ourselves do, the events that cannot wait for the next sweep."""


def folder() -> Path:
    """Return the witness's folder: beside a SQLite file, or else in the home."""
    embedded = connection.vendor == "sqlite"
    parent = Path(connection.settings_dict["NAME"]).parent if embedded else settings.HOME
    return Path(parent) / "witness"


def identity() -> str:
    """Return the folder's random id, or "" if there is no folder yet."""
    return str(_read(_ID).get("id", ""))


def is_copy() -> bool:
    """Say whether the folder was itself copied or restored, and so may have gone back too."""
    return any(_read(path.name).get("copied") for path in folder().glob("*.json"))


def is_forbidden() -> bool:
    """Say whether the folder is there but closed to this user, as when root made it."""
    try:
        (folder() / _ID).open().close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def reset_folder() -> str:
    """Forget all that the folder held, and return its new id, or "" if it cannot be written."""
    if is_forbidden():
        return ""
    with suppress(OSError):
        folder().mkdir(exist_ok=True)
        for path in folder().glob("*.json"):
            path.unlink(missing_ok=True)
        (folder() / _LOG).write_bytes(b"")
        _write(_ID, {"id": secrets.token_hex(16)}, flush=True)
    return identity()


def observe(merchant: Merchant, actor: Actor | None, events: Sequence[AuditEvent]) -> None:
    """Take note of a unit of work's events. Call it in their transaction, once they are chained."""
    if not events or merchant.practice:
        return
    if changes := [event for event in events if event.subject.startswith(ACTOR)]:
        _log(merchant, changes)
    by_hand = actor is not None and actor.kind != Actor.Kind.CLIENT
    if by_hand or changes or any(event.kind in _URGENT_KINDS for event in events):
        remember(merchant, events[-1])


def remember(merchant: Merchant, event: AuditEvent) -> None:
    """Move on to this event once it is committed, unless that would cover up a loss."""
    transaction.on_commit(partial(_remember, merchant, event))


def shows_loss(merchant: Merchant) -> bool:
    """Say whether the database lacks the remembered event, with no restore recorded since."""
    seen = _read(_file_of(merchant))
    return bool(seen) and _compare(merchant, seen)[0]


def changed_actors(merchants: Sequence[Merchant]) -> set[int] | None:
    """Return those whose last logged change the database lacks, or None if the log is broken."""
    try:
        lines = [line.split() for line in (folder() / _LOG).read_text().splitlines()]
        last = {(file, subject): event_hash for file, subject, event_hash in lines}
    except (OSError, ValueError):
        return None
    events = {_file_of(merchant): AuditEvent.of(merchant) for merchant in merchants}
    return {
        int(subject.removeprefix(ACTOR))
        for (file, subject), event_hash in last.items()
        if file in events and not events[file].filter(subject=subject, hash=event_hash).exists()
    }


def _remember(merchant: Merchant, event: AuditEvent) -> None:
    seen = _read(name := _file_of(merchant))
    if seen.get("hash") == event.hash:
        return
    try:
        lost, restored_at = _compare(merchant, seen)
        if not lost:
            chain = {"subject": event.subject, "sequence": event.sequence, "hash": event.hash}
            _write(name, chain | {"restored_at": restored_at and restored_at.isoformat()})
    except FileNotFoundError:  # no command has made the folder
        pass
    except (OSError, DatabaseError) as error:
        logger.warning("The witness could not be written: %s", type(error).__name__)


def _compare(merchant: Merchant, seen: dict[str, Any]) -> tuple[bool, datetime | None]:
    """Say whether `seen` is an unrecorded loss, and when the last recorded restore was."""
    chain = seen.get("subject", ""), seen.get("sequence", 0), seen.get("hash", "")
    where = "merchant_id = %s AND subject = %s AND sequence = %s AND hash = %s"
    event = Rows(AuditEvent, where, merchant.pk, *chain, only=("id",))
    fresh = Rows(Merchant, "id = %s", merchant.pk, only=("restored_at",))
    load_together(event, fresh)
    restored_at, held = fresh.get().restored_at, event.first()
    known = seen.get("restored_at")
    recorded = restored_at and (not known or restored_at > datetime.fromisoformat(known))
    return bool(seen) and not held and not recorded, restored_at


def _log(merchant: Merchant, changes: Sequence[AuditEvent]) -> None:
    """Log changes of authority before they commit. A log with a hole in it is removed."""
    lines = "".join(f"{_file_of(merchant)} {event.subject} {event.hash}\n" for event in changes)
    path = folder() / _LOG
    try:
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_APPEND), "w") as log:
            log.write(lines)
            log.flush()
            os.fsync(log.fileno())
    except OSError:
        with suppress(OSError):
            path.unlink(missing_ok=True)


def _file_of(merchant: Merchant) -> str:
    """Name a merchant's file so that another installation's, opened from this home, differs."""
    return f"{digest([merchant.pk, instant(merchant.created_at)])[:16]}.json"


def _read(name: str) -> dict[str, Any]:
    """Read a JSON file. One that is missing, or that a power cut left empty, gives nothing."""
    try:
        with (folder() / name).open() as file:
            content, born = dict(json.load(file)), birth_time(file.fileno())
    except (OSError, ValueError, TypeError):
        return {}
    return content | {"copied": bool(born and content.get("born") and born != content["born"])}


def _write(name: str, content: dict[str, Any], *, flush: bool = False) -> None:
    descriptor, draft = tempfile.mkstemp(dir=folder())
    try:
        with os.fdopen(descriptor, "w") as file:
            json.dump(content | {"born": birth_time(descriptor)}, file)
            if flush:
                file.flush()
                os.fsync(descriptor)
        Path(draft).replace(folder() / name)
    except OSError:
        Path(draft).unlink(missing_ok=True)
        raise
