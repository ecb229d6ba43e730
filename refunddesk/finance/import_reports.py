"""Import a settlement report. Its rows, entries and breaks commit together or not at all."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import Field

from connectors.reports import rows
from connectors.reports.layouts import read_report
from connectors.reports.mapping import ColumnMapping
from core.documents import Document, Word
from core.errors import Conflict, Invalid
from core.models import Actor, Connection
from core.tables.text import DEFAULT_ENCODING
from ledger.models import Report
from ledger.reconciliation import import_rows, staging
from ledger.reconciliation.match_refunds import MARGIN
from refunddesk.finance import mappings
from refunddesk.finance.match_reports import SETTLE_JOB, begin_on_books, match
from refunddesk.finance.permissions import AUDIT_SUBJECT, require_bookkeeper, require_importer
from refunds.queries import paying_connections
from workflows import outbox

PROVIDERS = ("stripe", "paypal", "adyen", "square")
"""A rail with one of these names takes no file of the others."""


class Reading(Document):
    """Says how to read a file, where the file does not."""

    mapping: Word | None = Field(None, description="The name of a saved column mapping")
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    timezone: Word | None = Field(None, description="For times that carry none")
    encoding: Word = DEFAULT_ENCODING


@dataclass(frozen=True)
class ImportResult:
    report: Report
    matched: int
    added: int
    repeat: bool


def reconcile_file(
    path: Path,
    connection: Connection,
    reading: Reading,
    *,
    name: str,
    by: Actor,
    mapping: ColumnMapping | None = None,
) -> ImportResult:
    """Import a report file and match it. A given `mapping` is used instead of a saved one."""
    require_importer(by)
    if reading.timezone and reading.timezone not in available_timezones():
        raise Invalid('Use a time zone name such as "Europe/London".', field="timezone")
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    mapping = mapping or mappings.choose(connection, path, reading.mapping, reading.encoding)
    with read_report(
        path,
        zone=ZoneInfo(reading.timezone) if reading.timezone else connection.merchant.zone,
        currency=connection.merchant.currency,
        mapping=mapping,
        date_order=reading.date_order,
        decimal_mark=reading.decimal_mark,
        encoding=reading.encoding,
    ) as source:
        _require_same_provider(connection, source)
        return import_report(connection, source, name=name, digest=digest, by=by)


def _require_same_provider(connection: Connection, source: rows.Report) -> None:
    """Refuse another provider's file. A general rail takes those that no connection owns."""
    own = [
        c.name
        for c in paying_connections(connection.merchant)
        if source.provider in (c.kind, c.name)
    ]
    if not source.provider or connection.name in own:
        return
    provider = connection.name if connection.is_manual else connection.kind
    if own or provider in PROVIDERS or not connection.is_manual:
        raise Invalid(
            f"This is {source.layout}, and {connection.name} does not take it."
            f" Reconcile it against {' or '.join(own or [Connection.MANUAL])}.",
            code="wrong_provider",
        )


def import_report(
    connection: Connection, source: rows.Report, *, name: str, digest: str = "", by: Actor | None
) -> ImportResult:
    """Store a report's new rows, and match them. A report with no `digest` was pulled."""
    with staging.staged(source.rows) as staged, begin_on_books(connection, by) as uow:
        active = Report.all_merchants.filter(connection=connection, withdrawn_at=None)
        earlier = active.filter(digest=digest).first() if digest else None
        if earlier and earlier.checksum != staged.checksum:
            raise Conflict(
                f"This file is already imported, as report {earlier.pk}, and was read differently"
                " then. Withdraw that report first.",
                code="read_differently",
            )
        first_at, last_at = staged.first_at, staged.last_at
        if source.period:
            first_at, last_at = source.period[0], source.period[1] - timedelta(seconds=1)
        report = earlier or active.create(
            merchant=uow.merchant,
            connection=connection,
            pulled=not digest,
            name="".join(filter(str.isprintable, name))[:200],
            layout=source.layout,
            digest=digest,
            checksum=staged.checksum,
            has_row_ids=staged.has_row_ids,
            first_at=first_at,
            last_at=last_at,
            rows=source.count,
            notes=source.notes,
            created_at=uow.now,
            created_by=by,
        )
        added = import_rows.add_new(
            uow, report, staged, repeat=bool(earlier), as_paid=source.has_customer_amounts
        )
        touched = min(filter(None, [first_at, staged.first_at]), default=None)
        match(uow, connection, touched=touched, unmatched=import_rows.note_unmatched)
        matched = import_rows.count_matched(staged)
        if added or not earlier:
            report.added, report.matched = report.added + added, matched
            report.save(update_fields=["added", "matched"])
            facts = {"report": report.pk, "digest": digest, "added": added, "matched": matched}
            uow.record(AUDIT_SUBJECT, "report_imported", name=connection.name, **facts)
    return ImportResult(report, matched, added, repeat=bool(earlier))


def withdraw_report(report: Report, *, by: Actor) -> int:
    """Reverse a wrong report's entries, close its breaks, and return its number of rows."""
    require_bookkeeper(by)
    with begin_on_books(report.connection, by) as uow:
        report.refresh_from_db(fields=["withdrawn_at"])
        if report.withdrawn_at:
            raise Conflict("This report is already withdrawn.", code="closed")
        count = import_rows.withdraw(uow, report)
        uow.record(AUDIT_SUBJECT, "report_withdrawn", report=report.pk, rows=count)
        match(uow, report.connection, touched=report.first_at)
        _pull_again(report)
    return count


def _pull_again(withdrawn: Report) -> None:
    """Queue the pulls that overlap a withdrawn file, whose rows may have replaced theirs."""
    if withdrawn.pulled or not (withdrawn.first_at and withdrawn.last_at):
        return
    pulled = Report.all_merchants.filter(
        connection=withdrawn.connection,
        pulled=True,
        withdrawn_at=None,
        first_at__lte=withdrawn.last_at + MARGIN,
        last_at__gte=withdrawn.first_at - MARGIN,
    )
    subjects = {(report.first_at, report.last_at): f"pull_again:{report.pk}" for report in pulled}
    outbox.enqueue(withdrawn.merchant, SETTLE_JOB, *subjects.values())
